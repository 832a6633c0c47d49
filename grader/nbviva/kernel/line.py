"""The line over which one check questions a kernel."""

import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

import psutil

from nbviva.course.assignment import MB
from nbviva.kernel import wire
from nbviva.kernel.channel import Channel, TooLargeError
from nbviva.kernel.client import Kernel
from nbviva.kernel.stopped import StoppedError


class Line(Protocol):
    def __call__(self, request: bytes, seconds: float) -> bytes | bytearray:
        """The reply to a request. Raises StoppedError."""


@contextmanager
def open_line(kernel: Kernel) -> Iterator[Line]:
    """A line to a fork of the kernel, or to the kernel itself where it cannot fork."""
    with fork_line(kernel) if kernel.launcher.forks else own_line(kernel) as line:
        line(wire.encode(("begin",)), kernel.limits.call_seconds)
        yield line


def line_over(
    kernel: Kernel, channel: Channel, kill: Callable[[], None], explain: Callable[[], StoppedError]
) -> Line:
    failures: list[StoppedError] = []

    def ask(request: bytes, seconds: float) -> bytes | bytearray:
        if not failures:
            try:
                with kernel.warden.timing("call_seconds", seconds, kill):
                    channel.send(request)
                    reply = channel.receive(kernel.limits.reply_mb * MB)
                if not kernel.warden.breach:
                    return reply
            except TooLargeError:  # the agent sends nothing so large
                kill()
                failures.append(StoppedError("sent the grader bytes that are no answer"))
            except EOFError:
                pass
            failures.append(explain())
        raise failures[0]

    return ask


@contextmanager
def own_line(kernel: Kernel) -> Iterator[Line]:
    line = line_over(kernel, kernel.channel, kernel.launcher.kill, kernel.post_mortem)
    try:
        yield line
    finally:
        with suppress(StoppedError):
            line(wire.encode(("end",)), kernel.limits.call_seconds)


@contextmanager
def fork_line(kernel: Kernel) -> Iterator[Line]:
    ours, theirs = socket.socketpair()
    codes: list[int] = []

    def hear() -> int:
        """The next number from the agent: the fork's pid, then its exit code."""
        with suppress(EOFError, TooLargeError, wire.WireError):
            with kernel.warden.timing(
                "call_seconds", kernel.limits.call_seconds, kernel.launcher.kill
            ):
                number = wire.decode(kernel.channel.receive(most=64))
            if type(number) is int and abs(number) < 2**31:
                return number
        raise kernel.post_mortem()

    def kill() -> None:
        """The pid is the kernel's word, so it counts only inside the kernel's own group."""
        with suppress(OSError, psutil.Error):
            if pid > 0 and os.getpgid(pid) == kernel.process.pid:
                for victim in [*psutil.Process(pid).children(recursive=True)]:
                    victim.kill()
                os.kill(pid, signal.SIGKILL)
                return
        kernel.launcher.kill()

    def finish() -> int:
        ours.close()
        if not codes:
            codes.append(hear() if kernel.exit_code is None else kernel.exit_code)
        return codes[0]

    def explain() -> StoppedError:
        code, breach = finish(), kernel.warden.breach
        if breach == "call_seconds" and kernel.alive():
            kernel.warden.breach = None  # that was the fork's alone
            return StoppedError.over(breach, kernel.limits)
        return kernel.post_mortem() if breach else StoppedError.ended(code)

    with ours:
        with theirs, suppress(EOFError):
            kernel.channel.send(b"", hand_over=theirs)
        pid = hear()
        try:
            yield line_over(kernel, Channel(ours, kernel.alive), kill, explain)
        finally:
            with suppress(StoppedError):
                finish()
