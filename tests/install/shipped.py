"""Checks the files that `meson install` ships, and prints TAP.

Usage: shipped.py PROGRAM LIBRARY MAN_PAGE COMPLETION
"""

import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = sorted((INCLUDE / "tilewright").glob("*.h"))
program, library, man_page, completion = (Path(name).resolve() for name in sys.argv[1:5])


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def the_library_exports_what_the_headers_declare_and_nothing_else():
    symbols = output_of("nm", "-D", "--defined-only", library)
    exported = {line.split()[-1] for line in symbols.splitlines()}
    text = "".join(header.read_text() for header in HEADERS)
    declared = set(re.findall(r"^TW_API [^(]*\b(tw_\w+)\(", text, re.MULTILINE)) - {"tw_shade"}
    declared |= set(re.findall(r"^extern .* (tw_\w+);", text, re.MULTILINE))
    assert "tw_pass_run" in declared
    assert exported == declared, exported ^ declared


def the_man_page_has_every_command_and_option():
    page = man_page.read_text().replace("\\-", "-").replace("\\&", "")
    terms = set(re.findall(r"[\w-]+", " ".join(re.findall(r"^\\fB(.*?)\\fR", page, re.MULTILINE))))
    commands = re.findall(r"^  (\w+)", output_of(program, "--help"), re.MULTILINE)
    assert "render" in commands
    for command in commands:
        text = output_of(program, command, "--help")
        options = re.findall(r"^  (?:-\w, )?(--\S+)", text, re.MULTILINE)
        assert options and {command, *options} <= terms, command


def completion_offers_commands_options_and_values():
    script = """source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; shift
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _tilewright; echo "${COMPREPLY[*]}" """
    for line, expected in {
        "ren": "render",
        "list sc": "scenes",
        "list gpus p": "p100",
        "core wait": "wait-counters",
        "core --sweep wave-s": "wave-slots=",
        "core --set special-p": "special-pipe=own special-pipe=vector",
        "queues --pr": "--print",
        "lesson four": "four-ways",
        "profile --gpu vega64,mal": "vega64,mali-g71",
        "profile --format h": "html",
        "validate --o": "--output",
        "render --overlay quads_sh": "quads_shaded",
        "diff --toleran": "--tolerance",
        "render --backend b": "bifrost",
        "render --backend=p": "pascal",
        "render --msaa 1": "1 16",
        "render --shader un": "unlit",
        "render --set forward-p": "forward-pixel-kill=off forward-pixel-kill=on",
        "render --set pls=of": "off",
        "render --set fragment-b": "fragment-budget=off",
        "render builtin:te": "terrain",
        "render bu": None,
        "render --size 1": "",
    }.items():
        line = "tilewright " + line
        words = re.findall(r"[=:]|[^ =:]+", line)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bunny.glb").touch()
            found = output_of("bash", "-c", script, completion, line, *words, cwd=folder).strip()
        if expected is None:
            assert {"bunny.glb", "builtin:ui"} <= set(found.split()), found
        else:
            assert found == expected, (line, found)


CHECKS = [
    the_library_exports_what_the_headers_declare_and_nothing_else,
    the_man_page_has_every_command_and_option,
    completion_offers_commands_options_and_values,
]
print(f"1..{len(CHECKS)}")
for number, check in enumerate(CHECKS, 1):
    try:
        check()
        print(f"ok {number} {check.__name__}")
    except (AssertionError, subprocess.CalledProcessError):
        traceback.print_exc()
        print(f"not ok {number} {check.__name__}")
