"""The trusted side of a slot: `driver.py CONFIGURATION` answers requests, one JSON line each, until its input closes.

It knows no protocol. A protocol's folders hold two files for it:

- `harness.py` runs here, with `split(setting)` and `run(job, method)`. It reaches the method only through
  `method.call`, `method.reject` and `method.peak_memory_mb`. `job["device"]` is "cpu" or "cuda".
  It may have `split_items(setting)` too, which hands both sides of the split to `near_copies`.
- `verbs.py` runs beside the method, in the sandbox. Its `Verbs(method, reject)` answers those calls.
"""

import contextlib
import gc
import importlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import libc
import near_copies
import scratch
from checkpoints import Desk
from fork_server import ForkServer, ParentDiedError
from method_process import Limits, MethodEndedError, MethodError, MethodProcess

Json = dict[str, Any]
Work = Callable[[MethodProcess], Json]
MAX_MESSAGE = 3000


class Driver:
    def __init__(self, configuration: Json) -> None:
        self._server = ForkServer(configuration["parent"])
        desk = configuration["desk"]
        self._limits = Limits(configuration["seconds"], configuration["memoryMb"], configuration["scratch"], desk)
        self._desk = Desk(desk) if desk else None
        self._device: str = configuration["device"]
        self._overlay: str | None = configuration["overlay"]
        self._host_paths = sorted(configuration["hostPaths"], key=len, reverse=True)
        self._own_path = list(sys.path)
        self._folders: list[str] = []

    def split(self, setting: Json) -> Json:
        self._use_protocol(setting["protocol"]["folders"])
        split = dict(self._harness.split(setting))
        if setting.get("overlap") and not split["unfit"] and hasattr(self._harness, "split_items"):
            overlap = near_copies.share(self._harness.split_items(setting))
            return split if overlap is None else {**split, "overlap": overlap}
        return split

    def run(self, job: Json) -> Json:
        self._use_protocol(job["protocol"]["folders"])

        def work(method: MethodProcess) -> Json:
            method.call("load", source=job["source"], verbs=self._verbs)
            result = dict(self._harness.run({**job, "device": self._device}, method))
            if self._device != "cpu":
                # The method's own word, so it only guides which trials share a GPU, and is not recorded.
                with contextlib.suppress(MethodError, MethodEndedError):
                    megabytes = method.call("gpu_memory")[0].get("mb")
                    result["gpuMb"] = megabytes if isinstance(megabytes, int) else None
            return result

        saved = self._desk.lend(job["checkpoints"], job["identity"]) if self._desk and "checkpoints" in job else None
        return self._trial(work, job["seed"], job.get("proxy"), saved)

    def inspect(self, source: str) -> Json:
        def work(method: MethodProcess) -> Json:
            method.call("load", source=source, verbs=None)
            return {"space": method.call("space")[0].get("space")}

        return self._trial(work)

    def script(self, script: Json) -> Json:
        def work(method: MethodProcess) -> Json:
            method.call("script", files=script["files"], entry=script["entry"])
            return {}

        return self._trial(work)

    def close(self) -> None:
        self._server.stop()
        if self._desk:
            self._desk.close()
        scratch.empty(self._limits.scratch)
        os.rmdir(self._limits.scratch)

    def _use_protocol(self, folders: list[str]) -> None:
        """Protocols use the same module names, so the last one's modules are forgotten."""
        if folders == self._folders:
            return
        for name, module in list(sys.modules.items()):
            if os.path.dirname(getattr(module, "__file__", None) or "") in self._folders:
                del sys.modules[name]
        sys.path[:] = [*self._own_path, *folders]
        self._folders = folders
        self._harness = importlib.import_module("harness")
        self._verbs = next(path for folder in folders if (path := Path(folder, "verbs.py")).exists()).read_text()

    def _trial(self, work: Work, seed: int = 0, proxy: Json | None = None, saved: str | None = None) -> Json:
        entry = {
            "seed": seed,
            "memory_mb": self._limits.memory_mb,
            "gpu": self._device != "cpu",
            "overlay": self._overlay,
            "model": proxy["model"] if proxy else None,
            "checkpoints": saved,
        }
        for _attempt in range(2):
            try:
                answer = self._attempt(entry, proxy["socket"] if proxy else None, work)
            except ParentDiedError:
                self._server.stop()
                scratch.empty(self._limits.scratch)
                continue
            if self._desk:
                self._desk.discard()
            return answer
        raise SystemExit("The process that trials are forked from died, and did so again when it was restarted.")

    def _attempt(self, entry: Json, proxy: str | None, work: Work) -> Json:
        method = MethodProcess(self._server, self._limits, proxy)
        try:
            method.call("enter", **entry)
            outcome = {"status": "ok", **work(method)}
        except MethodError as error:
            method.end()
            outcome = {"status": "failed", "cause": error.cause, "message": self._scrub(str(error))[:MAX_MESSAGE]}
        except MethodEndedError:
            outcome = {"status": "failed", "cause": "crash", "message": f"The method's process {method.end()}."}
        else:
            method.end()
        return {"outcome": outcome, "log": self._scrub(method.log.text())}

    def _scrub(self, text: str) -> str:
        for folder in self._host_paths:
            text = text.replace(f"{folder}/", "").replace(folder, ".")
        return text.encode(errors="replace").decode()


def main() -> None:
    libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
    # What a protocol prints must not pass for an answer.
    answers, sys.stdout = sys.stdout, sys.stderr
    driver = Driver(json.loads(sys.argv[1]))
    try:
        for line in sys.stdin:
            verb, argument = json.loads(line)
            answers.write(json.dumps(getattr(driver, verb)(argument), allow_nan=False) + "\n")
    finally:
        driver.close()
        # Else Python spends a tenth of a second or more on collecting what the libraries made, only to exit.
        gc.freeze()


if __name__ == "__main__":
    main()
