"""Runs a program once, and measures it from outside."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MATIZ = str(ROOT / "build/bin/matiz")


@dataclass
class Run:
    code: int
    seconds: float
    cpu_seconds: float
    megabytes: float  # The peak of its largest process, and never less than this script's own.
    output: str
    errors: str

    @property
    def result(self) -> dict[str, Any]:
        return json.loads(self.output)


def attempt(command: Sequence[object], variables: Mapping[str, str] | None = None, most_bytes: int | None = None) -> Run:
    def cap() -> None:
        if most_bytes:
            resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors,
                                 env={**os.environ, **(variables or {})}, preexec_fn=cap if most_bytes else None)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Run(child.returncode, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, output.read(), errors.read())


def run(command: Sequence[object], variables: Mapping[str, str] | None = None) -> Run:
    """Ends the benchmark if the program fails."""
    done = attempt(command, variables)
    if done.code != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.errors or done.output}")
    return done
