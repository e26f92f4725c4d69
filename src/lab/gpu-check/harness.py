"""The protocol of `research gpus check`, whose methods do their work as they are imported."""

from typing import Any


def run(job: dict[str, Any], method: Any) -> dict[str, Any]:
    cost = {"fitSeconds": 0, "predictSeconds": 0, "memoryMb": method.peak_memory_mb()}
    return {"scores": {}, "items": 0, "trainRows": 0, "predictions": "", "cost": cost}
