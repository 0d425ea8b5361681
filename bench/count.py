#!/usr/bin/env python3
"""Measures a whole `matiz count`, from start to exit, beside a warm frame of llvmpipe.

    bench/count.py [--matiz PROGRAM] [--runs N] [speed] [cores] [memory]

It reads $MATIZ_CORPUS, runs everything on the same two cores, and exits with 1 if a target is missed.
"""

import argparse
import os
import statistics
import sys
from functools import cached_property
from pathlib import Path

import measure
from measure import MATIZ, ROOT, Run

SCENE = ["--size=1920x1080", "--time=3.1"]
LEAST_FRAME_MS = 50
MOST_RATIO, LEAST_SPEEDUP, MOST_MEGABYTES = 2, 1.7, 1500


class Bench:
    def __init__(self, program: str, runs: int) -> None:
        self.program = program
        self.runs = runs
        self.two_cores = sorted(os.sched_getaffinity(0))[:2]
        self.shaders = sorted(Path(os.environ["MATIZ_CORPUS"], "shadertoy").glob("*.glsl"))

    def run(self, arguments: list[str], cores: int = 2) -> Run:
        os.sched_setaffinity(0, self.two_cores[:cores])
        return measure.run([self.program, *arguments, "--json"], {"LP_NUM_THREADS": str(cores)})

    def count_ms(self, shader: Path, cores: int = 2) -> float:
        return 1000 * statistics.median(self.run(["count", str(shader), *SCENE], cores).seconds for _ in range(self.runs))

    @cached_property
    def frame_ms(self) -> dict[Path, float]:
        """llvmpipe's, for the shaders that take it long enough."""
        peer = ["--backend=gles", "--device=llvmpipe"]
        results = {shader: self.run(["profile", str(shader), *SCENE, *peer]).result for shader in self.shaders}
        times = {shader: result["passes"][0]["time_ms"] for shader, result in results.items()}
        return {shader: ms for shader, ms in times.items() if ms > LEAST_FRAME_MS}

    def speed(self) -> bool:
        ratios = []
        for shader, frame_ms in self.frame_ms.items():
            ratios.append(self.count_ms(shader) / frame_ms)
            print(f"{shader.stem:28} llvmpipe {frame_ms:7.0f} ms, count {ratios[-1]:.2f} times that", flush=True)
        mean = statistics.geometric_mean(ratios)
        print(f"{len(ratios)} shaders: {mean:.2f} times llvmpipe, from {min(ratios):.2f} to {max(ratios):.2f}"
              f" (target: {MOST_RATIO})")
        return mean <= MOST_RATIO

    def cores(self) -> bool:
        gains = [self.count_ms(shader, 1) / self.count_ms(shader, 2) for shader in self.frame_ms]
        mean = statistics.geometric_mean(gains)
        print(f"{len(gains)} shaders: two cores give {mean:.2f} times one, from {min(gains):.2f} to {max(gains):.2f}"
              f" (target: {LEAST_SPEEDUP})")
        return mean >= LEAST_SPEEDUP

    def memory(self) -> bool:
        shader = str(ROOT / "examples/arithmetic.glsl")
        run = self.run(["count", shader, "--size=3840x2160", "--samples=4", "--format=rgba16float", "--depth=less"])
        print(f"3840x2160 at 4 samples, rgba16float and depth: {run.megabytes:.0f} MB (target: {MOST_MEGABYTES})")
        return run.megabytes < MOST_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["speed", "cores", "memory"])
    parser.add_argument("--matiz", default=MATIZ)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    bench = Bench(options.matiz, options.runs)
    parts = {"speed": bench.speed, "cores": bench.cores, "memory": bench.memory}
    met = [parts[part]() for part in options.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
