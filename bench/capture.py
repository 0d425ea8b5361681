#!/usr/bin/env python3
"""Measures `matiz diagnose` on a three.js frame of 15 passes at 1920x1080, with one heavy TSL material.

    bench/capture.py [--matiz PROGRAM] [--backend B] [--runs N] [FILE.matiz]

A FILE that does not exist yet is recorded first, from tests/capture/pages/three.html?bloom. Only that needs Chromium
and the npm packages. Exits with 1 if a target is missed on a real GPU.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import measure
from measure import MATIZ, ROOT

HEAVY_MATERIAL = "heavyMarble"
FEWEST_PASSES, MOST_SECONDS, MOST_MEGABYTES = 15, 20, 2000


def record(program: str, file: Path) -> None:
    command = ["node", "tests/capture/serve.mjs"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        url = f"http://127.0.0.1:{server.stdout.readline().strip()}/three.html?bloom"
        subprocess.check_call([program, "capture", url, "-o", str(file), "--frame", "3", "--timeout", "600"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=ROOT / "build/heavy.matiz")
    parser.add_argument("--matiz", default=MATIZ)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    if not args.file.exists():
        record(args.matiz, args.file)

    met = True
    for _ in range(args.runs):
        done = measure.run([args.matiz, "diagnose", args.file, "--backend", args.backend, "--json"])
        result, seconds, megabytes = done.result, done.seconds, done.megabytes
        passes = result["passes"]
        material = (passes[0]["materials"] or [{"name": "no material", "share": 0}])[0]
        print(f"{len(passes)} passes in {seconds:.1f} s and {megabytes:.0f} MB; first is {passes[0]['name']}, "
              f"and {material['share']:.0%} of it goes with {material['name']}", flush=True)
        is_quick = len(passes) >= FEWEST_PASSES and seconds <= MOST_SECONDS and megabytes < MOST_MEGABYTES
        met = met and is_quick and HEAVY_MATERIAL in material["name"]
    for each in passes:
        print(f"  {each['name']}: {each['time_ms']:.3f} ms, {each['verdict']}/{each['cause']}")
    device = result["device"]
    print(f"on {device['name']} through {device['backend']}")
    return 0 if met or device["software"] else 1


if __name__ == "__main__":
    sys.exit(main())
