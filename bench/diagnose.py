#!/usr/bin/env python3
"""Measures `matiz diagnose` on the best device: are its verdicts true, and how long does it take?

    bench/diagnose.py [--matiz PROGRAM] [--backend B] [--runs N] [--save FILE]
                      [causes] [examples] [gles] [corpus] [frame] [calibration]

`corpus` reads $MATIZ_CORPUS. Exits with 1 if a target is missed on a real GPU.
"""

import argparse
import json
import os
import statistics
import sys
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import measure
from measure import MATIZ, ROOT

SIZE = "2560x1408"
MEDIAN_SECONDS, WORST_SECONDS, MOST_MEGABYTES = 2, 10, 1000
# A pass of a twentieth of a millisecond repeats no closer than this.
SAME = 0.02


def textures(count: int, source: str = f"noise:{SIZE}:rgba32float,nearest") -> list[str]:
    return ["--size", SIZE] + [f"--texture=iChannel{i}={source}" for i in range(count)]


KNOWN_CAUSES = [
    ("bench/passes/sines.glsl", textures(3), "arithmetic"),
    ("bench/passes/scattered.glsl", textures(1), "locality"),
    ("bench/passes/aligned.glsl", textures(3), "texture-rate"),
    ("bench/passes/varying.frag", textures(0), "fill"),
    ("bench/passes/heightmap.glsl", textures(1, "smooth:512x512:rgba8unorm"), "arithmetic"),
    ("bench/passes/sum.wgsl", textures(3), "bandwidth"),
    ("bench/passes/sines.wgsl", textures(3), "arithmetic"),
    ("bench/passes/grid.vert", [str(ROOT / "bench/passes/varying.frag"), f"--draw={6 * 2560 * 1408}", *textures(0)], "geometry"),
]
EXAMPLES = [
    ("examples/arithmetic.glsl", [], "arithmetic"),
    ("examples/locality.glsl", ["--texture=iChannel0=noise:4096x4096:rgba32float,nearest"], "locality"),
    ("examples/texture-rate.glsl", ["--texture=iChannel0=noise:256x256:rgba8unorm,linear,repeat"], "texture-rate"),
    ("examples/fill.glsl", [], "fill"),
    ("examples/planet.glsl", [], "arithmetic"),
]


@dataclass
class Run:
    input: str
    seconds: float
    megabytes: float
    result: dict[str, Any]

    @property
    def answer(self) -> dict[str, Any]:
        return self.result["passes"][0]

    def ratio(self, experiment: str) -> float | None:
        return self.answer["experiments"].get(experiment, {}).get("ratio")


class Bench:
    def __init__(self, program: str, backend: str) -> None:
        self.program = program
        self.options = ["--backend", backend]
        self.runs: list[Run] = []

    def diagnose(self, shader: Path, options: list[str]) -> Run:
        done = measure.run([self.program, "diagnose", shader, *self.options, *options, "--json"])
        self.runs.append(Run(shader.name, done.seconds, done.megabytes, done.result))
        return self.runs[-1]

    def causes(self, passes: list[tuple[str, list[str], str]], count: int) -> bool:
        met = True
        for path, options, cause in passes:
            if path.endswith(".wgsl") and "gles" in self.options:
                continue
            runs = [self.diagnose(ROOT / path, options) for _ in range(count)]
            right = sum(run.answer["cause"] == cause for run in runs)
            drift = max(abs((run.ratio("control") or 0) - 1) for run in runs)
            last = runs[-1]
            ratios = [f"{key} {value:.2f}" for key in last.answer["experiments"] if (value := last.ratio(key))]
            print(f"{path}: {cause} in {right} of {count}, {last.answer['time_ms']:.3f} ms, "
                  f"against itself within {drift:.2%}\n  {', '.join(ratios)}", flush=True)
            met = met and right == count and drift < SAME
        return met

    def gles(self) -> bool:
        """A cause can depend on the API, so this one has no target."""
        path, options, _ = EXAMPLES[1]
        run = Bench(self.program, "gles").diagnose(ROOT / path, options)
        print(f"{path} through GLES: {run.answer['cause']}, {run.answer['time_ms']:.3f} ms")
        return True

    def corpus(self) -> bool:
        shaders = sorted(Path(os.environ["MATIZ_CORPUS"], "shadertoy").glob("*.glsl"))
        runs = [self.diagnose(shader, ["--size", "1920x1080"]) for shader in shaders]
        median = statistics.median(run.seconds for run in runs)
        slowest = max(runs, key=lambda run: run.seconds)
        megabytes = max(run.megabytes for run in runs)
        verdicts = Counter(f"{run.answer['verdict']}/{run.answer['cause']}" for run in runs)
        drift = max(abs((run.ratio("control") or 0) - 1) for run in runs)
        print(f"{len(runs)} shaders: {median:.2f} s in the median, {slowest.seconds:.2f} s at worst "
              f"({slowest.input}), {megabytes:.0f} MB at most, each against itself within {drift:.2%}\n"
              f"  {dict(verdicts.most_common())}")
        return median <= MEDIAN_SECONDS and slowest.seconds <= WORST_SECONDS and megabytes < MOST_MEGABYTES

    def frame(self) -> bool:
        run = self.diagnose(ROOT / "examples/deferred/scene.toml", ["--size", "1920x1080"])
        print(f"examples/deferred: {run.seconds:.2f} s, {run.megabytes:.0f} MB")
        for each in run.result["passes"]:
            print(f"  {each['name']}: {each['time_ms']:.3f} ms, {each['verdict']}/{each['cause']}, "
                  f"half_resolution {each['experiments']['half_resolution']['ratio']:.2f}")
        return run.seconds <= WORST_SECONDS

    def calibration(self) -> bool:
        done = measure.run([self.program, "devices", "--calibrate", "--json", *self.options])
        for work, rate in done.result["devices"][0]["calibration"].items():
            if rate:
                print(f"{work}: {rate['flops_per_second'] / 1e12:.2f} TFLOP/s, {rate['bytes_per_second'] / 1e12:.3f} TB/s")
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["causes", "examples", "gles", "corpus", "frame", "calibration"])
    parser.add_argument("--matiz", default=MATIZ)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--save", type=Path, help="write every result here as JSON")
    args = parser.parse_args()

    bench = Bench(args.matiz, args.backend)
    parts = {
        "causes": lambda: bench.causes(KNOWN_CAUSES, args.runs),
        "examples": lambda: bench.causes(EXAMPLES, 1),
        "gles": bench.gles,
        "corpus": bench.corpus,
        "frame": bench.frame,
        "calibration": bench.calibration,
    }
    met = [parts[name]() for name in args.parts]
    if args.save:
        args.save.write_text(json.dumps([asdict(run) for run in bench.runs]))
    device = measure.run([args.matiz, "devices", "--json", *bench.options]).result["devices"][0]
    print(f"on {device['name']} through {device['backend']}")
    return 0 if all(met) or device["software"] else 1


if __name__ == "__main__":
    sys.exit(main())
