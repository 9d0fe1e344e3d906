#!/usr/bin/env python3
"""Writes the driver's tables from Khronos's registry: generate.py VK.XML EXTENSIONS.TXT FOLDER

entries.h declares each command that the driver must define, and entries.c lists them by name.
recorders.c defines every vkCmd command. Each copies its arguments into the command buffer, for the
queue to call a run_ function with them later."""

import re
import sys
import xml.etree.ElementTree as ElementTree
from collections import namedtuple
from pathlib import Path

VERSIONS = ("1.0", "1.1")
# The loader answers these itself.
LOADERS_OWN = re.compile(r"vkEnumerate\w+LayerProperties|vk\w+DebugUtilsMess(enger|age)EXT")

Field = namedtuple("Field", "name type declaration length is_pointer is_array")


def for_vulkan(elements):
    return [each for each in elements if "vulkan" in each.get("api", "vulkan").split(",")]


def read_field(element):
    for comment in element.findall("comment"):
        element.remove(comment)
    text = " ".join("".join(element.itertext()).split())
    name, kind = element.findtext("name"), element.findtext("type")
    return Field(name, kind, text, element.get("len", "1"), "*" in text, "[" in text)


class Registry:
    """The part of vk.xml that the driver's version and extensions make up."""

    def __init__(self, path, extension_names):
        root = ElementTree.parse(path).getroot()
        self.commands, self.aliases = {}, {}
        for command in for_vulkan(root.findall("commands/command")):
            if command.get("alias"):
                self.aliases[command.get("name")] = command.get("alias")
            else:
                self.commands[command.findtext("proto/name")] = command
        self.types = {each.get("name"): each for each in for_vulkan(root.findall("types/type"))}
        found = {each.get("name"): each for each in root.findall("extensions/extension")}
        self.extensions = [found[name] for name in extension_names]
        features = [f for f in for_vulkan(root.findall("feature")) if f.get("number") in VERSIONS]
        self.present = set(extension_names) | {feature.get("name") for feature in features}
        self.providers, self.used_types = {}, set()
        for provider in features + self.extensions:
            for block in filter(self.applies, for_vulkan(provider.findall("require"))):
                for command in block.findall("command"):
                    if not LOADERS_OWN.fullmatch(command.get("name")):
                        self.providers.setdefault(command.get("name"), provider)
                for name in (each.get("name") for each in block.findall("type")):
                    self.used_types.add(self.types[name].get("alias", name)
                                        if name in self.types else name)

    def applies(self, block):
        """A condition joins names with + for and, and with a comma for or."""
        given = [block.get(key) for key in ("feature", "extension", "depends") if block.get(key)]
        text = "+".join(f"({each})" for each in given) or "1"
        text = re.sub(r"[A-Za-z][\w:]*", lambda name: str(int(name[0] in self.present)), text)
        return eval(text.replace("+", " and ").replace(",", " or "), {"__builtins__": {}})

    def defined_name(self, name):
        return self.aliases.get(name, name)

    def defined_names(self):
        return sorted({self.defined_name(name) for name in self.providers})

    def parameters(self, name):
        return [read_field(each) for each in for_vulkan(self.commands[name].findall("param"))]

    def members(self, name):
        kind = self.types.get(name)
        return [] if kind is None else [read_field(m) for m in for_vulkan(kind.findall("member"))]

    def structs_extending(self, name):
        return sorted(each for each in self.used_types if each in self.types
                      and name in self.types[each].get("structextends", "").split(","))


def run_name(command):
    words = re.findall(r"[A-Z][a-z]+\d*", command.removeprefix("vkCmd"))  # so without EXT or KHR
    return "run_" + "_".join(words).lower()


def unnamed(field):
    return re.sub(rf"\s*\b{field.name}\b", "", field.declaration)


def write_header(registry):
    yield "#ifndef VULKAN_ENTRIES_H\n#define VULKAN_ENTRIES_H\ntypedef enum Extension {"
    yield from (f"    EXTENSION_{each.get('name')[3:].upper()}," for each in registry.extensions)
    yield "    EXTENSION_COUNT\n} Extension;\nstruct Executor;"
    for name in registry.defined_names():
        types = [unnamed(field) for field in registry.parameters(name)]
        result = registry.commands[name].findtext("proto/type")
        yield f"{result} {name}({', '.join(types)});"
        if name.startswith("vkCmd"):
            yield f"void {run_name(name)}({', '.join(['struct Executor *'] + types[1:])});"
    yield "#endif"


def write_tables(registry):
    yield '#include "vulkan/entry_tables.h"\nconst ExtensionRow extension_rows[] = {'
    for extension in registry.extensions:
        version = next(each.get("value") for each in extension.iter("enum")
                       if each.get("name").endswith("_SPEC_VERSION") and each.get("value"))
        yield (f'    {{{{"{extension.get("name")}", {version}}}, '
               f'{int(extension.get("type") == "device")}}},')
    yield "};\nconst Entry entries[] = {"
    for name, provider in sorted(registry.providers.items()):
        defined = registry.defined_name(name)
        levels = {"VkInstance": "INSTANCE", "VkPhysicalDevice": "PHYSICAL_DEVICE",
                  "VkDevice": "DEVICE", "VkQueue": "DEVICE", "VkCommandBuffer": "DEVICE"}
        level = levels.get(registry.parameters(defined)[0].type, "GLOBAL")
        extension = provider.get("name")[3:].upper() if provider.tag == "extension" else "COUNT"
        yield f'    {{"{name}", (PFN_vkVoidFunction){defined}, ON_{level}, EXTENSION_{extension}}},'
    yield "};\nconst size_t entry_count = sizeof entries / sizeof *entries;"


class Copiers:
    """Functions that copy arrays of structs with all that they point to, each before its users."""

    def __init__(self, registry):
        self.registry, self.made, self.lines = registry, set(), []

    def copy_of(self, field, owner):
        """The expression that copies a pointer, whose length is a sibling in `owner`."""
        if field.length == "null-terminated":
            return f"command_copy_text(buffer, {owner}{field.name})"
        count = "1" if field.length == "1" else owner + field.length
        if not any(member.is_pointer for member in self.registry.members(field.type)):
            size = "1" if field.type == "void" else f"sizeof({field.type})"
            return f"command_copy(buffer, {owner}{field.name}, {size} * (size_t){count})"
        return f"{self.function_for(field.type)}(buffer, {owner}{field.name}, {count})"

    def copy_chain(self, kind):
        """Structs that the driver does not know are left out of the copy."""
        yield "        const VkBaseInStructure *next = each->pNext;\n        each->pNext = NULL;"
        yield "        for (; next; next = next->pNext) {"
        for name in self.registry.structs_extending(kind):
            tag = self.registry.types[name].find("member").get("values")
            yield f"            if (next->sType == {tag})"
            yield (f"                command_chain(each, {self.function_for(name)}"
                   "(buffer, (const void *)next, 1));")
        yield "        }"

    def function_for(self, kind):
        if kind not in self.made:
            self.made.add(kind)
            body = []
            for member in self.registry.members(kind):
                if member.name == "pNext":
                    body += self.copy_chain(kind)
                elif member.is_pointer:
                    body.append(f"        each->{member.name} = {self.copy_of(member, 'each->')};")
            self.lines += [
                f"static {kind} *copy_{kind}(VkCommandBuffer buffer, const {kind} *from, "
                "size_t count) {",
                f"    {kind} *to = command_copy(buffer, from, sizeof *from * count);",
                f"    for ({kind} *each = to; to && each < to + count; each++) {{",
                *body,
                "    }\n    return to;\n}",
            ]
        return f"copy_{kind}"


def write_recorder(name, parameters, copiers):
    fields = parameters[1:]
    members = [f.declaration if f.is_pointer else f.declaration.removeprefix("const ")
               for f in fields]
    yield f"typedef struct {{ {'; '.join(['Command head', *members])}; }} Recorded_{name};"
    yield f"static void replay_{name}(struct Executor *executor, const Command *head) {{"
    yield f"    const Recorded_{name} *given = (const void *)head;\n    (void)given;"
    yield f"    {run_name(name)}({', '.join(['executor'] + ['given->' + f.name for f in fields])});"
    yield f"}}\nvoid {name}({', '.join(field.declaration for field in parameters)}) {{"
    yield f"    Recorded_{name} *kept = command_add(commandBuffer, replay_{name}, sizeof *kept);"
    yield "    if (!kept) return;"
    for field in fields:
        if field.is_array:
            yield f"    memcpy(kept->{field.name}, {field.name}, sizeof kept->{field.name});"
        elif field.is_pointer:
            copy = copiers.copy_of(field, "").replace("(buffer,", "(commandBuffer,")
            yield f"    kept->{field.name} = {copy};"
        else:
            yield f"    kept->{field.name} = {field.name};"
    yield "}"


def write_recorders(registry):
    copiers = Copiers(registry)
    recorders = [line for name in registry.defined_names() if name.startswith("vkCmd")
                 for line in write_recorder(name, registry.parameters(name), copiers)]
    return ['#include "vulkan/objects/commands.h"', *copiers.lines, *recorders]


def main():
    xml, listing, folder = map(Path, sys.argv[1:])
    registry = Registry(xml, re.findall(r"(?m)^VK_\w+", listing.read_text()))
    files = {"entries.h": write_header, "entries.c": write_tables, "recorders.c": write_recorders}
    for name, write in files.items():
        lines = ["/* generate.py wrote this from vk.xml. */", *write(registry)]
        (folder / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
