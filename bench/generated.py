"""Writes the large models that bench/features times: wavy grids, in each file format, and
OBJ files of many parts."""

import array
import functools
import json
import struct

POINTS, TRIANGLES = 0, 4  # glTF's modes


def grid(side):
    """The positions and the indices of a wavy square of 2 * side^2 triangles."""
    points = array.array("f")
    for row in range(side + 1):
        for column in range(side + 1):
            points.extend((column / side, row / side, (column * 7 + row * 3) % 5 / (4 * side)))
    indices = array.array("I")
    for row in range(side):
        for corner in range(row * (side + 1), row * (side + 1) + side):
            above = corner + side + 1
            indices.extend((corner, corner + 1, above + 1, corner, above + 1, above))
    return points, indices


def threes(values):
    return zip(values[0::3], values[1::3], values[2::3])


def write_glb(path, mesh, copies=1, mode=TRIANGLES):
    """Each copy is a mesh and a draw of its own. As points, each vertex is drawn once."""
    points, indices = mesh
    normals = array.array("f", (0, 0, 1)) * (len(points) // 3)
    parts = [points.tobytes(), normals.tobytes(), indices.tobytes()]
    across = round(copies**0.5)
    vectors = {"componentType": 5126, "type": "VEC3", "count": len(points) // 3}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1}, "mode": mode}
    if mode == TRIANGLES:
        primitive["indices"] = 2
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(copies))}],
        "nodes": [{"mesh": i, "translation": [i % across, i // across, 0]} for i in range(copies)],
        "meshes": [{"primitives": [primitive]}] * copies,
        "accessors": [
            {"bufferView": 0, "min": [0, 0, 0], "max": [1, 1, max(points[2::3])], **vectors},
            {"bufferView": 1, **vectors},
            {"bufferView": 2, "componentType": 5125, "type": "SCALAR", "count": len(indices)},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": sum(map(len, parts[:i])), "byteLength": len(part)}
            for i, part in enumerate(parts)
        ],
        "buffers": [{"byteLength": sum(map(len, parts))}],
    }
    text = json.dumps(document).encode()
    chunks = [(text + b" " * (-len(text) % 4), b"JSON"), (b"".join(parts), b"BIN\0")]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for data, kind in chunks)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def write_obj(path, mesh, normals=True):
    points, indices = mesh
    with open(path, "w", encoding="ascii") as file:
        normal = "vn 0 0 1\n" * normals
        file.writelines(f"v {x:.6f} {y:.6f} {z:.6f}\n{normal}" for x, y, z in threes(points))
        names = [f"{i}//{i}" if normals else f"{i}" for i in range(1, len(points) // 3 + 1)]
        file.writelines(f"f {names[a]} {names[b]} {names[c]}\n" for a, b, c in threes(indices))


def write_ply(path, mesh, normals=True):
    points, indices = mesh
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points) // 3}"]
    header += [f"property float {name}" for name in ["x", "y", "z"] + ["nx", "ny", "nz"] * normals]
    header += [f"element face {len(indices) // 3}", "property list uchar uint vertex_indices"]
    with open(path, "wb") as file:
        file.write("\n".join([*header, "end_header\n"]).encode())
        normal = struct.pack("<3f", 0, 0, 1) * normals
        file.writelines(struct.pack("<3f", *point) + normal for point in threes(points))
        file.writelines(struct.pack("<B3I", 3, *corners) for corners in threes(indices))


def write_stl(path, mesh):
    points, indices = mesh
    vertices = [struct.pack("<3f", *point) for point in threes(points)]
    normal = struct.pack("<3f", 0, 0, 1)
    with open(path, "wb") as file:
        file.write(struct.pack("<80xI", len(indices) // 3))
        for a, b, c in threes(indices):
            file.write(normal + vertices[a] + vertices[b] + vertices[c] + b"\0\0")


WRITERS = {
    "OBJ": write_obj,
    "PLY": write_ply,
    "STL": write_stl,
    "bare OBJ": functools.partial(write_obj, normals=False),
    "bare PLY": functools.partial(write_ply, normals=False),
}

PART_KINDS = ["objects", "materials", "textures"]


def write_parts(folder, kind, count):
    """An OBJ file of `count` triangles, each with an object, a material or a texture of its own.

    The library names the textures in another letter case than the folder does.
    """
    folder.mkdir()
    model, library = ["mtllib parts.mtl\nvt 0 0\n"], []
    for i in range(count):
        x, y = i % 200, i // 200
        model.append(f"o part{i}\n" if kind == "objects" else f"usemtl paint{i}\n")
        model.append(f"v {x} {y} 0\nv {x + 1} {y} 0\nv {x} {y + 1} 0\nf -3/1 -2/1 -1/1\n")
        library.append(f"newmtl paint{i}\nKd {i / count} 0.5 0.5\n")
        if kind == "textures":
            library.append(f"map_Kd TEXEL{i}.TGA\n")
            texel = struct.pack("<2xB9xHHBx", 2, 1, 1, 24) + i.to_bytes(3, "little")
            (folder / f"texel{i}.tga").write_bytes(texel)
    (folder / "parts.mtl").write_text("".join(library))
    (folder / "parts.obj").write_text("".join(model))
    return folder / "parts.obj"
