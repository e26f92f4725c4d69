"""Runs in a trial's own process: loads the method, and answers the driver's calls.

The method can alter anything here, so the driver trusts none of it.
"""

import errno
import json
import linecache
import math
import os
import random
import resource
import runpy
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import frames
import numpy as np
import processes
import proxy_sockets
from checkpoints import MAX_BYTES as MAX_CHECKPOINT_BYTES

METHOD_FILE = "method.py"
MAX_FILE_BYTES = 64 * 2**20
MAX_OPEN_FILES = 64
MAX_OPEN_CONNECTIONS = 256
MAX_MESSAGE = 1000
OWN_VERBS = ("enter", "script", "load", "space", "gpu_memory")


class RejectedError(Exception):
    pass


def reject(message: str) -> NoReturn:
    raise RejectedError(message)


class Host:
    """`enter` comes first. Then comes `script`, or `load` and after it `space` or the protocol's verbs."""

    def __init__(self, broker: int | None) -> None:
        self.broker = broker

    def enter(
        self, seed: int, memory_mb: int, gpu: bool, overlay: str | None, model: str | None, checkpoints: str | None
    ) -> frames.Message:
        many = gpu or model is not None
        _limit(resource.RLIMIT_NOFILE, MAX_OPEN_CONNECTIONS if many else MAX_OPEN_FILES)
        _limit(resource.RLIMIT_FSIZE, MAX_CHECKPOINT_BYTES if checkpoints else MAX_FILE_BYTES)
        _limit(resource.RLIMIT_CORE, 0)
        # The driver watches resident memory. This only stops what would outrun it. CUDA reserves far more than it uses.
        if not gpu:
            reserved = processes.status(os.getpid())["VmData"] * 1024
            _limit(resource.RLIMIT_DATA, reserved + (2 * memory_mb + 1024) * 2**20)
        if overlay:
            # Last, so that it can hide nothing.
            sys.path.append(overlay)
        if checkpoints:
            os.environ["RESEARCH_CHECKPOINTS"] = checkpoints
        if self.broker is not None and model is not None:
            proxy_sockets.install(self.broker, model)
        _seed(seed, gpu)
        return {}

    def script(self, files: dict[str, str], entry: str) -> frames.Message:
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        sys.argv = [entry]
        sys.path.insert(0, os.path.abspath(os.path.dirname(entry)))
        try:
            runpy.run_path(entry, run_name="__main__")
        except SystemExit as ending:
            if ending.code:
                print(f"The script exited with: {ending.code}", file=sys.stderr)
                return {"failure": "error", "message": ""}
        except Exception as error:
            frame = error.__traceback__
            while frame and frame.tb_frame.f_code.co_filename != entry:
                frame = frame.tb_next
            traceback.print_exception(type(error), error, frame)
            return {"failure": "error", "message": ""}
        return {}

    def load(self, source: str, verbs: str | None) -> frames.Message:
        protocol = _module("verbs.py", verbs or "")
        self.method = _module(METHOD_FILE, source)
        if not callable(getattr(self.method, "build", None)):
            raise AttributeError("the method does not define a function named `build`")
        self.verbs = protocol.Verbs(self.method, reject) if verbs else None
        return {}

    def space(self) -> frames.Message:
        return {"space": json.loads(json.dumps(getattr(self.method, "SPACE", {}), allow_nan=False, default=_plain))}

    def gpu_memory(self) -> frames.Message:
        """The most that PyTorch has held on one GPU, if it has used any."""
        torch = sys.modules.get("torch")
        if not torch or not torch.cuda.is_initialized():
            return {}
        return {"mb": max(torch.cuda.max_memory_reserved(index) for index in range(torch.cuda.device_count())) >> 20}

    def answer(self, verb: str, **arguments: Any) -> bytes:
        try:
            return frames.encode(getattr(self if verb in OWN_VERBS else self.verbs, verb)(**arguments))
        except RejectedError as error:
            return frames.encode({"failure": "invalid-output", "message": str(error)[:MAX_MESSAGE]})
        except BaseException as error:
            traceback.print_exc()
            exhausted = isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
            return frames.encode({"failure": "memory" if exhausted else "error", "message": _describe(error)})


def serve(channel: int, broker: int | None) -> None:
    own = os.getpid()
    with open(channel, "rb", closefd=False) as incoming, open(channel, "wb", closefd=False) as outgoing:
        host = Host(broker)
        # The kernel tells the driver who sent this byte, as a pid that is valid outside the sandbox.
        answer = b"!"
        # A process that the method forked may return to here too.
        while os.getpid() == own:
            outgoing.write(answer)
            outgoing.flush()
            if not incoming.peek(1):
                return
            answer = host.answer(**frames.decode(lambda size: bytearray(incoming.read(size)), math.inf, math.inf))


def _seed(seed: int, gpu: bool) -> None:
    """Else every trial would start from the warm parent's random state."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed % 2**63)
        # On one CPU thread every kernel repeats. On a GPU some cannot, and those warn.
        if gpu:
            torch.use_deterministic_algorithms(True, warn_only=True)


def _limit(kind: int, wanted: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
    resource.setrlimit(kind, (limit, limit))


def _module(filename: str, source: str) -> ModuleType:
    module = ModuleType(filename.removesuffix(".py"))
    sys.modules[module.__name__] = module
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), module.__dict__)
    return module


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"SPACE may hold only numbers, text, booleans, None, lists and dicts, not {type(value).__name__}")


def _describe(error: BaseException) -> str:
    """The method's own last lines, the line that raised, and the error."""
    stack = traceback.extract_tb(error.__traceback__)
    shown = [frame for frame in stack if frame.filename == METHOD_FILE][-3:]
    if stack[-1].filename not in (METHOD_FILE, __file__):
        shown.append(stack[-1])
    lines = [f'File "{frame.filename}", line {frame.lineno}, in {frame.name}\n  {frame.line or ""}' for frame in shown]
    ending = "".join(traceback.format_exception_only(type(error), error)).strip()
    if len(ending) > MAX_MESSAGE:
        ending = f"{ending[: MAX_MESSAGE // 2]}\n[...]\n{ending[-MAX_MESSAGE // 2 :]}"
    return "\n".join([*(line[:300].rstrip() for line in lines), ending])
