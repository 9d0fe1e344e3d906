"""Writes the man page and the bash completion from the program's own help and lists.

Usage: manuals.py PROGRAM MAN_PAGE COMPLETION
"""

import re
import shlex
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

Option = namedtuple("Option", "names value help")
Command = namedtuple("Command", "name usage help options")

TOPICS = ("backends", "gpus", "scenes", "shaders", "settings", "counters", "overlays", "programs")
LISTS = {"--shader": "shaders", "--gpu": "gpus", "--overlay": "overlays", "--compare": "backends"}
LESSONS = sorted(path.stem for path in Path(__file__).resolve().parents[1].glob("lessons/*.ini"))

COMPLETION = r"""# Bash completion for tilewright, generated from its help.
_tilewright() {
    local line=${COMP_LINE:0:COMP_POINT} words='' files=false candidate
    local word=${line##* } previous=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash breaks words at = and :, and replaces only the last piece.
    if [[ $word == --*=* ]]; then
        previous=${word%%=*} word=${word#*=}
    elif [[ $word == *[=:]* ]]; then
        previous=${line% *} previous=${previous##* }
    fi
    # In a list such as gtx1080,vega64, only the last item is completed.
    local head=''
    if [[ $previous == @(--gpu|--overlay|--compare) && $word == *,* ]]; then
        head=${word%,*}, word=${word##*,}
    fi
    case $COMP_CWORD,${COMP_WORDS[1]},$previous,$word in
@CASES@
    esac
    COMPREPLY=()
    for candidate in $words; do
        [[ $candidate == "$word"* ]] && COMPREPLY+=("$head${candidate#"${word%"${word##*[=:]}"}"}")
    done
    [[ ${#COMPREPLY[@]} == 1 && $COMPREPLY == *= ]] && compopt -o nospace 2>/dev/null
    if $files; then
        compopt -o bashdefault -o default 2>/dev/null # for when nothing else matches
        if ((${#COMPREPLY[@]})) && compgen -f -- "$word" >/dev/null; then
            compopt -o filenames 2>/dev/null
            mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$word")
        fi
    fi
    return 0
}
complete -F _tilewright tilewright
"""


def output_of(*arguments):
    return subprocess.check_output([Path(sys.argv[1]).resolve(), *arguments], text=True)


def listed(topic):
    return [line.split(None, 1) for line in output_of("list", topic).splitlines()]


def names_in(topic):
    return [name for name, _ in listed(topic)]


def preset_keys():
    """Each key's name, its help, and the values that it takes."""
    chip = output_of("list", "gpus", names_in("gpus")[0]).partition("[settings]")[0]
    rows = re.findall(r"^; (.*) \((\S+)\)\n([\w-]+) =", chip, re.MULTILINE)
    return [(name, text, choices) for text, choices, name in rows]


def read_command(name):
    text = output_of(name, "--help")
    usage, summary = text.splitlines()[:2]
    rows = re.findall(r"^  (?:(-\w), )?(--[\w-]+) (\S*) +(.*)$", text, re.MULTILINE)
    options = [Option(tuple(filter(None, row[:2])), *row[2:]) for row in rows]
    return Command(name, usage.partition(f" {name} ")[2], summary, options)


def roff(text):
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def entry(term, rest, text):
    return [".TP", f"\\fB{roff(term)}\\fR \\fI{roff(rest)}\\fR", roff(text)]


def man_page(summary, commands):
    lines = [f'.TH TILEWRIGHT 1 "" "{output_of("--version").strip()}"', ".nh", ".ad l"]
    lines += [".SH NAME", f"tilewright \\- {summary[0].lower()}{summary[1:-1]}"]
    lines += [".SH SYNOPSIS", ".B tilewright", ".I COMMAND [OPTIONS]", ".SH COMMANDS"]
    users = {}
    for command in commands:
        lines += entry(command.name, command.usage, command.help)
        for option in command.options:
            users.setdefault(option, []).append(command.name)
    lines += [".SH OPTIONS", "The last of a repeated option wins."]
    for group in dict.fromkeys(map(tuple, users.values())):
        lines.append(f".SS {', '.join(group)}")
        for option in (option for option, names in users.items() if tuple(names) == group):
            lines += entry(", ".join(option.names), option.value, option.help)
    for topic in TOPICS:
        lines.append(f".SH {topic.upper()}")
        for name, text in listed(topic):
            lines += entry(name, "", text)
    lines.append(".SH KEYS OF A GPU")
    for name, text, choices in preset_keys():
        lines += entry(name, choices, text)
    lines.append(".SH ENVIRONMENT")
    lines += entry("CC", "", "The compiler for --shader FILE.c; cc by default")
    lines += entry("GLSLANG", "", "The compiler for a .frag shader; glslangValidator by default")
    lines += entry("TMPDIR", "", "Where such a shader is built and loaded from; /tmp by default")
    lines += [".SH EXIT STATUS", "0 when done, 1 when images differ, and 2 for anything else."]
    return "\n".join(lines) + "\n"


def values_of(option):
    """The words that an option takes, which are those after its help's colon or of a list."""
    name = option.names[-1]
    if name in ("--set", "--sweep"):
        keys = [(key, choices) for key, _, choices in preset_keys()]
        for key, text in listed("settings"):
            keys.append((key, re.findall(r"\(([^ ]+), default", text)[-1]))
        words = []
        for key, choices in keys:
            values = [word for word in choices.split("|") if name == "--set" and ".." not in word]
            words += [f"{key}={word}" for word in values or [""]]
        return words
    if name in LISTS:
        return names_in(LISTS[name])
    if name == "--lesson":
        return LESSONS
    choices = re.search(r": ([\w-]+(?:(?:, | or )[\w-]+)*)$", option.help.replace(" (default)", ""))
    return re.split(", | or ", choices[1]) if choices else []


def case(patterns, words, files=False):
    action = f"words={shlex.quote(' '.join(words))}" + (" files=true" if files else "")
    return f"    {' | '.join(patterns)}) {action} ;;"


def operand_cases(command):
    name = command.name
    if name == "list":
        topics = re.split(", | or ", command.help.removeprefix("List ").rstrip("."))
        return [case(["2,list,*"], topics), case(["3,list,gpus,*"], names_in("gpus"), True)]
    if "SCENE" in command.usage:
        return [case([f"*,{name},*,?*"], names_in("scenes"), True)]
    words = {"core": names_in("programs"), "lesson": LESSONS}.get(name)
    return [case([f"*,{name},*"], words, True)] if words else []


def completion(commands):
    cases = [case(["1,*"], [command.name for command in commands] + ["--help", "--version"])]
    # Where commands share an option's name, the first one's values serve for all.
    options = {}
    for option in (option for command in commands for option in command.options if option.value):
        options.setdefault(option.names, option)
    for option in options.values():
        patterns = [f"*,*,{name},*" for name in option.names]
        cases.append(case(patterns, values_of(option), re.search("FILE|DIR|FOLDER", option.value)))
    for command in commands:
        cases.append(case([f"*,{command.name},*,-*"], [o.names[-1] for o in command.options]))
        cases += operand_cases(command)
    cases.append(case(["*"], [], True))
    return COMPLETION.replace("@CASES@", "\n".join(cases))


def main():
    overview = output_of("--help")
    commands = [read_command(name) for name in re.findall(r"^  (\w+) ", overview, re.MULTILINE)]
    Path(sys.argv[2]).write_text(man_page(overview.splitlines()[1], commands))
    Path(sys.argv[3]).write_text(completion(commands))


main()
