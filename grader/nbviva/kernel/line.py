"""The line over which checks question a kernel."""

import os
import signal
import socket
from collections.abc import Iterator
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
def for_one_check(line: Line, seconds: float) -> Iterator[Line]:
    """Afterwards the notebook's names are as they were."""
    line(wire.encode(("begin",)), seconds)
    try:
        yield line
    finally:
        with suppress(StoppedError):
            line(wire.encode(("end",)), seconds)


class KernelLine:
    """A line to the kernel itself: a call that has to be stopped takes the kernel with it."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.channel = kernel, kernel.channel
        self.failure: StoppedError | None = None

    def __call__(self, request: bytes, seconds: float) -> bytes | bytearray:
        warden = self.kernel.warden
        if not self.failure:
            try:
                with suppress(EOFError), warden.timing("call_seconds", seconds, self.kill):
                    self.channel.send(request)
                    reply = self.channel.receive(self.kernel.limits.reply_mb * MB)
                    if not warden.breach:
                        return reply
                self.failure = self.explain()
            except TooLargeError:  # the agent sends nothing so large
                self.kill()
                self.explain()
                self.failure = StoppedError("sent the grader bytes that are no answer")
        raise self.failure

    def kill(self) -> None:
        self.kernel.launcher.kill()

    def explain(self) -> StoppedError:
        return self.kernel.post_mortem()

    def close(self) -> None: ...


class ForkLine(KernelLine):
    """A line to a fork of the kernel, which can be killed and forgotten."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours, kernel.alive)
        with theirs, suppress(EOFError):
            kernel.channel.send(b"")
            kernel.channel.hand_over(theirs)
        self.pid = self.hear()

    def hear(self) -> int:
        """The next number from the agent: the fork's pid, and then its exit code."""
        kernel = self.kernel
        with suppress(EOFError, TooLargeError, wire.WireError):
            with kernel.warden.timing("call_seconds", kernel.limits.call_seconds, super().kill):
                number = wire.decode(kernel.channel.receive(most=64))
            if type(number) is int and abs(number) < 2**31:
                return number
        self.channel.sock.close()
        raise kernel.post_mortem()

    def kill(self) -> None:
        """The pid is the kernel's word, so it counts only inside the kernel's own group."""
        with suppress(OSError, psutil.Error):
            if self.pid > 0 and os.getpgid(self.pid) == self.kernel.process.pid:
                for child in psutil.Process(self.pid).children(recursive=True):
                    child.kill()
                return os.kill(self.pid, signal.SIGKILL)
        return super().kill()

    def explain(self) -> StoppedError:
        self.channel.sock.close()
        try:
            code = self.hear()
        except StoppedError as stop:
            return stop
        warden = self.kernel.warden
        if warden.breach == "call_seconds" and self.kernel.alive():
            warden.breach = None  # that was the fork's alone
            return StoppedError.over("call_seconds", self.kernel.limits)
        return super().explain() if warden.breach else StoppedError.ended(code)

    def close(self) -> None:
        if not self.failure:
            self.failure = self.explain()
