"""Runs other people's programs on the driver, and prints TAP.

Each must draw nearly what it draws on lavapipe, and exactly the same on every backend, number of
threads and instruction set.

Usage: clients.py PROGRAM MANIFEST [CHECK...]
"""

import itertools
import os
import re
import struct
from collections import namedtuple
from pathlib import Path

import programs
import screens
from harness import PROGRAM, listed, main, need, run, same_picture, started, wait_until
from screens import HEIGHT, WIDTH

LEAST_DECIBELS = 35
CUBE = ["--width", WIDTH, "--height", HEIGHT]
CUBE_FRAMES = 9
# On lavapipe vkcube can hang up before the server has read its last frame, which is then lost.
CUBE_TRIES = 50

# `prefix` goes before a command, and `device` is in the name of the device that it then finds.
Driver = namedtuple("Driver", "name device prefix")


def our_drivers(*more_options):
    """Each backend, number of threads and instruction set is in at least one."""
    choices = listed("backends"), ["1", "2", "3", "7"], listed("isas")
    every_mix = zip(*map(itertools.cycle, choices))
    for backend, threads, isa in itertools.islice(every_mix, max(map(len, choices))):
        options = ["--backend", backend, "--threads", threads, "--isa", isa, *more_options]
        yield Driver(f"{backend}-{threads}-{isa}", "Tilewright", [PROGRAM, "run", *options, "--"])


def lavapipe():
    """It too goes through `run`, for the variables that choose Zink."""
    manifest = f"/usr/share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json"
    need(manifest)
    variables = [f"{name}={manifest}" for name in ("VK_DRIVER_FILES", "VK_ICD_FILENAMES")]
    return Driver("lavapipe", "llvmpipe", [PROGRAM, "run", "--", "env", *variables])


def decibels_between(picture, reference):
    report = run(PROGRAM, "diff", picture, reference, status=None)
    assert report.returncode < 2, report
    return float(re.search(r"PSNR: (\S+)", report.stdout)[1])


def compare(draw, tries=1):
    """`draw` takes a driver, and the name of the PNG file to write. Only lavapipe has the tries."""
    reference, pictures = lavapipe(), []
    for driver in our_drivers():
        pictures.append(f"{driver.name}.png")
        draw(driver, pictures[-1])
        assert same_picture(pictures[0], pictures[-1]), f"{pictures[-1]} is not {pictures[0]}"
    # A client that fails may leave the same flat color on both drivers.
    assert Path(pictures[0]).stat().st_size > 2000, "the picture is nearly empty"
    for _ in range(tries):
        draw(reference, "lavapipe.png")
        if (decibels := decibels_between(pictures[0], "lavapipe.png")) >= LEAST_DECIBELS:
            break
    print(f"# {decibels} dB from lavapipe")
    assert decibels >= LEAST_DECIBELS


def in_window(screen, *command, corner=0, **options):
    def draw(driver, picture):
        screen.clear()
        result = run(*driver.prefix, *command, **options)
        screen.save(picture, corner)
        return result

    return draw


def cube_in_window(screen, *more, **options):
    return in_window(screen, "vkcube", *CUBE, "--c", CUBE_FRAMES, *more, corner=100, **options)


def vkcube_on_x11():
    need("vkcube")
    with screens.x11() as screen:
        compare(cube_in_window(screen), CUBE_TRIES)


def vkcube_on_x11_without_shared_memory():
    need("vkcube")
    with screens.x11("-extension", "MIT-SHM") as screen:
        compare(cube_in_window(screen), CUBE_TRIES)


def vkcube_on_wayland():
    """Weston paints over a window that has gone. So the last frame goes to a pipe, which holds the
    program until the screen has been seen. It must be the picture that X11 shows."""
    need("vkcube", "vkcube-wayland")
    with screens.x11() as screen:
        cube_in_window(screen)(next(our_drivers()), "x11.png")
    os.mkfifo("pipe")
    for driver in our_drivers("--frames", CUBE_FRAMES, "-o", "pipe"):
        with screens.wayland() as screen, started(*driver.prefix, "vkcube-wayland", *CUBE) as cube:

            def is_shown():
                assert cube.poll() is None, "vkcube ended early"
                screen.save("wayland.png")
                return same_picture("wayland.png", "x11.png")

            wait_until(is_shown, "Weston to show the last frame")
            Path("written.png").write_bytes(Path("pipe").read_bytes())
            assert cube.wait() == 0 and same_picture("written.png", "wayland.png")


def glmark2_validates_through_zink():
    """It checks a few pixels of most scenes, and presents nothing."""
    need("glmark2-es2")
    with screens.x11():
        for driver in our_drivers():
            report = run(*driver.prefix, "glmark2-es2", "--validate").stdout
            assert "zink (Tilewright)" in report and "Failure" not in report, report
            assert report.count("Validation: Success") >= 27, report


def glmark2_draws_through_zink():
    """Its scenes move with the clock, so that is stopped."""
    need("glmark2-es2", "faketime")
    command = ["faketime", "-f", "2020-01-01 00:00:00", "glmark2-es2", "-s", f"{WIDTH}x{HEIGHT}"]
    with screens.x11() as screen:
        for scene in ("jellyfish", "shadow", "desktop:effect=blur"):
            compare(in_window(screen, *command, "-b", f"{scene}:nframes=2"))


def chromium_draws_webgl_1_and_2():
    """Directly on lavapipe 22 it offers no WebGL 2, so there it goes through OpenGL and Zink."""
    need("chromium")

    def draw(driver, picture):
        own = ["--headless", f"--screenshot={picture}"]
        own += ["--use-angle=gl" if driver.name == "lavapipe" else "--use-angle=vulkan"]
        log = run(*driver.prefix, *programs.chromium(driver.name), *own, programs.WEBGL_PAGE).stderr
        for version in ("webgl", "webgl2"):
            assert re.search(f"{version} drew on .*{driver.device}", log), log

    with screens.x11():
        compare(draw)


def qt_quick_draws_a_scene():
    need(programs.QML)
    with screens.x11() as screen:

        def draw(driver, picture):
            scene = in_window(screen, *programs.QT_SCENE, variables=programs.QT_VARIABLES)
            log = scene(driver, picture)
            assert re.search(f"Physical device 0: '{driver.device}", log.stderr), log

        compare(draw)


def ffmpeg_filters_a_picture():
    need("ffmpeg")
    compare(lambda driver, picture: run(*driver.prefix, *programs.FFMPEG_FILTERS, picture))


def convert_bitmap(bitmap, picture):
    data = Path(bitmap).read_bytes()
    start, _, width, height, _, bits = struct.unpack_from("<4I2H", data, 10)
    assert bits == 32
    rows = [data[start + y * width * 4 :][: width * 4] for y in reversed(range(height))]
    screens.write_png(picture, rows)


def gfxreconstruct_replays_a_capture():
    """The capture is made on the driver, and its replay must give the program's own picture."""
    need("vkcube", "gfxrecon-replay")
    capture = {
        "VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
        "GFXRECON_CAPTURE_FILE": "cube.gfxr",
        "GFXRECON_CAPTURE_FILE_TIMESTAMP": "false",
    }

    def draw(driver, picture):
        shot = ["--screenshots", CUBE_FRAMES, "--screenshot-prefix", driver.name]
        run(*driver.prefix, "gfxrecon-replay", "-m", "rebind", *shot, "cube.gfxr")
        convert_bitmap(f"{driver.name}_frame_{CUBE_FRAMES}.bmp", picture)

    with screens.x11() as screen:
        first = next(our_drivers())
        # A linear texture's rows would lie differently on lavapipe.
        cube_in_window(screen, "--use_staging", variables=capture)(first, "live.png")
        compare(draw)
    assert same_picture("live.png", f"{first.name}.png")


main(
    [
        vkcube_on_x11,
        vkcube_on_x11_without_shared_memory,
        vkcube_on_wayland,
        glmark2_validates_through_zink,
        glmark2_draws_through_zink,
        chromium_draws_webgl_1_and_2,
        qt_quick_draws_a_scene,
        ffmpeg_filters_a_picture,
        gfxreconstruct_replays_a_capture,
    ]
)
