"""Runs a command in a process of its own, whose CPU time and peak memory are then known."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from typing import Any

ADDRESS_SPACE = 8 << 30


@dataclass
class Run:
    output: bytes
    status: int
    seconds: float
    wall_seconds: float
    mebibytes: float

    def records(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


def run(*command: object, most_seconds: int = 1 << 30) -> Run:
    """A command that passes `most_seconds` of CPU time is ended, and has a negative status."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (most_seconds, most_seconds))
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    words, started = [str(word) for word in command], time.monotonic()
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(words, stdout=output, stderr=subprocess.DEVNULL, preexec_fn=limit) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds, wall_seconds = usage.ru_utime + usage.ru_stime, time.monotonic() - started
        output.seek(0)
        status = os.waitstatus_to_exitcode(status)
        return Run(output.read(), status, seconds, wall_seconds, usage.ru_maxrss / 1024)
