"""The fork server: imports the libraries once, and forks a keeper of kernels for each worker.

Every kernel inherits its memory, so it is a fresh program that is never told anything secret.
When the grader goes, however it goes, the keepers end their kernels and the files are removed.
"""

import ctypes
import gc
import os
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Any

import msgspec

from nbviva.kernel import confine
from nbviva.kernel.channel import Channel
from nbviva.kernel.inside import boot
from nbviva.kernel.inside.shell import Shell
from nbviva.kernel.setup import Setup

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
prctl = ctypes.CDLL(None).prctl


def main() -> None:
    door = Channel(socket.socket(fileno=os.dup(0)))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        rules = confine.readable(map(Path, msgspec.msgpack.decode(door.receive())))
        warm_up(sys.argv[1:])
        while True:
            with door.take_over() as line:
                fork(door, keep, Channel(line), rules)
    except EOFError:
        wait_for_children()
    finally:
        remove(Path.cwd())
    os._exit(0)


def warm_up(modules: list[str]) -> None:
    boot.preload([*modules, "IPython.core.logger"])
    shell = boot.make_shell()
    shell.transform_cell("pass")
    for _ in range(2):  # the second time, Python specialises the code in place
        draw(shell)
    confine.system_calls()
    gc.freeze()  # or each kernel's first collection would copy every page
    gc.enable()


def draw(shell: Shell) -> None:
    """Load what a notebook's first figure would."""
    import matplotlib.pyplot as plt

    plt.plot([0, 1], label="line")
    plt.scatter([0], [1])
    plt.imshow([[0, 1]])
    plt.legend()
    plt.title("title")
    shell.format(plt.gcf())
    plt.close()


def fork(private: Channel, work: Callable[..., None], *args: Any) -> int:
    """Do the work in a child, which does not get the private channel."""
    if not (pid := os.fork()):
        try:
            private.sock.close()
            work(*args)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(1)
    return pid


def keep(worker: Channel, rules: list[Any]) -> None:
    """Start and end one kernel after another, for as long as the worker lives."""
    prctl(PR_SET_CHILD_SUBREAPER, 1)  # a kernel's orphans stay in sight
    with suppress(EOFError):
        while True:
            setup, cores = msgspec.msgpack.decode(worker.receive(), type=tuple[Setup, set[int]])
            os.sched_setaffinity(0, cores)
            with worker.take_over() as line:
                pid = fork(worker, become_kernel, setup, Channel(line), rules)
            try:
                worker.send(msgspec.msgpack.encode(pid))
                worker.receive()
            finally:
                code = end(pid)
            worker.send(msgspec.msgpack.encode(code))
            remove(Path(setup.scratch))


def become_kernel(setup: Setup, line: Channel, rules: list[Any]) -> None:
    os.setsid()
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    progress = boot.settle(setup)
    confine.confine(setup, rules)
    boot.boot(setup, line, progress, forked=True)


def end(kernel: int) -> int:
    os.kill(kernel, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(kernel, signal.SIGKILL)
    _, status = os.waitpid(kernel, 0)
    wait_for_children()
    return os.waitstatus_to_exitcode(status)


def wait_for_children() -> None:
    with suppress(ChildProcessError):
        while True:
            os.wait()


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        rmtree(folder, ignore_errors=True)
    if folder.exists():  # folders without permissions, or nested past Python's reach
        subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
        subprocess.run(["rm", "-rf", folder], check=False)
