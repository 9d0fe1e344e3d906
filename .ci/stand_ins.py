"""Tiny files for the names that the manual's examples make up, such as model.glb."""

import base64
import json
import re
import struct
import zlib

CORNERS = "0 0 0\n1 0 0\n0 1 0\n"
TEXTS = {
    ".obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    ".ply": "ply\nformat ascii 1.0\nelement vertex 3\n"
    "property float x\nproperty float y\nproperty float z\n"
    f"element face 1\nproperty list uchar int vertex_indices\nend_header\n{CORNERS}3 0 1 2\n",
    ".stl": "solid one\nfacet normal 0 0 1\nouter loop\n"
    "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid one\n",
    ".hdr": "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + "xxx~" * 8,
}


def gltf(arguments):
    """A moving triangle, with the animation, camera, variant and nodes that the command names."""
    named = dict(zip(arguments, arguments[1:]))
    data = struct.pack("<12f", *map(float, CORNERS.split()), 0, 1, 2)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    floats = {"bufferView": 0, "componentType": 5126, "count": 3}
    animation = {
        "name": named.get("--animation", "move"),
        "samplers": [{"input": 1, "output": 0}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
    }
    camera = {
        "name": named.get("--camera", "front"),
        "type": "perspective",
        "perspective": {"yfov": 1, "znear": 0.1},
    }
    nodes = [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 3]}]
    nodes += [{"name": name} for word, name in zip(arguments, arguments[1:]) if word == "--hide"]
    variants = [{"name": named.get("--variant", "plain")}]
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_variants"],
        "extensions": {"KHR_materials_variants": {"variants": variants}},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "cameras": [camera],
        "animations": [animation],
        "accessors": [
            {**floats, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {**floats, "type": "SCALAR", "byteOffset": 36, "min": [0], "max": [2]},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    return json.dumps(document).encode()


def glb(arguments):
    text = gltf(arguments)
    text += b" " * (-len(text) % 4)
    return struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


def png(name):
    """One pixel, whose color follows from the name."""
    chunks = [
        b"IHDR" + struct.pack(">2I5B", 1, 1, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(struct.pack(">I", zlib.crc32(name.encode()) >> 8)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def save(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def match_of(pattern):
    """A path that a suite's pattern of scenes would find."""
    return re.sub(r"\{([^,}]*)[^}]*\}", r"\1", pattern).replace("*", "any")


def write(path, option, arguments):
    """Does nothing unless `path`, which follows `option` in `arguments`, names such an input."""
    suffix = path.suffix.lower()
    if suffix in TEXTS:
        save(path, TEXTS[suffix].encode())
    elif suffix in (".gltf", ".glb"):
        save(path, gltf(arguments) if suffix == ".gltf" else glb(arguments))
    elif suffix == ".png" and arguments[0] == "diff":
        save(path, png(path.name))
    elif f"{path.name}/" in arguments and arguments[0] == "diff":
        save(path / "picture.png", png(path.name))
    elif option == "--" and "/" in arguments[arguments.index("--") + 1]:
        save(path, b"#!/bin/sh\nexec vkcube --c 3\n")
        path.chmod(0o755)
    elif suffix == ".ini" and option == "--gpu":
        save(path, b"format = 1\nlike = gtx1080\n")
