"""Inputs of any size. Each function writes one into a folder, and gives the arguments that use it."""

import json
import math
import random
import struct
import zipfile
import zlib
from array import array
from pathlib import Path

from measure import ROOT

Arguments = list[object]
TINY = ["--size", "16x16"]
SHOWS_TEXTURE = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }\n"


def write(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def compile_glsl(folder: Path, declarations: str, body: str) -> Arguments:
    text = f"{declarations}\nvoid mainImage(out vec4 c, vec2 p) {{\n  float x = p.x;\n{body}\n  c = vec4(x);\n}}\n"
    return ["compile", write(folder / "a.glsl", text), "--to", "wgsl", "-o", folder / "out"]


def glsl_functions(folder: Path, count: int) -> Arguments:
    functions = (f"float step{i}(float x) {{\n  if (x > {i}.0) x = sin(x);\n  return x * {i}.5;\n}}\n" for i in range(count))
    return compile_glsl(folder, "".join(functions), "\n".join(f"  x += step{i}(x);" for i in range(count)))


def glsl_statements(folder: Path, count: int) -> Arguments:
    return compile_glsl(folder, "", "\n".join(f"  float v{i} = sin(x * {i}.5); if (v{i} > p.y) x += v{i};" for i in range(count)))


def glsl_macros(folder: Path, count: int) -> Arguments:
    macros = (f"#define M{i}(a) TWICE(a + {i}.5)\n" for i in range(count))
    return compile_glsl(folder, "#define TWICE(a) ((a) * (a))\n" + "".join(macros), "\n".join(f"  x = M{i}(x);" for i in range(count)))


def glsl_includes(folder: Path, count: int) -> Arguments:
    for i in range(count):
        write(folder / f"part{i}.glsl", f"float step{i}(float x) {{ return sin(x * {i}.5); }}\n")
    includes = (f'#include "part{i}.glsl"\n' for i in range(count))
    return compile_glsl(folder, "".join(includes), "\n".join(f"  x += step{i}(x);" for i in range(count)))


def glsl_table(folder: Path, count: int) -> Arguments:
    values = ", ".join(f"{i}.5" for i in range(count))
    return compile_glsl(folder, f"const float table[{count}] = float[]({values});", "  x = table[int(x)];")


def counted_branches(folder: Path, count: int) -> Arguments:
    lines = "".join(f"  if (p.x > {i % 16}.5) c += sin(p.y * {i}.5);\n" for i in range(count))
    shader = write(folder / "a.glsl", f"void mainImage(out vec4 c, vec2 p) {{\n  c = vec4(0);\n{lines}}}\n")
    return ["count", shader, *TINY]


def checked_functions(folder: Path, count: int) -> Arguments:
    return ["check", glsl_functions(folder, count)[1], *TINY]


def checked_loops(folder: Path, count: int) -> Arguments:
    loops = "\n".join(f"  for (int i = 0; i < int(p.x); ++i) x += {i}.5;" for i in range(count))
    return ["check", compile_glsl(folder, "", loops)[1], *TINY]


def wgsl_functions(folder: Path, count: int) -> Arguments:
    functions = (f"fn step{i}(a: f32) -> f32 {{\n  if a > {i} {{ return sin(a); }}\n  return a * {i}.5;\n}}\n" for i in range(count))
    calls = "".join(f"  x += step{i}(x);\n" for i in range(count))
    entry = f"@fragment fn main(@location(0) p: f32) -> @location(0) vec4f {{\n  var x = p;\n{calls}  return vec4f(x);\n}}\n"
    return ["compile", write(folder / "a.wgsl", "".join(functions) + entry), "--to", "glsl", "-o", folder / "out"]


def png(width: int, height: int, rows: bytes) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def show_png(folder: Path, content: bytes) -> Arguments:
    return ["count", write(folder / "a.glsl", SHOWS_TEXTURE), f"--texture=iChannel0={write(folder / 'a.png', content)}", *TINY]


def texels(folder: Path, count: int) -> Arguments:
    side = math.isqrt(count)
    noise = random.Random(1)
    return show_png(folder, png(side, side, b"".join(b"\0" + noise.randbytes(4 * side) for _ in range(side))))


def grid(triangles: int) -> tuple["array[float]", "array[int]"]:
    """The positions and indices of a square of about so many triangles."""
    cells = max(1, round(math.sqrt(triangles / 2)))
    row = cells + 1
    positions, indices = array("f"), array("I")
    for y in range(row):
        for x in range(row):
            positions.extend((x / cells, y / cells, 0))
            if x < cells and y < cells:
                at = y * row + x
                indices.extend((at, at + 1, at + row, at + 1, at + row + 1, at + row))
    return positions, indices


def glb_triangles(folder: Path, count: int) -> Arguments:
    positions, indices = grid(count)
    split, data = 4 * len(positions), positions.tobytes() + indices.tobytes()
    text = json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(positions) // 3, "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": len(indices)},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": split}, {"buffer": 0, "byteOffset": split, "byteLength": len(data) - split}],
        "buffers": [{"byteLength": len(data)}],
    }).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return ["count", write(folder / "a.glb", struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks), *TINY]


def obj_triangles(folder: Path, count: int) -> Arguments:
    positions, indices = grid(count)
    vertices = (f"v {x:.6f} {y:.6f} {z}\n" for x, y, z in zip(*[iter(positions)] * 3))
    faces = (f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in zip(*[iter(indices)] * 3))
    return ["count", write(folder / "a.obj", "".join(vertices) + "".join(faces)), *TINY]


def pixels(_: Path, count: int) -> Arguments:
    side = math.isqrt(count)
    return ["count", ROOT / "examples/fill.glsl", "--size", f"{side}x{side}"]


def scene_passes(folder: Path, count: int) -> Arguments:
    write(folder / "a.glsl", SHOWS_TEXTURE)
    first = '[[pass]]\nname = "p0"\nshader = "a.glsl"\n'
    others = (f'[[pass]]\nname = "p{i}"\nshader = "a.glsl"\nbind.iChannel0 = "p{i - 1}"\n' for i in range(1, count))
    return ["count", write(folder / "scene.toml", "version = 1\n" + first + "".join(others)), *TINY]


def capture_steps(folder: Path, count: int) -> Arguments:
    with zipfile.ZipFile(ROOT / "tests/capture/version1.matiz") as small, zipfile.ZipFile(folder / "a.matiz", "w") as large:
        manifest = json.loads(small.read("capture.json"))
        manifest["steps"] *= math.ceil(count / len(manifest["steps"]))
        for name in small.namelist():
            large.writestr(name, json.dumps(manifest) if name == "capture.json" else small.read(name))
    return ["count", folder / "a.matiz"]
