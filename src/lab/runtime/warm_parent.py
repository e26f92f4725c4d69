"""Runs in the sandbox: `warm_parent.py POLICY MODULE...` imports the modules, then forks one child per trial.

Its standard input is a socket to the driver. It is handed descriptors and never reads from them, so it holds no
code, data or result that a later trial could inherit.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
import traceback
from typing import NoReturn

import libc
import processes
from confine import Sandbox


def become_trial(sandbox: Sandbox, channel: int, log: int, broker: int | None = None) -> NoReturn:
    import method_host

    try:
        libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        sandbox.enter_trial(connections=broker is not None)
        os.dup2(log, 1)
        os.dup2(log, 2)
        method_host.serve(channel, broker)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def main() -> None:
    sandbox = Sandbox(json.loads(sys.argv[1]))
    sandbox.enter()
    libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
    # Imports leave almost no garbage, and looking for it takes a tenth of their time.
    gc.disable()
    for module in ["method_host", *sys.argv[2:]]:
        importlib.import_module(module)
    del sys.argv[1:]
    importlib.import_module("rehearsal").rehearse()
    # Else each child's first collection would copy every page that it shares with this process.
    gc.freeze()
    gc.enable()
    control = socket.socket(fileno=0)
    while descriptors := socket.recv_fds(control, 1, 3)[1]:
        child = os.fork()
        if child == 0:
            become_trial(sandbox, *descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        try:
            driver_lives = control.recv(1)
        finally:
            code = processes.end_group(child)
            processes.end_descendants()
        if driver_lives:
            control.send(str(code).encode())


if __name__ == "__main__":
    main()
