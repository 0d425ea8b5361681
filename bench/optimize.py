#!/usr/bin/env python3
"""Measures `matiz optimize` on the best device: what do real shaders gain, and does it last?

    bench/optimize.py [--matiz PROGRAM] [--backend B] [--jobs N] [--save FILE] [--keep DIR]
                      [--only TEXT] [known] [walkthrough] [corpus] [lossy] [spirv-opt]

It needs NumPy and Pillow, and the last three parts read $MATIZ_CORPUS. Each output is timed and drawn
again by fresh runs, at a time that the proof did not use; those runs take turns on the device,
whatever --jobs is. Exits with 1 if a target is missed on a real GPU.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from measure import MATIZ, ROOT

SIZE, OTHER_TIME = "1280x720", "23.6"
CORPUS_GAIN, WORST_RATIO, MEDIAN_SECONDS, SAME_SHARE = 1.10, 0.98, 15, 0.999
# The least gain of each pass in bench/passes, or None for one that must be left alone.
KNOWN_GAINS = {"uniform-loop.glsl": 5, "coherent-select.glsl": 1.7, "coherent-if.glsl": None, "lighting.frag": None}

PRELUDE = """#version 310 es
precision highp float;
precision highp int;
layout(location = 0) uniform vec3 iResolution;
layout(location = 1) uniform float iTime;
layout(location = 2) uniform float iTimeDelta;
layout(location = 3) uniform int iFrame;
layout(location = 4) uniform vec4 iMouse;
layout(location = 5) uniform vec4 iDate;
layout(location = 6) uniform float iChannelTime[4];
layout(location = 10) uniform vec3 iChannelResolution[4];
layout(location = 0) out vec4 outColor;
""" + "".join(f"layout(binding = {i}) uniform sampler2D iChannel{i};\n" for i in range(4))
EPILOGUE = "\nvoid main() { vec4 c = vec4(0); mainImage(c, gl_FragCoord.xy); outColor = vec4(c.rgb, 1); }\n"

Row = dict[str, Any]


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.is_software = False

    def matiz(self, *arguments: object) -> list[Row]:
        command = [self.options.matiz, *map(str, arguments), "--json", "--backend", self.options.backend]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        results = [json.loads(line) for line in done.stdout.splitlines()] or [{"error": done.stderr}]
        self.is_software |= any(result.get("device", {}).get("software") for result in results)
        return results

    def each(self, work: Any, items: list[Any]) -> list[Any]:
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return list(pool.map(work, items))

    def optimize(self, shader: Path, part: str, size: str) -> Row:
        out = self.folder / part / shader.stem
        start = time.monotonic()
        flags = ["--lossy"] if part == "lossy" else []
        result = self.matiz("optimize", shader, "--size", size, "-o", out, *flags)[0]
        row = {"name": shader.stem, "input": str(shader), "seconds": time.monotonic() - start, "result": result}
        if any(rewrite["accepted"] for rewrite in result.get("rewrites", [])):
            row["output"] = [path for path in result["files"] if not path.endswith((".diff", ".toml"))]
        return row

    def through_spirv_opt(self, shader: Path) -> Row:
        out = self.folder / "spirv-opt" / shader.stem
        source, spirv, result = out / "in.frag", out / "in.spv", out / f"{shader.stem}.frag"
        row: Row = {"name": shader.stem, "input": str(shader)}
        if result.exists():
            return row | {"output": [str(result)]}
        out.mkdir(parents=True, exist_ok=True)
        source.write_text(PRELUDE + shader.read_text(errors="replace") + EPILOGUE)
        for step in (
            ["glslangValidator", "-G", source, "-o", spirv],
            ["spirv-opt", "-O", spirv, "-o", spirv],
            ["spirv-cross", spirv, "--es", "--version", "300", "--output", result],
        ):
            if subprocess.run(list(map(str, step)), capture_output=True, check=False).returncode != 0:
                return row | {"result": {"error": f"{step[0]} failed"}}
        result.write_text(re.sub(r"precision mediump float", "precision highp float", result.read_text()))
        return row | {"output": [str(result)]}

    def remeasure(self, rows: list[Row], part: str, size: str) -> None:
        """Puts each input beside its output in one folder, so that one fresh run times them in turn."""
        changed = [row for row in rows if "output" in row]
        if not changed:
            return
        pairs, images = self.folder / f"{part}-pairs", self.folder / f"{part}-images"
        pairs.mkdir()
        for row in changed:
            shutil.copy(row["input"], pairs / f"{row['name']}-a{Path(row['input']).suffix}")
            for path in row["output"]:
                shutil.copy(path, pairs / f"{row['name']}-b{Path(path).suffix}")
        results = self.matiz("profile", pairs, "--size", size)
        ms = {Path(r["input"]).stem: r["passes"][0]["time_ms"] for r in results if "passes" in r}
        self.matiz("render", pairs, "--size", size, "--time", OTHER_TIME, "-o", images)
        for row in changed:
            before, after = (f"{row['name']}-{side}" for side in "ab")
            if before not in ms or after not in ms:
                row["result"] = {"error": "its output does not run"}
                continue
            row |= {"before_ms": ms[before], "after_ms": ms[after], "gain": ms[before] / ms[after]}
            row["same_share"] = matching_share(images / f"{before}.png", images / f"{after}.png")

    def measure(self, shaders: list[Path], part: str, size: str = SIZE) -> list[Row]:
        if part == "spirv-opt":
            rows = self.each(self.through_spirv_opt, shaders)
        else:
            rows = self.each(lambda shader: self.optimize(shader, part, size), shaders)
        self.remeasure(rows, part, size)
        for row in rows:
            result = row.get("result", {})
            print(
                f"  {row['name']:30}{row.get('before_ms', 0):8.3f} ms{row.get('gain', 1):6.2f} remeasured{result.get('speedup', 1):7.2f} claimed"
                f"{100 * row.get('same_share', 1):8.2f}% same{row.get('seconds', 0):6.1f} s  {result.get('error') if isinstance(result.get('error'), str) else ''}"
            )
        return rows


def matching_share(first: Path, second: Path) -> float:
    """Of pixels within 2/255 in every channel."""
    if first.read_bytes() == second.read_bytes():
        return 1
    import numpy
    from PIL import Image

    a, b = (numpy.asarray(Image.open(path), dtype=int) for path in (first, second))
    return float((abs(a - b).max(axis=2) <= 2).mean())


def summarise(part: str, rows: list[Row]) -> bool:
    gains = [row.get("gain", 1) for row in rows]
    mean = statistics.geometric_mean(gains)
    changed = sum(row.get("same_share", 1) < SAME_SHARE for row in rows)
    failed = sum(isinstance(row.get("result", {}).get("error"), str) for row in rows)
    seconds = statistics.median(row.get("seconds", 0) for row in rows)
    print(
        f"{part}: {mean:.3f} times in geometric mean over {len(rows)}, from {min(gains):.2f} to {max(gains):.2f}, "
        f"median {statistics.median(gains):.2f}; {sum(gain > 1.02 for gain in gains)} over 2% faster and "
        f"{sum(gain < WORST_RATIO for gain in gains)} over 2% slower; "
        f"{changed} changed their image, {failed} failed; {seconds:.1f} s each in the median, "
        f"and {max(row.get('seconds', 0) for row in rows):.1f} s at most"
    )
    if part == "corpus" and len(gains) > 1:
        print(f"  {statistics.geometric_mean(sorted(gains)[:-1]):.3f} times without the best")
    if part == "known":
        pairs = zip(rows, KNOWN_GAINS.values())
        return not changed and not failed and all(row.get("gain", 1) >= least if least else "output" not in row for row, least in pairs)
    is_met = mean >= CORPUS_GAIN and min(gains) >= WORST_RATIO and seconds <= MEDIAN_SECONDS
    return part != "corpus" or (is_met and not changed and not failed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["known", "walkthrough", "corpus", "lossy", "spirv-opt"])
    parser.add_argument("--matiz", default=MATIZ)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--jobs", type=int, default=1, help="shaders to optimise at once")
    parser.add_argument("--only", default="", help="shaders whose names have this text")
    parser.add_argument("--save", type=Path, help="each shader's results, as JSON")
    parser.add_argument("--keep", type=Path, help="a folder for the rewritten shaders; spirv-opt's are reused")
    options = parser.parse_args()

    saved: dict[str, list[Row]] = {}
    is_met = True
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(options, options.keep or Path(temporary))
        for part in options.parts:
            if part == "known":
                saved[part] = bench.measure([ROOT / "bench/passes" / name for name in KNOWN_GAINS], part, "2560x1408")
            elif part == "walkthrough":
                saved[part] = bench.measure([ROOT / "examples/planet.glsl"], part, "1920x1080")
            else:
                corpus = Path(os.environ["MATIZ_CORPUS"]) / "shadertoy"
                shaders = [path for path in sorted(corpus.glob("*.glsl")) if options.only in path.name]
                saved[part] = bench.measure(shaders, part)
            is_met &= summarise(part, saved[part])
            if options.save:
                options.save.write_text(json.dumps(saved, indent=1))
    return 0 if is_met or bench.is_software else 1


if __name__ == "__main__":
    sys.exit(main())
