"""Writes a table of builtin_files.h: embed.py OUTPUT.c NAMING FILE...

The table has the name of the output. NAMING is "stem" or "name" for that part of a file's path, or
else the folder that the paths are given from.
"""

import sys
from pathlib import Path

output, naming, *paths = sys.argv[1:]
table = Path(output).stem


def name_of(path):
    if naming in ("stem", "name"):
        return getattr(path, naming)
    return path.resolve().relative_to(Path(naming).resolve()).as_posix()


lines = ['#include "app/run/builtin_files.h"', f"const BuiltinFile {table}[] = {{"]
for file in map(Path, paths):
    content = file.read_bytes()
    literal = "".join(f"\\{byte:o}" for byte in content)
    lines.append(f'    {{"{name_of(file)}", (const uint8_t *)"{literal}", {len(content)}}},')
lines += ["    {0},", "};", f"const uint32_t {table}_count = {len(paths)};"]
Path(output).write_text("\n".join(lines) + "\n")
