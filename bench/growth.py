#!/usr/bin/env python3
"""Does cost grow no faster than the job, and is a job past a limit refused at once?

    bench/growth.py [--matiz PROGRAM] [--runs N] [--only TEXT] [growth] [instructions] [refusals]

Timed runs have 4 GB of address space. It needs no GPU. Exits with 1 if a target is missed.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import inputs
import measure
import oversized
from measure import MATIZ, Run

MOST_BYTES = 4 << 30
# For ten times the job. Caches make linear work cost a little over 10; quadratic work costs 100.
MOST_GROWTH = 15
MOST_REFUSAL_SECONDS = 5
BAD_INPUT = 2
# A difference below this is noise.
LEAST_SECONDS = 0.01

# The size of a large real input.
USUAL_SIZES = {
    inputs.glsl_functions: 2_000,
    inputs.glsl_statements: 5_000,
    inputs.glsl_macros: 2_000,
    inputs.glsl_includes: 500,
    inputs.glsl_table: 10_000,
    inputs.wgsl_functions: 2_000,
    inputs.counted_branches: 2_000,
    inputs.checked_functions: 2_000,
    inputs.checked_loops: 500,
    inputs.texels: 2048 * 2048,
    inputs.pixels: 1920 * 1080,
    inputs.glb_triangles: 500_000,
    inputs.obj_triangles: 200_000,
    inputs.scene_passes: 30,
    inputs.capture_steps: 300,
}
# Valgrind counts instructions, which neither caches nor a busy machine change.
COUNTER = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]


@contextmanager
def written(make: Callable[..., inputs.Arguments], *size: int) -> Iterator[inputs.Arguments]:
    with tempfile.TemporaryDirectory() as folder:
        # In another process, since a child's peak of memory starts at its parent's.
        with ProcessPoolExecutor(1) as maker:
            arguments = maker.submit(make, Path(folder), *size).result()
        yield arguments


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def run(self, make: Callable[..., inputs.Arguments], *size: int) -> Run:
        with written(make, *size) as arguments:
            runs = [measure.attempt([self.options.matiz, *arguments], most_bytes=MOST_BYTES) for _ in range(self.options.runs)]
        return min(runs, key=lambda run: (run.code == 0, run.cpu_seconds))

    def grows_evenly(self, make: Callable[[Path, int], inputs.Arguments]) -> bool:
        size = USUAL_SIZES[make]
        least, usual, large = runs = [self.run(make, count) for count in (1, size, 10 * size)]
        if failed := next((run for run in runs if run.code != 0), None):
            print(f"{make.__name__:18} failed: {failed.errors.strip()[:200]}")
            return False
        time = (large.cpu_seconds - least.cpu_seconds) / max(usual.cpu_seconds - least.cpu_seconds, LEAST_SECONDS)
        memory = large.megabytes / usual.megabytes
        print(f"{make.__name__:18}{size:10,}: {usual.cpu_seconds:5.2f} s, {usual.megabytes:4.0f} MB; ten times that: "
              f"{large.cpu_seconds:5.2f} s, {large.megabytes:4.0f} MB; {time:4.1f} times the time less start-up, {memory:4.1f} times the memory", flush=True)
        return max(time, memory) <= MOST_GROWTH

    def instructions(self, make: Callable[[Path, int], inputs.Arguments], size: int) -> int:
        with written(make, size) as arguments:
            log = measure.run([*COUNTER, self.options.matiz, *arguments]).errors
        # One figure for each process.
        return sum(int(count.replace(",", "")) for count in re.findall(r"I +refs: +([\d,]+)", log))

    def works_evenly(self, make: Callable[[Path, int], inputs.Arguments]) -> bool:
        size = USUAL_SIZES[make]
        least, usual, large = (self.instructions(make, count) for count in (1, size, 10 * size))
        growth = (large - least) / (usual - least)
        print(f"{make.__name__:18} {growth:4.1f} times the instructions less start-up", flush=True)
        return growth <= MOST_GROWTH

    def is_refused(self, make: Callable[[Path], inputs.Arguments]) -> bool:
        run = self.run(make)
        message = run.errors.partition("error: ")[2].partition("\n")[0]
        print(f"{make.__name__:18} exit code {run.code}, {run.cpu_seconds:5.2f} s, {run.megabytes:4.0f} MB: {message}", flush=True)
        return run.code == BAD_INPUT and oversized.NAMED_LIMITS[make] in message and run.cpu_seconds <= MOST_REFUSAL_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["growth", "instructions", "refusals"])
    parser.add_argument("--matiz", default=MATIZ)
    parser.add_argument("--runs", type=int, default=3, help="of which the quickest counts")
    parser.add_argument("--only", default="", help="inputs whose names have this text")
    options = parser.parse_args()

    bench = Bench(options)
    parts = {
        "growth": (bench.grows_evenly, USUAL_SIZES),
        "instructions": (bench.works_evenly, USUAL_SIZES),
        "refusals": (bench.is_refused, oversized.NAMED_LIMITS),
    }
    met = [judge(make) for judge, makers in map(parts.__getitem__, options.parts) for make in makers if options.only in make.__name__]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
