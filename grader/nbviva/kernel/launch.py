"""Starts and stops kernels: confined forks of a warm server, or stock processes."""

import os
import secrets
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Protocol

import msgspec
import psutil
from platformdirs import user_cache_dir

from nbviva.course.assignment import MB
from nbviva.kernel.channel import Channel
from nbviva.kernel.setup import Setup

# Threads started before a fork hang the child, and each core has a kernel of its own anyway.
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}
# Imports make no garbage, and looking for it would take a fifth of their time.
START = "import gc; gc.disable(); from {} import main; main()"
INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPATH")


def why_unconfined() -> str | None:
    """What this system lacks for confining a kernel, if anything."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy

    if not landlockpy.supported():
        return "this system has no Landlock (it needs Linux 5.13 or later, with Landlock on)"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "libseccomp is not installed"
    return None


class Launcher(Protocol):
    """Holds one kernel at a time."""

    forks: bool
    folder: Path

    def start(self, setup: Setup) -> tuple[psutil.Process, socket.socket]: ...
    def processes(self) -> list[psutil.Process]: ...
    def kill(self) -> None: ...
    def stop(self) -> int: ...
    def close(self) -> None: ...


def spawn(module: str, preload: Sequence[str], folder: Path, stdin: int) -> subprocess.Popen[bytes]:
    """A Python that knows nothing of the instructor's environment."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment |= ONE_THREAD | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "USER": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLCONFIGDIR": user_cache_dir("nbviva"),  # finding the fonts takes seconds
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "JOBLIB_MULTIPROCESSING": "0",
        # Freed arrays are used again, where glibc would have the system clear new pages.
        "MALLOC_MMAP_THRESHOLD_": str(32 * MB),
        "MALLOC_TRIM_THRESHOLD_": str(64 * MB),
    }
    with (folder / "log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", START.format(module), *preload],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=log,
            cwd=folder,
            env=environment,
            start_new_session=True,
        )


def new_folder() -> Path:
    # The path of a unix socket is limited to 107 bytes.
    short = len(tempfile.gettempdir()) < 60 or sys.platform != "linux"
    return Path(tempfile.mkdtemp(prefix="nbviva-", dir=None if short else "/tmp")).resolve()


class ForkServer:
    """Imports the libraries once for all workers. A copy of this object is a way in to it."""

    def __init__(self, preload: Sequence[str], secrets: Sequence[Path]) -> None:
        self.folder = new_folder()
        self.door, theirs = socket.socketpair()
        with theirs:
            self.process = spawn("nbviva.kernel.server", preload, self.folder, theirs.fileno())
        Channel(self.door).send(msgspec.msgpack.encode([str(path.resolve()) for path in secrets]))

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"process": None}

    def close(self) -> None:
        """It ends when all copies are closed, so the original is closed last."""
        self.door.close()
        if self.process:
            self.process.wait()
            rmtree(self.folder, ignore_errors=True)


class Forks:
    """Kernels from a keeper: a fork of the server that serves this worker alone."""

    forks = True

    def __init__(self, server: ForkServer) -> None:
        self.folder = server.folder
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours)
        with theirs, suppress(EOFError):  # a server that has died shows when a kernel is wanted
            Channel(server.door).hand_over(theirs)

    def start(self, setup: Setup) -> tuple[psutil.Process, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            self.channel.send(msgspec.msgpack.encode((setup, os.sched_getaffinity(0))))
            self.channel.hand_over(theirs)
        self.pid: int = msgspec.msgpack.decode(self.channel.receive())
        return psutil.Process(self.pid), ours

    def processes(self) -> list[psutil.Process]:
        """None can leave the kernel's group."""
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                found += [psutil.Process(pid)] if os.getpgid(pid) == self.pid else []
        return found

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, 9)

    def stop(self) -> int:
        self.channel.send(b"")
        return msgspec.msgpack.decode(self.channel.receive(), type=int)

    def close(self) -> None:
        with suppress(OSError):
            self.channel.sock.shutdown(socket.SHUT_RDWR)
        self.channel.sock.close()


class Stock:
    """An ordinary process for each kernel, reached over loopback."""

    forks = False

    def __init__(self, preload: Sequence[str]) -> None:
        self.folder, self.preload = new_folder(), preload
        self.waiting: tuple[socket.socket, str] | None = self.spawn()  # it warms up meanwhile

    def spawn(self) -> tuple[socket.socket, str]:
        listener, token = socket.create_server(("127.0.0.1", 0)), secrets.token_hex()
        self.process = spawn(
            "nbviva.kernel.inside.boot", self.preload, self.folder, subprocess.PIPE
        )
        assert self.process.stdin
        with self.process.stdin as stdin:
            stdin.write(f"{os.getpid()} {listener.getsockname()[1]} {token}\n".encode())
        return listener, token

    def start(self, setup: Setup) -> tuple[psutil.Process, socket.socket]:
        (listener, token), self.waiting = self.waiting or self.spawn(), None
        self.scratch = setup.scratch
        with listener:
            listener.settimeout(0.1)
            while self.process.poll() is None:
                with suppress(TimeoutError):
                    sock, _ = listener.accept()
                    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    channel = Channel(sock)
                    if channel.receive(most=len(token)) == token.encode():
                        channel.send(msgspec.msgpack.encode(setup))
                        return psutil.Process(self.process.pid), sock
        raise EOFError

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            kernel = psutil.Process(self.process.pid)
            return [kernel, *kernel.children(recursive=True)]
        return []

    def kill(self) -> None:
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, 9)

    def stop(self) -> int:
        self.kill()
        code = self.process.wait()
        rmtree(self.scratch, ignore_errors=True)
        return code

    def close(self) -> None:
        if self.waiting:
            self.waiting[0].close()
        if self.process.poll() is None:
            self.kill()
            self.process.wait()
        rmtree(self.folder, ignore_errors=True)
