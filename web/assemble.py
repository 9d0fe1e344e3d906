"""Puts the site together: assemble.py PROGRAM BUILD SITE

PROGRAM is the native tilewright, which has written the course, and BUILD the folder of scripts/web.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

WEB = Path(__file__).resolve().parent
MODULES = ("fused.js", "fused.wasm", "exact.js", "exact.wasm", "kernels/probe.wasm")
# web/typefaces.c reads these, which come from the packages that follow.
FONTS = ("Inter-Regular.otf", "Inter-SemiBold.otf", "DejaVuSansMono.ttf")
INSTALLED = ("fonts-inter", "fonts-dejavu-core", "libstb-dev", "libxxhash-dev", "spirv-headers")


def copy_fonts(folder):
    folder.mkdir()
    for name in FONTS:
        found = next(Path("/usr/share/fonts").rglob(name), None)
        shutil.copy(found or sys.exit(f"the font {name} is not installed"), folder)


def copy_licenses(build, folder):
    folder.mkdir()
    runtime = next(build.glob("toolchain/lib/emscripten-*"))
    notices = {
        "tilewright": WEB.parent / "LICENSE",
        "emscripten": runtime / "LICENSE",
        "musl": runtime / "system/lib/libc/musl/COPYRIGHT",
        **{path.parents[1].name: path for path in build.glob("sources/*/debian/copyright")},
        **{name: Path("/usr/share/doc", name, "copyright") for name in INSTALLED},
    }
    for name, path in notices.items():
        shutil.copy(path, folder / f"{name}.txt")


def encoder_of(program):
    """The cache's keys include this, from images/encoder.cpp."""
    return re.search(rb"astcenc [\d.]+ \w+ fastest", program.read_bytes())[0].decode()


def assemble(program, build, site):
    shutil.copytree(WEB / "page", site)
    shutil.copytree(build / "written", site, dirs_exist_ok=True)
    for name in MODULES:
        shutil.copyfile(build / "modules/web" / name, site / Path(name).name)
    copy_fonts(site / "fonts")
    copy_licenses(build, site / "licenses")
    contents = {
        "encoder": encoder_of(program),
        "encoded": sorted(str(path.relative_to(site)) for path in site.glob("cache/*/*")),
        "fonts": [f"fonts/{name}" for name in FONTS],
    }
    (site / "site.json").write_text(json.dumps(contents, indent=1) + "\n")
    # The cache is made for one user, and a web server is often another.
    subprocess.run(["chmod", "-R", "a+rX", site], check=True)


def main():
    program, build, site = (Path(word).resolve() for word in sys.argv[1:])
    if site.exists() and any(site.iterdir()) and not (site / "site.json").exists():
        sys.exit(f"{site} holds files, and is not a site of Tilewright's; name another folder")
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        assemble(program, build, Path(scratch, "site"))
        # A teacher's own files in the folder stay.
        shutil.copytree(Path(scratch, "site"), site, dirs_exist_ok=True)
    print(site / "index.html")


main()
