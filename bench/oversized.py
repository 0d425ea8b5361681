"""Inputs past each limit of docs/limits.md."""

import json
import struct
import zipfile
from pathlib import Path

from inputs import TINY, Arguments, compile_glsl, png, show_png, write


def source_size(folder: Path) -> Arguments:
    return compile_glsl(folder, "// padding\n" * 10_000_000, "")


def nesting(folder: Path) -> Arguments:
    return compile_glsl(folder, "", f"x = {'(' * 100_000}x{')' * 100_000};")


def macro_expansion(folder: Path) -> Arguments:
    return compile_glsl(folder, "#define M0 x += 1.0;\n" + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(60)), "M60")


def include_expansion(folder: Path) -> Arguments:
    write(folder / "part0.glsl", "x += 1.0;\n")
    for i in range(50):
        write(folder / f"part{i + 1}.glsl", f'#include "part{i}.glsl"\n' * 2)
    return compile_glsl(folder, "", '#include "part50.glsl"')


def array_size(folder: Path) -> Arguments:
    return compile_glsl(folder, "float table[2000000000];", "")


def texture_size(folder: Path) -> Arguments:
    return show_png(folder, png(30_000, 30_000, b""))


def triangles(folder: Path) -> Arguments:
    """A tree of nodes that draws one small mesh very often."""
    count, nodes = 300_000, 50_000
    write(folder / "a.bin", b"".join(struct.pack("<3f", i % 3, i % 2, i) for i in range(count)))
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(nodes))}],
        "nodes": [{"mesh": 0}] * nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count}],
        "bufferViews": [{"buffer": 0, "byteLength": 12 * count}],
        "buffers": [{"uri": "a.bin", "byteLength": 12 * count}],
    }
    return ["count", write(folder / "a.gltf", json.dumps(model)), *TINY]


def archive_content(folder: Path) -> Arguments:
    with zipfile.ZipFile(folder / "a.matiz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("capture.json", "w") as manifest:
            for _ in range(500):
                manifest.write(b" " * (1 << 20))
    return ["count", folder / "a.matiz"]


# With what the refusal must say.
NAMED_LIMITS = {
    source_size: "64 MiB",
    nesting: "nested more than",
    macro_expansion: "tokens",
    include_expansion: "tokens",
    array_size: "numbers",
    texture_size: "16384",
    triangles: "4,000,000,000",
    archive_content: "32 M",
}
