"""Turns this process into an IPython kernel with an agent in it.

Run as a program it is the stock kernel, which needs no fork, unix socket or Landlock.
"""

import gc
import os
import socket
import sys
import tempfile
import threading
from functools import cache
from types import SimpleNamespace
from typing import IO, Any
from unittest.mock import patch

import msgspec
from ipykernel.compiler import XCachingCompiler
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

from nbviva.course.assignment import MB
from nbviva.kernel.channel import Channel
from nbviva.kernel.inside import chance, habits, openml
from nbviva.kernel.inside.agent import Agent
from nbviva.kernel.inside.figures import Gallery
from nbviva.kernel.inside.shell import Shell
from nbviva.kernel.session import Undated
from nbviva.kernel.setup import Setup

# ipykernel imports its debugger if it can, which takes longer than the rest of its start.
sys.modules["debugpy"] = None  # type: ignore[assignment]

CONFIG = {
    "HistoryManager": {"enabled": False},
    "IPKernelApp": {"capture_fd_output": False, "log_level": 50},
    "InteractiveShell": {"cache_size": 0, "colors": "nocolor"},
    "Kernel": {"_execute_sleep": 0.0},
}


class Kernel(IPythonKernel):
    shell_class = Shell
    gallery: Gallery

    async def do_execute(self, code: str, silent: bool, *args: Any, **options: Any) -> Any:
        reply = await super().do_execute(code, silent, *args, **options)
        self.gallery.next_cell()
        return reply


class App(IPKernelApp):
    kernel_class = Kernel

    def open(self) -> None:
        """`initialize`, less the command line, profiles, extensions, files and heartbeat."""
        self.init_sockets()
        self.init_io()
        # For its debugger, ipykernel would look at every module, and so copy the server's pages.
        unseen = SimpleNamespace(**vars(sys) | {"modules": {}})
        with patch("ipykernel.ipkernel.sys", unseen):
            self.init_kernel()
        self.init_shell()


@cache
def make_app() -> tuple[App, Shell]:
    """These start no thread and open no socket, so a fork server can make them beforehand."""
    shell = Shell.instance(config=Config(CONFIG), compiler_class=XCachingCompiler)
    habits.accommodate()
    return App.instance(config=Config(CONFIG), profile_dir=shell.profile_dir), shell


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


def boot(setup: Setup, channel: Channel, progress: IO[bytes], *, forked: bool) -> None:
    app, shell = make_app()
    if forked:
        app.transport, app.ip = "ipc", str(setup.sockets / "k")
    app.session = Undated()
    app.open()
    shell.kernel, shell.parent = app.kernel, app.kernel
    shell.prepare(setup, progress)
    app.kernel.gallery = gallery = Gallery()

    openml.serve_offline(setup)
    chance.seed()

    agent = Agent(shell.user_ns, gallery, setup.limits, shell.muted)
    channel.send(msgspec.json.encode(app.get_connection_info() | {"key": app.session.key.decode()}))
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    threading.Thread(target=attend, args=(agent, channel), daemon=True).start()
    app.start()


def attend(agent: Agent, channel: Channel) -> None:
    """Answer the grader for as long as it lives, and no longer."""
    try:
        agent.serve(channel)
    except BaseException:
        os._exit(1)
    os._exit(0)


def main() -> None:
    """The grader writes a port and a token to standard input, and listens on that port."""
    port, token = sys.stdin.readline().split()
    channel = Channel(socket.create_connection(("127.0.0.1", int(port))))
    channel.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    channel.send(token.encode())
    for module in sys.argv[1:]:
        preload(module)
    make_app()
    gc.freeze()
    gc.enable()
    setup = msgspec.msgpack.decode(channel.receive(), type=Setup)
    boot(setup, channel, settle(setup), forked=False)


def preload(module: str) -> None:
    try:
        __import__(module)
    except ImportError:
        return  # the notebook's own import will say so, at its line
