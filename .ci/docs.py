"""Runs the manual's examples, and checks its links.

Usage: docs.py [--jobs N] [--verbose] PROGRAM [PAGE.md...]

Every `tilewright ...` command in a sh or console block runs, in order, in a folder of the page's
own. It must exit with 0 and print no warning, unless its comment says "exits with N" or "warns".
`> FILE` is honored, and the other commands on a line or in a block are left out.

The files that a command names come from the first of these that has them:
- a block on the page whose first line is a comment with only the file's name, as in `; suite.ini`;
- an earlier command on the page;
- the checkout, as in examples/toon.c;
- stand_ins.py, which makes up a model, a panorama, a preset, a picture to compare, or a program to
  run, such as ./game.

Pictures are drawn small, and sequences short.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import stand_ins

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r" *(?:[;#]|//|/\*) *([\w/-]+\.\w+)(?: \*/)?\n")
LINK = re.compile(r'\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"|^\[[^]]+\]: *(\S+)', re.MULTILINE)
SECONDS_A_COMMAND = 120

Example = namedtuple("Example", "line arguments output status warns")


def line_at(text, offset):
    return text.count("\n", 0, offset) + 1


def without_blocks(text):
    """The prose, on the same lines."""
    return BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", without_blocks(page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", without_blocks(page.read_text()))
    for link in LINK.finditer(prose):
        address = link[link.lastindex]
        if re.match(r"\w+:", address):
            continue
        path, _, anchor = unquote(address).partition("#")
        target = (page.parent / path).resolve() if path else page
        if not target.exists() or not target.is_relative_to(ROOT):
            yield line_at(prose, link.start()), f"{address} is not in the checkout"
        elif anchor and target.suffix == ".md" and anchor not in anchors_of(target):
            yield line_at(prose, link.start()), f"{address} names no heading"


def simple_commands(line):
    """The words between a line's pipes, semicolons and parentheses."""
    words = shlex.shlex(re.sub(r" 2> *(&1|\S+)", "", line), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    commands = [[]]
    for word in words:
        if re.fullmatch(r"[|&;()]+", word):
            commands.append([])
        else:
            commands[-1].append(word)
    return commands


def arguments_of(words):
    """Those of tilewright, behind any wrapper such as xvfb-run. Empty for another program."""
    for index, word in enumerate(words):
        if Path(word).name == "tilewright":
            return words[index + 1 :]
        if word.endswith("scripts/render"):
            return ["render", "-o", "atrium.png", *words[index + 1 :]]
    return []


def examples_of(text):
    for block in BLOCK.finditer(text):
        if block[1] not in ("sh", "bash", "console"):
            continue
        prompt = r"\$ " if block[1] == "console" else ""
        for line in re.finditer(rf"^ *{prompt}((?:.*\\\n)*.*)", block[2], re.MULTILINE):
            if not re.search("tilewright|scripts/render", line[1]):
                continue
            number = line_at(text, block.start(2) + line.start())
            status = re.search(r"#.*exits with (\d)", line[1])
            warns = bool(re.search(r"#.*\bwarns\b", line[1]))
            for words in simple_commands(line[1].replace("\\\n", " ")):
                arguments, output = arguments_of(words), ""
                if arguments[-2:-1] == [">"]:
                    arguments, output = arguments[:-2], arguments[-1]
                if arguments:
                    yield Example(number, arguments, output, int(status[1]) if status else 0, warns)


def shrinking_options(arguments):
    """The last of a repeated option wins, so the page's own values are still checked."""
    command, given = arguments[0], {word.partition("=")[0] for word in arguments}
    if command == "run":
        return ["--frames", "2"] + (["--capture-frame", "1"] if "--capture-frame" in given else [])
    if command not in ("render", "view", "bench", "profile", "lesson"):
        return []
    has_capture = any(word.endswith(".capture") for word in arguments)  # it has its own size
    options = [] if has_capture or given & {"--pixel", "--tile"} else ["--size", "256x144"]
    if "--lesson" in given:  # its --frames goes to the runs, and would not close the window
        options += ["-o", "page.png"]
    elif command in ("view", "bench") or "--frames" in given:
        options += ["--frames", "2"]
    return options + (["--replay", "2"] if "--replay" in given else [])


def provide_files(arguments, folder):
    """Puts in place what the command reads, and what a suite that it names does."""
    for option, word in zip(arguments, arguments[1:]):
        if word.startswith("--"):
            option, _, word = word.partition("=")
        if option in ("-o", "--output"):
            if word.startswith("docs/"):  # a command that remakes part of the manual
                (folder / word).parent.mkdir(parents=True, exist_ok=True)
            continue
        for name in word.split(","):
            path = (folder / name).resolve()
            if not path.is_relative_to(folder):
                continue
            if not path.exists() and "/" in name and (ROOT / name).is_file():
                shutil.copytree((ROOT / name).parent, path.parent, dirs_exist_ok=True)
            if not path.exists():
                stand_ins.write(path, option, arguments)
            elif path.suffix == ".ini":
                scenes = re.findall(r"^ *scene *= *(\S+)", path.read_text(), re.MULTILINE)
                provide_files(["--scene", *map(stand_ins.match_of, scenes)], path.parent)


def problem_with(example, program, folder):
    if any(re.search(r"(^|[=,])/(?!dev/)", word) for word in (*example.arguments, example.output)):
        return "names an absolute path, which another machine may lack"
    provide_files(example.arguments, folder)
    end = (*example.arguments, "--").index("--")  # the rest is another program's
    own, rest = example.arguments[:end], example.arguments[end:]
    command = [program, *own, *shrinking_options(own), *rest]
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "SDL_VIDEODRIVER": "dummy"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS_A_COMMAND,
        )
    except subprocess.TimeoutExpired:
        return f"took more than {SECONDS_A_COMMAND} s"
    if example.output:
        (folder / example.output).write_bytes(result.stdout)
    messages = result.stderr.decode(errors="replace").strip()
    if result.returncode != example.status:
        return f"exited with {result.returncode}, not {example.status}\n{messages}"
    if bool(re.search("(?<!MESA): warning: ", messages)) != example.warns:
        return f"gave a warning\n{messages}" if messages else "gave no warning"
    return None


def check_page(page, options):
    """Returns the number of examples, and the problems with their lines."""
    text, problems = page.read_text(), list(broken_links(page))
    examples = list(examples_of(text))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "page").resolve()
        folder.mkdir()
        for block in BLOCK.finditer(text):
            if name := FILE_NAME.match(block[2]):
                stand_ins.save(folder / name[1].lstrip("/"), block[2].encode())
        for example in examples:
            started, shown = time.monotonic(), shlex.join(["tilewright", *example.arguments])
            if problem := problem_with(example, options.program.resolve(), folder):
                problems.append((example.line, f"{shown}: {problem}"))
            if options.verbose:
                print(f"{time.monotonic() - started:5.1f} s  {shown}", flush=True)
    return len(examples), problems


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("program", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    options = parser.parse_args()
    pages = [page.resolve() for page in options.pages]
    pages = pages or sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    with ThreadPoolExecutor(options.jobs) as pool:
        counts, problems = zip(*pool.map(lambda page: check_page(page, options), pages))
    for page, found in zip(pages, problems):
        for line, problem in sorted(found):
            print(f"{os.path.relpath(page)}:{line}: {problem}")
    print(f"{sum(counts)} examples on {len(pages)} pages, {sum(map(len, problems))} problems")
    return 1 if any(problems) or not any(counts) else 0


sys.exit(main())
