"""Writes the table that presets.h declares: embed_presets.py OUTPUT PRESET..."""

import json
import sys
from pathlib import Path

output, *presets = map(Path, sys.argv[1:])
rows = [f'    {{"{p.stem}", {json.dumps(p.read_text())}}},' for p in presets]
head = ['#include "hardware/presets.h"', "const BuiltinPreset builtin_presets[] = {"]
tail = ["};", f"const uint32_t builtin_preset_count = {len(presets)};", ""]
output.write_text("\n".join(head + rows + tail))
