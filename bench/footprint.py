#!/usr/bin/env python3
"""Measures the size of a report's page, and a diagnosis where there is no GPU.

    bench/footprint.py [--matiz PROGRAM]

Exits with 1 if a page is too large.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import measure
from measure import MATIZ, ROOT

MOST_MEGABYTES = {"examples/arithmetic.glsl": 2, "examples/deferred/scene.toml": 20}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--matiz", default=MATIZ)
    program = parser.parse_args().matiz

    is_met = True
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        for path, most in MOST_MEGABYTES.items():
            measure.run([program, "report", ROOT / path, "--size", "1920x1080", "--backend", "sim", "-o", page])
            megabytes = page.stat().st_size / 1e6
            print(f"the page of {path}: {megabytes:.2f} MB (target: {most})", flush=True)
            is_met &= megabytes < most
    done = measure.run([program, "diagnose", ROOT / "examples/arithmetic.glsl", "--device", "llvmpipe"])
    print(f"a diagnosis of examples/arithmetic.glsl on llvmpipe: {done.seconds:.1f} s")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
