"""Suites that run a program, tried on examples/vulkan."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import PROGRAM, main, need, run, same_picture, started, wait_until

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/vulkan"
ON_PATH = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}


def golden(suite, *options, status=0, **more):
    """Runs it in another folder than the suite's, and returns its cases by name."""
    Path("in").mkdir(exist_ok=True)
    Path("in/s.ini").write_text(suite)
    options = "--allow-code", "--json", "-", *options
    result = run(PROGRAM, "golden", "in/s.ini", *options, status=status, **more)
    return {case["name"]: case for case in json.loads(result.stdout)["cases"]}


def write_script(name, text):
    path = Path("in", name)
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\n" + text)
    path.chmod(0o755)


def edit(name, old, new):
    text = Path(name).read_text()
    assert text.count(old) == 1, old
    Path(name).write_text(text.replace(old, new))


def recipe(status):
    run("in/ci.sh", status=status, variables=ON_PATH)
    return json.loads(Path("in/build/results/tilewright-results.json").read_text())["cases"]


def the_example_passes_and_its_faults_are_named():
    need("cc", "glslangValidator")
    shutil.copytree(EXAMPLE, "in", ignore=shutil.ignore_patterns("build"))
    assert [case["status"] for case in recipe(0)] == ["passed"] * 2
    run(PROGRAM, "run", "--frames", 60, "-o", "own.png", "--", "in/build/sunset", "in/build")
    assert same_picture("own.png", "in/goldens/sunset-59.png")

    run(PROGRAM, "run", "--capture", "in/c", "--", "in/build/sunset", "in/build")
    cases = golden("[c]\nscene = c\nviews = default, top", status=2)
    assert cases["c"]["comparison"] == "new" and "no views" in cases["c-top"]["message"], cases

    write_script("counted", "echo ran >>runs\nexec build/sunset build")
    cases = golden("[a]\nprogram = ./counted\nframes = 6\ncheck-frames = all", status=1)
    assert len({case["hash"] for case in cases.values()}) == 6
    assert Path("in/runs").read_text() == "ran\n"
    for case in golden("[a]\nprogram = ./counted\ncheck-frames = 0, 60", status=2).values():
        assert case["message"].endswith("ended before frame 60; its last was frame 59"), case

    edit("in/sun.frag", "vec3(1.0, 0.8, 0.3)", "vec3(1.0, 0.7, 0.3)")
    for case in recipe(1):
        draw = case["draws"][0]
        assert (draw["name"], draw["pass_name"], draw["draw"]) == ("sun", "Landscape", 2), case
        assert draw["pixels"] == case["differing_pixels"] and case["budgets"][0]["met"], case
    assert "<td>sun</td>" in Path("in/build/results/report.html").read_text()
    run(PROGRAM, "golden", "in/sunset.ini", "--accept", "--results", "in/build/results")

    # The sky and the vignette cover the same pixels, so only the accepted shaders tell them apart.
    edit("in/vignette.frag", "place - 0.5))", "place - 0.5) * 0.9)")
    for case in recipe(1):
        changed = [draw["name"] for draw in case["draws"] if draw["shader_changed"]]
        assert changed == ["vignette"] == [case["draws"][0]["name"]], case
    run("in/ci.sh", "--update", variables=ON_PATH)
    edit("in/sun.frag", "reach > 1", "reach > 0")
    for case in recipe(1):
        draw = case["draws"][0]
        assert (draw["name"], draw["shown_pixels"]) == ("sun", 0) and draw["shader_changed"], case
    edit("in/sun.frag", "reach > 0", "reach > 1")

    edit("in/sunset.c", "LOAD_OP_CLEAR", "LOAD_OP_LOAD")
    for case in recipe(1):
        assert case["comparison"] == "same" and case["budgets"][0]["value"] == 320 * 180 * 4, case
        assert case["message"].endswith("in pass 1 'Landscape'"), case


def nothing_runs_without_leave():
    write_script("mark", "touch ran")
    Path("in/s.ini").write_text("[a]\nprogram = ./mark")
    for option in ("--update", "--accept"):
        run(PROGRAM, "golden", "in/s.ini", option, status=2)
    assert "--allow-code" in run(PROGRAM, "golden", "in/s.ini", status=2).stderr
    assert not Path("in/ran").exists()
    assert "did not draw" in golden("[a]\nprogram = ./mark", "--update", status=2)["a"]["message"]
    assert Path("in/ran").exists() and not Path("in/goldens").exists()


def words_reach_the_program_as_written_and_its_output_stays_text():
    write_script("my game", r'printf "%s\n" "$@" "$LEVEL" "$(cat)"; printf "\033\377<i>"; exit 3')
    suite = """env = LEVEL = a=b\n[a]\nprogram = "./my game" $HOME `id` * '&& b' "--c"\n"""
    case = golden(suite, "--junit", "r.xml", "--report", "r.html", status=2, given="typed")["a"]
    assert case["output"] == ["$HOME", "`id`", "*", "&& b", "--c", "a=b", r"\x1B\xFF<i>"], case
    assert "status 3" in case["message"]
    assert ElementTree.parse("r.xml").find(".//error").text.splitlines() == case["output"]
    assert "<i>" not in Path("r.html").read_text()
    summary = run(PROGRAM, "golden", "in/s.ini", "--allow-code", status=2).stdout
    assert "| a=b\n" in summary and "\033" not in summary, summary


def a_command_may_be_quoted_whole():
    write_script("my game", "exit 3")
    write_script("game", "exit $1")
    suite = '[a]\nprogram = "./my game"\n[b]\nprogram = "./game 4"\n[c]\nprogram = ./none'
    assert [case["message"] for case in golden(suite, status=2).values()] == [
        "the program ended with status 3",
        "the program ended with status 4",
        "./none: No such file or directory",
    ]


def is_gone(number):
    try:
        return Path(f"/proc/{number}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


def expect_nothing_left():
    numbers = Path("in/processes").read_text().split()
    wait_until(lambda: all(map(is_gone, numbers)), "the program and its child to end")
    assert len(numbers) == 2 and not os.listdir("temporary")


def write_hanging_program():
    write_script("hang", "trap '' TERM INT\nsleep 300 &\necho $$ $! >next\nmv next processes\nwait")
    Path("temporary").mkdir()


def a_timeout_ends_all_that_the_program_started():
    write_hanging_program()
    write_script("chatter", "while echo more; do sleep 0.01; done")
    suite = "timeout = 1\n[a]\nprogram = ./hang\n[b]\nprogram = ./chatter"
    for case in golden(suite, status=2, variables={"TMPDIR": "temporary"}).values():
        assert case["message"] == "stopped at its timeout of 1 s", case
    expect_nothing_left()


def so_does_a_signal():
    write_hanging_program()
    Path("in/s.ini").write_text("[a]\nprogram = ./hang")
    command = PROGRAM, "golden", "in/s.ini", "--allow-code"
    with started(*command, variables={"TMPDIR": "temporary"}, stdout=subprocess.DEVNULL) as process:
        wait_until(Path("in/processes").exists, "the program to start")
        process.terminate()
        assert process.wait() == -signal.SIGTERM
        expect_nothing_left()


main(
    [
        the_example_passes_and_its_faults_are_named,
        nothing_runs_without_leave,
        words_reach_the_program_as_written_and_its_output_stays_text,
        a_command_may_be_quoted_whole,
        a_timeout_ends_all_that_the_program_started,
        so_does_a_signal,
    ]
)
