"""The fork server: imports the libraries once, then forks one confined kernel at a time.

Every kernel inherits its memory, so it is a fresh program that is never told anything secret.
When the grader goes, however it goes, the server ends the kernel and removes its files.
"""

import ctypes
import gc
import os
import signal
import socket
import subprocess
import sys
import traceback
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
LAZY = ["ipykernel.debugger", "tornado.platform.asyncio", "encodings.idna", "bdb"]
prctl = ctypes.CDLL(None).prctl


def main() -> None:
    grader = Channel(socket.socket(fileno=os.dup(0)))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        prctl(PR_SET_CHILD_SUBREAPER, 1)  # a kernel's orphans stay in sight
        rules = confine.readable(map(Path, msgspec.msgpack.decode(grader.receive())))
        warm_up(sys.argv[1:])
        while True:
            run_kernel(grader, rules)
    except EOFError:
        pass
    finally:
        remove(Path.cwd())
    os._exit(0)


def warm_up(modules: list[str]) -> None:
    for module in [*modules, *LAZY]:
        boot.preload(module)
    _, shell = boot.make_app()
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


def run_kernel(grader: Channel, rules: list[Any]) -> None:
    setup = msgspec.msgpack.decode(grader.receive(), type=Setup)
    with grader.take_over() as line:
        if not (pid := os.fork()):
            try:
                grader.sock.close()
                os.setsid()
                prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
                progress = boot.settle(setup)
                confine.confine(setup, rules)
                boot.boot(setup, Channel(line), progress, forked=True)
            except BaseException:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(1)
    try:
        grader.send(msgspec.msgpack.encode(pid))
        grader.receive()
    finally:
        os.kill(pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        _, status = os.waitpid(pid, 0)
        with suppress(ChildProcessError):
            while True:
                os.wait()
    grader.send(msgspec.msgpack.encode(os.waitstatus_to_exitcode(status)))
    remove(Path(setup.scratch))


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        rmtree(folder, ignore_errors=True)
    if folder.exists():  # folders without permissions, or nested past Python's reach
        subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
        subprocess.run(["rm", "-rf", folder], check=False)
