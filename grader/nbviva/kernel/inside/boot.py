"""Turns this process into a kernel: ipykernel's shell for the cells, and an agent for the checks.

Run as a program it is the stock kernel, which needs no fork, unix socket or Landlock.
"""

import gc
import os
import socket
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import IO, NoReturn

import msgspec
import psutil
import zmq
from traitlets.config import Config

from nbviva.course.assignment import MB
from nbviva.kernel.channel import Channel
from nbviva.kernel.inside import chance, habits, openml
from nbviva.kernel.inside.agent import Agent
from nbviva.kernel.inside.figures import Gallery
from nbviva.kernel.inside.jupyter import Jupyter
from nbviva.kernel.inside.shell import Shell
from nbviva.kernel.setup import Setup

CONFIG = {
    "HistoryManager": {"enabled": False},
    "InteractiveShell": {"cache_size": 0, "colors": "nocolor"},
}


@cache
def make_shell() -> Shell:
    """It starts no thread and opens no socket, so a fork server can make it beforehand."""
    shell = Shell.instance(config=Config(CONFIG))
    habits.accommodate()
    return shell


def preload(modules: Iterable[str]) -> None:
    for module in modules:
        with suppress(ImportError):  # the notebook's own import will say so, at its line
            __import__(module)


def settle(setup: Setup) -> IO[bytes]:
    """Move into the scratch folder, under the limits that the system keeps for one process."""
    os.chdir(setup.work)
    home = str(setup.room / "home")
    os.environ.update(
        dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"], home)
    )
    tempfile.tempdir = None
    if sys.platform == "linux":
        import resource

        for kind, most in [
            (resource.RLIMIT_DATA, setup.limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, setup.limits.disk_mb * MB),
            (resource.RLIMIT_NOFILE, 1024),
            (resource.RLIMIT_CORE, 0),
        ]:
            hard = resource.getrlimit(kind)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(kind, (most, most))
    return setup.progress.open("wb", buffering=0)


def boot(setup: Setup, channel: Channel, progress: IO[bytes], *, forked: bool) -> NoReturn:
    """Cells and calls take turns on one thread, so a function runs as it would in a cell."""
    shell, gallery = make_shell(), Gallery()
    jupyter = Jupyter(shell, setup.sockets if forked else None)
    agent = Agent(shell.user_ns, gallery, setup.limits, shell.muted)
    shell.prepare(setup, progress)
    openml.serve_offline(setup)
    chance.seed()

    channel.send(msgspec.json.encode(jupyter.address))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    poller = zmq.Poller()
    for source in (jupyter.requests, channel.sock):
        poller.register(source, zmq.POLLIN)
    try:
        while True:
            if jupyter.requests in dict(poller.poll()):
                jupyter.run_cell()
                gallery.next_cell()
            else:
                agent.serve(channel)
    finally:
        os._exit(1)


def main() -> None:
    """The grader writes its pid, a port and a token to standard input, and listens there."""
    grader, port, token = sys.stdin.readline().split()
    threading.Thread(target=end_with, args=[int(grader)], daemon=True).start()
    channel = Channel(socket.create_connection(("127.0.0.1", int(port))))
    channel.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    channel.send(token.encode())
    preload(sys.argv[1:])
    make_shell()
    gc.freeze()
    gc.enable()
    setup = msgspec.msgpack.decode(channel.receive(), type=Setup)
    boot(setup, channel, settle(setup), forked=False)


def end_with(grader: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(grader).wait()
    os._exit(1)
