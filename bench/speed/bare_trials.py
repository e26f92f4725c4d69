"""Runs trials with no sandbox, fork or copy: a job on each line of input, and its outcome on each line of output.

The protocol's folders must be on the path. It imports no more than the protocol and the methods do.
"""

import json
import sys
import time
from functools import cache
from types import ModuleType
from typing import Any, NoReturn

import harness
from verbs import Verbs


@cache
def load(source: str) -> ModuleType:
    module = sys.modules["method"] = ModuleType("method")
    exec(compile(source, "method.py", "exec"), module.__dict__)
    return module


class InProcess:
    def __init__(self, source: str) -> None:
        self._verbs = Verbs(load(source), self.reject)

    def call(self, verb: str, _max_numbers: int = 0, **arguments: Any) -> tuple[dict[str, Any], float]:
        started = time.perf_counter()
        reply = getattr(self._verbs, verb)(**arguments)
        return reply, time.perf_counter() - started

    def reject(self, message: str) -> NoReturn:
        raise SystemExit(message)

    def peak_memory_mb(self) -> float:
        return 0.0


for line in sys.stdin:
    job = json.loads(line)
    print(json.dumps({"status": "ok", **harness.run(job, InProcess(job["source"]))}))
