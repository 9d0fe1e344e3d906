"""What the scripts that time a table of scenes against a peer have in common."""

import argparse
import csv
import json
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Trouble(Exception):
    pass


@dataclass
class Result:
    facts: dict  # what `bench` printed
    picture: Path

    @property
    def ms(self):
        return self.facts["median_ms"]


@dataclass
class Row:
    name: str
    peer: Result
    backends: dict  # name to Result
    psnr: float  # the lowest of the backends'
    agree: bool


def scene_parser(description, frames):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("table", nargs="?", type=Path, metavar="TABLE", help="default: see above")
    add("--assets", type=Path, metavar="FOLDER", help="of the models; default: the table's")
    add("--build", type=Path, default=ROOT / "build", metavar="FOLDER", help="default: build")
    add("--size", default="1920x1080", metavar="WxH", help="default: %(default)s")
    add("--shader", default="pbr", metavar="NAME", help="default: %(default)s")
    add("--frames", default=frames, metavar="N", help="timed frames; default: %(default)s")
    add("--msaa", metavar="N", help="samples a pixel")
    add("--threads", metavar="N", help="default: every core")
    add("--scenes", metavar="A,B", help="default: every row")
    add("--keep", type=Path, metavar="FOLDER", help="leave the pictures here")
    add("--min-psnr", type=float, default=40, metavar="DB", help="default: %(default)s")
    return parser


def run(command, environment=None, statuses=(0,)):
    command = [str(word) for word in command]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment, check=False)
    if done.returncode not in statuses:
        raise Trouble(f"exit status {done.returncode} from: {shlex.join(command)}")
    return done.stdout


def choose(wanted, known, noun):
    names = wanted.split(",") if wanted else list(known)
    for name in names:
        if name not in known:
            raise Trouble(f"unknown {noun} '{name}'; there are {', '.join(known)}")
    return names


@dataclass
class Scene:
    words: list  # the scene and the options to give to `bench`
    source: str  # where to get the model, if the table says


def read_table(path, assets):
    scenes = {}
    with open(path, encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file, delimiter="\t")
        for row in reader:
            name, scene = row.get("name"), row.get("scene")
            if not name or not scene or name in scenes:
                raise Trouble(f"{path}:{reader.line_num}: a row needs its own name and a scene")
            if not scene.startswith("builtin:"):
                scene = assets.absolute() / scene
            scenes[name] = Scene([scene, *shlex.split(row.get("options") or "")], row.get("source"))
    if not scenes:
        raise Trouble(f"{path} has no rows")
    return scenes


def given(arguments, *names):
    values = [(name, getattr(arguments, name)) for name in names]
    return [f"--{name}={value}" for name, value in values if value is not None]


def default_table(arguments):
    if arguments.assets:
        return ROOT / "bench/scenes.tsv"
    print("These are built-in scenes. For real models, see bench/scenes.tsv and --assets.\n")
    return ROOT / "bench/builtin.tsv"


def chosen_scenes(arguments):
    """Each chosen row's name, with the scene and the options that it gives to `bench`."""
    path = arguments.table or default_table(arguments)
    table = read_table(path, arguments.assets or path.parent)
    scenes = {name: table[name] for name in choose(arguments.scenes, table, "scene")}
    missing = [
        f"\n  {scene.words[0]}" + (f", from {scene.source}" if scene.source else "")
        for scene in scenes.values()
        if isinstance(scene.words[0], Path) and not scene.words[0].is_file()
    ]
    if missing:
        raise Trouble(f"these models are missing; --assets names their folder:{''.join(missing)}")
    return {name: scene.words for name, scene in scenes.items()}


def built(arguments, name):
    path = arguments.build.absolute() / name
    if not path.exists():
        raise Trouble(f"{path} is not built; --build names the build folder")
    return path


@contextmanager
def picture_folder(arguments):
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


class SceneRunner:
    def __init__(self, arguments, folder):
        self.tilewright = built(arguments, "cli/tilewright")
        self.shared = ["--lighting=sun", *given(arguments, "size", "shader", "frames", "msaa")]
        self.folder = folder

    def bench(self, program, words, label, environment=None):
        picture = self.folder / (re.sub(r"[^\w.-]", "_", label) + ".png")
        output = run([program, "bench", *self.shared, *words, "-o", picture], environment)
        return Result(json.loads(output), picture)

    def psnr(self, a, b):
        output = run([self.tilewright, "diff", a.picture, b.picture], statuses=(0, 1))
        return float(re.search(r"PSNR: (\S+)", output)[1])

    def compare(self, name, peer, backends):
        distinct = {result.picture.read_bytes(): result for result in backends.values()}
        psnr = min(self.psnr(peer, result) for result in distinct.values())
        return Row(name, peer, backends, psnr, agree=len(distinct) == 1)


def picture_faults(rows, least_psnr):
    faults = [f"{row.name}: the backends' pictures differ" for row in rows if not row.agree]
    return faults + [
        f"{row.name}: {row.psnr:.2f} dB is below {least_psnr:g}"
        for row in rows
        if row.psnr < least_psnr
    ]


class Columns:
    """Prints a table a line at a time: a name, the peer, each backend and a remark."""

    def __init__(self, names):
        self.width = max(len(name) for name in names)

    def line(self, name, peer, cells, tail=""):
        columns = "".join(f"{cell:>17}" for cell in cells)
        print(f"{name:<{self.width}}{peer:>10}{columns}  {tail}".rstrip(), flush=True)


def against(peer_ms, own_ms):
    return f"{own_ms:.2f} {peer_ms / own_ms:6.2f}x"


def exit_with(main):
    """Runs a function that returns its faults. The status is 1 if it has any, and 2 on trouble."""
    try:
        faults = main()
    except (Trouble, OSError, ValueError) as trouble:
        print(f"{Path(sys.argv[0]).name}: error: {trouble}", file=sys.stderr)
        sys.exit(2)
    for fault in faults:
        print(fault, file=sys.stderr)
    sys.exit(1 if faults else 0)
