"""Captures a frame of other people's programs, and prints TAP.

The capture must replay to the program's own pixels on every backend, with no display, and to its
own counts on the backend that the program ran on.

Usage: captures.py PROGRAM MANIFEST [CHECK...]
"""

import json
import subprocess
from pathlib import Path

import programs
import screens
from harness import PROGRAM, listed, main, need, run, same_picture, started, wait_until

CAPTURING = [PROGRAM, "run", "--backend", "vega", "--capture", "frame.capture"]


def frames_in(text):
    return json.loads(text)["frames"]


def replay(picture):
    """Returns the frame's statistics on each backend."""
    assert Path(picture).stat().st_size > 2000, "the picture is nearly empty"
    frames = {}
    for backend in listed("backends"):
        command = ["render", "frame.capture", "--backend", backend, "--strict", "--stats", "-"]
        (frames[backend],) = frames_in(run(PROGRAM, *command, "-o", "replayed.png").stdout)
        assert same_picture("replayed.png", picture), f"the replay differs on {backend}"
    print(f"# {Path('frame.capture').stat().st_size} bytes")
    return frames


def capture_and_replay(frame, *command, **options):
    """`frame` is None for a program that never presents."""
    ending = [] if frame is None else ["--capture-frame", frame, "--frames", frame + 1]
    with screens.x11():
        files = "-o", "live.png", "--stats", "live.json"
        run(*CAPTURING, *ending, *files, "--", *command, **options)
    replayed, live = replay("live.png")["vega"], frames_in(Path("live.json").read_text())[-1]
    assert replayed == live, (replayed, live)


def vkcube():
    need("vkcube")
    capture_and_replay(4, "vkcube", "--width", screens.WIDTH, "--height", screens.HEIGHT)


def glmark2_terrain_through_zink():
    need("glmark2-es2")
    capture_and_replay(2, "glmark2-es2", "-s", "160x128", "-b", "terrain")


def chromium_drawing_webgl():
    """Chromium would start another process to draw if --frames ended the first, so it is stopped
    from outside. Its first frames show the window without the page."""
    need("chromium")
    frame = 20
    page = f"--app={programs.WEBGL_PAGE}#repeat"
    command = [*CAPTURING, "--capture-frame", frame, "-o", "{frame}.png", "--"]
    command += [*programs.chromium("profile"), "--use-angle=vulkan", page]
    with screens.x11(), started(*command, stderr=subprocess.DEVNULL):
        wait_until(Path(f"{frame}.png").exists, "the captured frame")
    frames = replay(f"{frame}.png")
    assert frames["vega"]["counters"]["triangles_in"] > 10000, "the page's draws are missing"


def qt_quick():
    need(programs.QML)
    capture_and_replay(0, *programs.QT_SCENE, variables=programs.QT_VARIABLES)


def ffmpeg_which_only_computes():
    need("ffmpeg")
    capture_and_replay(None, *programs.FFMPEG_FILTERS, "filtered.png")
    assert same_picture("filtered.png", "replayed.png")


main(
    [
        vkcube,
        glmark2_terrain_through_zink,
        chromium_drawing_webgl,
        qt_quick,
        ffmpeg_which_only_computes,
    ]
)
