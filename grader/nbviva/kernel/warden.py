"""Holds a kernel and all its processes to the limits.

Time is what the student's code spends computing or sleeping. Time spent waiting for a core is
not counted, so a busy machine makes grading slower and changes no mark.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from nbviva.course.assignment import MB
from nbviva.kernel.launch import Launcher
from nbviva.kernel.setup import Setup

TICK = 0.1
BLOCK = 16384  # what an entry of a folder counts for at least, so that their number is bounded too


class Warden:
    def __init__(
        self, launcher: Launcher, kernel: psutil.Process, setup: Setup, spent: float
    ) -> None:
        self.launcher, self.room, self.limits = launcher, setup.room, setup.limits
        self.spent = spent  # seconds, with those of this submission's earlier kernels
        self.breach: str | None = None  # the key of the limit that was hit
        self.clock: tuple[str, float, Callable[[], None]] | None = None
        self.stopped = threading.Event()
        start_up = cpu_seconds([kernel] if launcher.forks else launcher.processes())
        self.fault: Exception | None = None
        self.thread = threading.Thread(target=self.guard, args=[start_up], daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self.stopped.set()
        self.thread.join()

    def guard(self, cpu: float) -> None:
        """No kernel runs unwatched, and a fault of ours costs no points."""
        try:
            self.watch(cpu)
        except Exception as fault:
            self.fault = fault
            self.launcher.kill()

    @contextmanager
    def timing(self, key: str, seconds: float, kill: Callable[[], None]) -> Iterator[None]:
        self.clock = key, self.spent + seconds + TICK, kill
        try:
            yield
        finally:
            self.clock = None

    def watch(self, cpu: float) -> None:
        then, busy = time.monotonic(), True
        while not self.stopped.wait(TICK):
            processes, clock = self.launcher.processes(), self.clock
            cpu, before = cpu_seconds(processes), cpu
            then, since = time.monotonic(), then
            busy, was_busy = runnable(processes), busy  # one look can fall between two threads
            waited = min(then - since, 5 * TICK) if clock else 0  # a laptop may have slept
            # The floor catches work that escapes the count, in processes too brief to be seen.
            self.spent += max(cpu - before, waited / 50 if busy or was_busy else waited)
            if key := self.over(processes):
                self.breach = key
                self.launcher.kill()
                return
            if clock and clock is self.clock and self.spent > clock[1]:
                self.breach = clock[0]
                clock[2]()

    def over(self, processes: list[psutil.Process]) -> str | None:
        limits = self.limits
        if len(processes) > limits.processes:
            return "processes"
        # Forks share pages, but it is slow to find out how many.
        if all(memory(processes, shared) > limits.memory_mb * MB for shared in (False, True)):
            return "memory_mb"
        if fills(self.room, processes, limits.disk_mb * MB):
            return "disk_mb"
        return "submission_seconds" if self.spent > limits.submission_seconds else None


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def runnable(processes: list[psutil.Process]) -> bool:
    """Whether some thread wants a core or the disk. Only Linux tells."""
    for process in processes:
        with suppress(OSError):  # it has just ended, or one of its threads has
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return True
    return False


def memory(processes: list[psutil.Process], shared: bool) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            size = process.memory_info().rss
            if shared and sys.platform == "linux":
                with suppress(psutil.AccessDenied):
                    size = process.memory_full_info().pss
            total += size
    return total


def fills(room: Path, processes: list[psutil.Process], most: int) -> bool:
    """Whether the files in `room`, with those deleted but still open, exceed `most` bytes."""
    deleted = {}
    for process in processes:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                with suppress(OSError):
                    if not (status := descriptor.stat()).st_nlink:
                        deleted[status.st_ino] = status.st_size
    total, folders = sum(deleted.values()), [str(room)]
    while folders and total <= most:
        try:
            for entry in os.scandir(folders.pop()):
                total += max(entry.stat(follow_symlinks=False).st_size, BLOCK)
                folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # made so that it cannot be measured
    return total > most
