"""Runs clang-tidy in parallel on every source file, once for each way in which it is compiled."""

import argparse
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLAIN_FLAGS = ("-D_GNU_SOURCE", f"-I{ROOT}", f"-I{ROOT / 'include'}")


def compilations(build, *extra_flags):
    """Yields the object, then the source, folder and flags, of each compilation in a build."""
    for entry in json.loads((Path(build) / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        first = next(i for i, word in enumerate(words) if word.startswith("-"))
        # Meson puts the object's own include folder first, and the names of the files last.
        flags = (*words[first + 1 : words.index("-MD")], *extra_flags)
        source = (Path(entry["directory"]) / entry["file"]).resolve()
        yield entry["output"], (source, entry["directory"], flags)


def repeats_portable_code(flags):
    """The static analyzer takes most of the time, and cannot see into intrinsics. So it follows a
    kernel in its portable form only, and every other check sees each instruction set."""
    targets = [flag for flag in flags if flag.startswith("-DTW_TARGET=")]
    return targets not in ([], ["-DTW_TARGET=portable"])


def tidy(job, steps):
    source, folder, flags = job
    checks = ["--checks=-clang-analyzer-*"] if repeats_portable_code(flags) else []
    command = ["clang-tidy", "--quiet", *checks, source, "--", *flags]
    command += ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={steps}"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def native_jobs(arguments, sources):
    objects = {}
    if arguments.aarch64:
        objects.update(compilations(arguments.aarch64, "--target=aarch64-linux-gnu"))
    objects.update(compilations(arguments.build))
    jobs = {job for job in objects.values() if job[0] in sources}
    return jobs | {(source, ROOT, PLAIN_FLAGS) for source in sources - {job[0] for job in jobs}}


def web_jobs(arguments, sources):
    """Some of the glue is compiled by scripts, so all of it gets the flags of its entry point."""
    target = ("--target=wasm32-unknown-emscripten", "-msimd128", f"--sysroot={arguments.web}")
    # Debian's clang-tidy is older than relaxed SIMD.
    target += ("-Dwasm_f32x4_relaxed_madd(a,b,c)=wasm_f32x4_add(wasm_f32x4_mul(a,b),c)",)
    found = compilations(arguments.build, *target, f"-isystem{arguments.web}/include/compat")
    _, folder, flags = next(job for _, job in found if job[0] == ROOT / "web/start.c")
    return {(source, folder, flags) for source in sources}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build")
    parser.add_argument("--aarch64", help="a cross build, for the objects that only it has")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--steps", type=int, required=True, help="of the analyzer, in a function")
    parser.add_argument("--web", metavar="SYSROOT", help="check only web/, from Emscripten's build")
    arguments = parser.parse_args()

    names = subprocess.check_output(["git", "ls-files", "*.c", "*.cpp"], cwd=ROOT, text=True)
    is_web = bool(arguments.web)
    sources = {ROOT / name for name in names.splitlines() if name.startswith("web/") == is_web}
    jobs = (web_jobs if is_web else native_jobs)(arguments, sources)

    with ThreadPoolExecutor(arguments.jobs) as pool:
        largest_first = sorted(jobs, key=lambda job: -job[0].stat().st_size)
        passed = list(pool.map(lambda job: tidy(job, arguments.steps), largest_first))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} compilations are clean")
    return 0 if all(passed) else 1


sys.exit(main())
