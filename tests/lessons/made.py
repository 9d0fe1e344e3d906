#!/usr/bin/env python3
"""Checks that the committed SPIR-V and captures draw and count as their sources do today.

Their bytes are not compared, since those differ with the versions of glslang and zstd.
Usage: made.py PROGRAM
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
program = str(Path(sys.argv[1]).resolve())


def frame_of(name):
    scene = ["builtin:layers:1", "--size", "64x36", "--time", "4", "--shader"]
    words = [*(scene if name.endswith(".spv") else []), name, "--gpu", "mali-g71", "--stats", "-"]
    frame = json.loads(subprocess.check_output([program, "render", *words]))["frames"][0]
    return frame["hash"], frame["bytes"]["color"], frame["bytes"]["depth"]


with tempfile.TemporaryDirectory() as folder:
    subprocess.run([ROOT / "scripts/lesson-files", program, folder], check=True)
    made = sorted(Path(folder).iterdir())
    stale = [path.name for path in made if frame_of(str(path)) != frame_of(f"builtin:{path.name}")]
sys.exit(f"run scripts/lesson-files for {stale}" if stale or not made else 0)
