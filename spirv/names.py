#!/usr/bin/env python3
"""Writes the C functions that name SPIR-V's numbers, from Khronos's grammars."""
import json
import pathlib
import sys


def function(name, pairs):
    # Several names may share a number, and the first of them is the core's.
    names = {number: text for number, text in reversed(pairs)}
    cases = "".join(f'    case {n}: return "{text}";\n' for n, text in sorted(names.items()))
    return (
        f"const char *{name}(uint32_t number) {{\n    switch (number) {{\n{cases}"
        '    default: return "(unknown)";\n    }\n}\n'
    )


def instructions(grammar):
    return [(each["opcode"], each["opname"]) for each in grammar["instructions"]]


def main(folder, output):
    core, glsl = (
        json.loads((folder / f"{name}.grammar.json").read_bytes())
        for name in ("spirv.core", "extinst.glsl.std.450")
    )
    kind = next(each for each in core["operand_kinds"] if each["kind"] == "BuiltIn")
    built_ins = [(each["value"], each["enumerant"]) for each in kind["enumerants"]]
    output.write_text(
        '#include "spirv/module.h"\n'
        + function("spirv_op_name", instructions(core))
        + function("spirv_glsl_name", instructions(glsl))
        + function("spirv_built_in_name", built_ins)
    )


main(*map(pathlib.Path, sys.argv[1:]))
