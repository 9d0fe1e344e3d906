"""Writes the table of built-in lessons: embed.py OUTPUT LESSON..."""

import sys
from pathlib import Path

output, *paths = sys.argv[1:]
lessons = [Path(path) for path in paths]

lines = ['#include "app/lesson/lesson.h"']
for index, lesson in enumerate(lessons):
    numbers = ",".join(map(str, lesson.read_bytes() + b"\0"))
    lines.append(f"static const unsigned char text{index}[] = {{{numbers}}};")
lines.append("const BuiltinLesson builtin_lessons[] = {")
lines += [f'    {{"{lesson.stem}", (const char *)text{i}}},' for i, lesson in enumerate(lessons)]
lines += ["};", f"const uint32_t builtin_lesson_count = {len(lessons)};"]
Path(output).write_text("\n".join(lines) + "\n")
