"""Checks the command `run`, and the environment variables that stand for its options. Prints TAP.

Usage: command.py PROGRAM MANIFEST [CHECK...]
"""

import json
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import screens
from harness import MANIFEST, PROGRAM, listed, main, need, run, same_picture, started

CUBE = ["vkcube", "--width", 96, "--height", 64]


def run_on_driver(*words, **options):
    return run(PROGRAM, "run", *words, **options)


def run_without_command(*command, status=0, **choices):
    """As a CI job would that only sets variables."""
    variables = {f"TILEWRIGHT_{name.upper()}": str(value) for name, value in choices.items()}
    variables.update(VK_DRIVER_FILES=str(MANIFEST), VK_ICD_FILENAMES=str(MANIFEST))
    return run(*command, variables=variables, status=status)


def variables_from(*options, **how):
    lines = run_on_driver(*options, "--", "env", "-0", **how).stdout.split("\0")
    return dict(line.split("=", 1) for line in lines if line)


def frames_in(path):
    return json.loads(Path(path).read_text())["frames"]


def files_here():
    return sorted(os.listdir())


def the_program_keeps_its_arguments_and_streams():
    script = 'cat; printf "[%s]" "$@"; echo trouble >&2'
    result = run_on_driver("--", "sh", "-c", script, "sh", "--help", "a b", "", "--", given="in")
    assert (result.stdout, result.stderr) == ("in[--help][a b][][--]", "trouble\n"), result


def it_exits_with_the_programs_status():
    for status in (0, 1, 2, 77):
        assert not run_on_driver("--", "sh", "-c", f"exit {status}", status=status).stderr
    run_on_driver("-o", "out.png", "--", "sh", "-c", "exit 5", status=5)
    run_on_driver("--", "sh", "-c", "kill -KILL $$", status=128 + signal.SIGKILL)
    # Tilewright ignores this one, but the program must not.
    run_on_driver("--", "sh", "-c", "kill -PIPE $$", status=128 + signal.SIGPIPE)


def signals_reach_the_program():
    script = """if True:
        import signal, sys, time
        signal.signal(int(sys.argv[1]), lambda number, _: sys.exit(40 + number))
        print("ready", flush=True)
        time.sleep(100)"""
    for name in ("HUP", "INT", "QUIT", "TERM", "USR1", "USR2"):
        number = signal.Signals["SIG" + name].value
        command = [PROGRAM, "run", "--", sys.executable, "-c", script, number]
        with started(*command, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline() == "ready\n"
            process.send_signal(number)
            assert process.wait() == 40 + number, name


def options_become_variables():
    plain = variables_from()
    assert plain["VK_DRIVER_FILES"] == plain["VK_ICD_FILENAMES"] == str(MANIFEST)
    assert plain["GALLIUM_DRIVER"] == "zink"
    assert all(name.startswith("TILEWRIGHT_TEST_") for name in plain if "TILEWRIGHT" in name)
    options = "--backend vega --backend bifrost --threads 3 --isa portable --frames 4 --stats -"
    inherited = {"TILEWRIGHT_SET": "swap-images=3", "TILEWRIGHT_THREADS": "9"}
    found = variables_from(*options.split(), "--set", "pls=off", variables=inherited)
    for name, value in {
        "BACKEND": "bifrost",
        "THREADS": "3",
        "ISA": "portable",
        "FRAMES": "4",
        "STATS": "-",
        "SET": "swap-images=3,pls=off",
    }.items():
        assert found["TILEWRIGHT_" + name] == value, found
    found = variables_from("--gpu", "gtx1080")
    assert (found["TILEWRIGHT_GPU"], found["TILEWRIGHT_BACKEND"]) == ("gtx1080", "pascal"), found


def bad_input_is_named_before_the_program_starts():
    os.mkdir("folder")
    for options, expected in {
        "--backend mali": "mali",
        "--gpu gtx9": "gtx9",
        "--set pls=maybe": "pls",
        "--set nothing=1": "nothing",
        "--threads 0": "--threads",
        "--frames 0": "--frames",
        "--isa mmx": "mmx",
        "--size 8x8": "--size",
        "-o missing/out.png": "missing/out.png",
        "-o folder": "folder",
        "-o out.gif": "PNG",
        "-o same --stats same": "both",
        "--stats {frame}.json": "{frame}",
        "--capture one --capture-frame 0,2": "{frame}",
        "--capture {frame} --capture-frame 3-1": "--capture-frame",
        "--capture missing/frame": "missing/frame",
        "--capture same -o same": "both",
        "--capture same --stats same": "both",
        "--capture-frame 0": "needs --capture",
        "--capture a --capture-frame -1": "--capture-frame",
        "--capture a --capture-frame 2 --frames 2": "counts from 0",
    }.items():
        result = run_on_driver(*options.split(), "--", "touch", "started", status=2)
        assert expected in result.stderr and not result.stdout, result
        assert files_here() == ["folder"], options
    assert "PROGRAM" in run_on_driver(status=2).stderr
    assert "PROGRAM" in run_on_driver("--", status=2).stderr
    assert "./absent: No such file" in run_on_driver("--", "./absent", status=2).stderr


def an_old_file_does_not_pass_for_a_new_one():
    for option in ("-o", "--stats", "--capture"):
        Path("old").write_text("old")
        assert "old was not written" in run_on_driver(option, "old", "--", "true", status=2).stderr
        assert Path("old").read_text() == "old"


def frames_ends_the_program_and_writes_its_files():
    need("vkcube")
    with screens.x11():
        run_on_driver("--frames", 3, "-o", "{frame}.png", "--stats", "ended.json", "--", *CUBE)
        assert files_here() == ["0.png", "1.png", "2.png", "ended.json"]
        # This one exits by itself, and from another folder.
        moved = ["env", "-C", "/", *CUBE, "--c", 3]
        run_on_driver("-o", "last.png", "--stats", "exited.json", "--", *moved)
        printed = run_on_driver("--frames", 3, "--stats", "-", "--", *CUBE).stdout
    assert same_picture("last.png", "2.png") and not same_picture("1.png", "2.png")
    frames = frames_in("ended.json")
    assert frames == frames_in("exited.json") == json.loads(printed)["frames"]
    assert len({frame["hash"] for frame in frames}) == 3
    assert all(frame["counters"]["triangles_in"] == 12 and "bytes" not in frame for frame in frames)


def a_program_that_never_presents_has_one_frame():
    need("glmark2-es2")
    with screens.x11():
        program = ["glmark2-es2", "--validate", "-b", "build", "-b", "texture"]
        run_on_driver("-o", "out.png", "--stats", "stats.json", "--", *program)
    (frame,) = frames_in("stats.json")
    assert frame["counters"]["fragments_shaded"] > 10000
    # Zink's last pass draws the one pixel that glmark2 reads back.
    assert struct.unpack(">2I", Path("out.png").read_bytes()[16:24]) == (800, 600)


def the_backend_the_gpu_and_settings_take_effect():
    need("vkcube")

    def last_frame(*options):
        run_on_driver(*options, "--frames", 6, "--stats", "stats.json", "--", *CUBE)
        return frames_in("stats.json")[-1]

    with screens.x11():
        vega, bifrost = last_frame(), last_frame("--backend", "bifrost")
        no_crc = last_frame("--backend", "bifrost", "--set", "transaction-elimination=off")
        mali = last_frame("--gpu", "mali-g71")
    assert len({frame["hash"] for frame in (vega, bifrost, no_crc, mali)}) == 1
    assert vega["counters"]["batches"] and not vega["counters"]["tiles_written"]
    assert bifrost["counters"]["tiles_eliminated"] and not no_crc["counters"]["tiles_eliminated"]
    assert mali["counters"]["tiles_written"] and mali["bytes"]["color"]["written"]


def variables_alone_do_the_same():
    need("vkcube")
    choices = {"gpu": "mali-g71", "set": "transaction-elimination=off", "frames": 2, "threads": 2}
    with screens.x11():
        options = [word for name, value in choices.items() for word in ("--" + name, value)]
        run_on_driver(*options, "-o", "options.png", "--stats", "options.json", "--", *CUBE)
        run_without_command(*CUBE, output="variables.png", stats="variables.json", **choices)
    assert same_picture("options.png", "variables.png")
    assert frames_in("options.json") == frames_in("variables.json")


def capturing_changes_no_frame():
    need("vkcube")
    with screens.x11():
        options = "--gpu", "mali-g71", "--frames", 4
        run_on_driver(*options, "--stats", "plain.json", "--", *CUBE)
        options += "--capture", "options", "--capture-frame", 2
        run_on_driver(*options, "--stats", "captured.json", "--", "env", "-C", "/", *CUBE)
        run_without_command(*CUBE, "--c", 4, capture="variables", capture_frame=2)
    assert frames_in("plain.json") == frames_in("captured.json")
    assert Path("options").read_bytes() == Path("variables").read_bytes()


def a_frame_that_never_comes_leaves_no_capture():
    need("vkcube")
    Path("old").write_text("old")
    cube = [*CUBE, "--c", 3]
    with screens.x11():
        for path in ("old", "new"):
            result = run_on_driver("--capture", path, "--capture-frame", 3, "--", *cube, status=2)
            assert "ended before frame 3; its last was frame 2" in result.stderr, result
        failing = ["sh", "-c", '"$@"; exit 7', "sh", *cube]
        run_on_driver("--capture", "new", "--capture-frame", 3, "--", *failing, status=7)
        hiding = ["sh", "-c", '"$@"; exit 0', "sh", *cube]
        run_on_driver("--capture", "new", "--capture-frame", 3, "--", *hiding, status=2)
        run_without_command(*cube, capture="new", capture_frame=3, status=2)
    assert files_here() == ["old"] and Path("old").read_text() == "old"


def a_bad_variable_is_named():
    need("vkcube")
    bad = {"backend": "mali", "gpu": "gtx9", "set": "pls", "threads": 0, "isa": "mmx", "frames": -1}
    bad["capture_frame"] = "last"
    with screens.x11():
        for name, value in bad.items():
            result = run_without_command(*CUBE, "--c", 1, status=None, **{name: value})
            assert result.returncode and f"TILEWRIGHT_{name.upper()}: " in result.stderr, result
        result = run_without_command(*CUBE, "--c", 1, status=None, output="missing/out.png")
        assert result.returncode and "missing/out.png: " in result.stderr, result


def no_backend_changes_what_a_program_can_query():
    need("vulkaninfo")
    choices = [("--backend", backend) for backend in listed("backends")]
    choices += [("--gpu", "mali-g71"), ("--isa", "portable", "--threads", 1)]
    (report,) = {run_on_driver(*options, "--", "vulkaninfo").stdout for options in choices}
    assert "Tilewright" in report and "llvmpipe" not in report


main(
    [
        the_program_keeps_its_arguments_and_streams,
        it_exits_with_the_programs_status,
        signals_reach_the_program,
        options_become_variables,
        bad_input_is_named_before_the_program_starts,
        an_old_file_does_not_pass_for_a_new_one,
        frames_ends_the_program_and_writes_its_files,
        a_program_that_never_presents_has_one_frame,
        the_backend_the_gpu_and_settings_take_effect,
        variables_alone_do_the_same,
        capturing_changes_no_frame,
        a_frame_that_never_comes_leaves_no_capture,
        a_bad_variable_is_named,
        no_backend_changes_what_a_program_can_query,
    ]
)
