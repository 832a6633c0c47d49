"""One live kernel, as the grader holds it: nbclient for its cells, a channel for questions."""

import asyncio
import base64
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import psutil
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from msgspec.structs import replace
from nbclient import NotebookClient
from nbformat import NotebookNode

from nbviva.course.assignment import MB
from nbviva.kernel.channel import PATIENCE, Channel
from nbviva.kernel.launch import Launcher
from nbviva.kernel.session import Undated
from nbviva.kernel.setup import CUT, KEPT_TEXT, Setup
from nbviva.kernel.stopped import LINE_CUT, StoppedError
from nbviva.kernel.warden import Warden


@dataclass
class Shown:
    """What a cell put out."""

    text: str = ""
    images: list[bytes] = field(default_factory=list)
    errors: list[tuple[str, str, int, str]] = field(default_factory=list)  # kind, text, line, code
    cut: bool = False


class Client(NotebookClient):
    """Keeps a bounded amount of output, and none of the widgets."""

    shown: Shown
    room: int

    def output(self, outs: Any, msg: dict[str, Any], display_id: Any, cell_index: int) -> None:
        shown, text = self.shown, ""
        match msg["content"]:
            case {"ename": str(kind), "evalue": str(value), "traceback": [str(line), str(code)]}:
                if len(shown.errors) < 20 and line.isdecimal():
                    shown.errors.append((kind[:80], value[:500], int(line[:8]), code[:200]))
            case {"data": {"image/png": str(image)}}:
                self.room -= len(image)
                shown.images += [base64.b64decode(image)] if self.room >= 0 else []
            case {"text": str(text)}:
                pass
            case {"data": dict(data)}:
                shown.cut |= CUT in data
                text = str(data.get("text/plain", "")).removesuffix("\n") + "\n"
        shown.text += text[: KEPT_TEXT - len(shown.text)].encode(errors="replace").decode()

    def handle_comm_msg(self, outs: Any, msg: dict[str, Any], cell_index: int) -> None: ...


class Kernel:
    def __init__(
        self, launcher: Launcher, setup: Setup, files: Mapping[str, bytes], spent: float
    ) -> None:
        self.launcher, self.limits = launcher, setup.limits
        self.setup = setup = replace(setup, scratch=tempfile.mkdtemp(dir=launcher.folder))
        furnish(setup, files, link=launcher.forks)
        try:
            self.process, sock = launcher.start(setup)
            self.channel = Channel(sock, self.alive)
            address = msgspec.json.decode(self.channel.receive())
        except EOFError:
            log = launcher.folder / "log"
            cause = log.read_text(errors="replace")[-2000:] if log.exists() else ""
            raise RuntimeError(f"The kernel did not start.\n{cause}") from None
        self.loop = asyncio.SelectorEventLoop()  # the kind that zmq can use on Windows too
        self.context = zmq.asyncio.Context()
        self.context.setsockopt(zmq.MAXMSGSIZE, 2 * self.limits.output_mb * MB)
        self.context.setsockopt(zmq.RCVHWM, 32)
        self.client = Client(
            NotebookNode(cells=[None]),
            allow_errors=True,
            record_timing=False,
            iopub_timeout=10**6,  # the warden keeps the time
            log=logging.Logger("nbclient", logging.CRITICAL),
        )
        self.client.room = self.limits.output_mb * MB
        try:
            self.loop.run_until_complete(self.connect(address))
            self.warden = Warden(launcher, self.process, setup, spent)
        except BaseException:
            self.disconnect()
            raise
        self.exit_code: int | None = None

    async def connect(self, address: Any) -> None:
        self.client.kc = client = AsyncKernelClient(context=self.context, session=Undated())
        client.load_connection_info(address)
        client.start_channels(stdin=False, hb=False, control=False)

    def alive(self) -> bool:
        with suppress(psutil.Error):
            return self.process.status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
        return False

    def execute(self, source: str) -> Shown:
        self.setup.progress.write_bytes(b"")
        self.client.shown = Shown()
        # Slow cells must leave time for the quick ones and the checks, or they would cost all.
        whole, left = self.limits.cell_seconds, 0.75 * self.limits.submission_seconds
        seconds = min(whole, max(left - self.warden.spent, whole / 10))
        key = "cell_seconds" if seconds == whole else "submission_seconds"
        with self.warden.timing(key, seconds, self.launcher.kill):
            finished = self.loop.run_until_complete(self.follow(source))
        if not finished or self.warden.breach:
            raise self.post_mortem()
        return self.client.shown

    async def follow(self, source: str) -> bool:
        cell = NotebookNode(cell_type="code", source=source, metadata={})
        running = asyncio.ensure_future(self.client.async_execute_cell(cell, 0))
        while not (await asyncio.wait([running], timeout=PATIENCE))[0]:
            if not self.alive():
                return False
        return running.exception() is None  # else the kernel sent what is no Jupyter message

    def last_line(self) -> int:
        """The line of the statement that ran last, or 0."""
        with self.setup.progress.open("rb") as progress, suppress(ValueError):
            return max(int(progress.read(8)), 0)
        return 0

    def post_mortem(self) -> StoppedError:
        """Close the kernel, and say why it had to go."""
        deadline = time.monotonic() + 1  # a dying process shuts its line before it is gone
        while (living := self.alive()) and not self.warden.breach and time.monotonic() < deadline:
            time.sleep(0.01)
        self.line = self.last_line() if self.exit_code is None else 0
        code = self.close()
        if self.warden.breach:
            return StoppedError.over(self.warden.breach, self.limits)
        return StoppedError(LINE_CUT) if living else StoppedError.ended(code)

    def close(self) -> int:
        if self.exit_code is None:
            self.warden.stop()
            try:
                self.exit_code = self.launcher.stop()
            finally:
                self.disconnect()
            if self.warden.fault:
                raise self.warden.fault
        return self.exit_code

    def disconnect(self) -> None:
        """A zmq context that is left to the garbage collector hangs its process."""
        self.channel.sock.close()
        if pending := asyncio.all_tasks(self.loop):
            for task in pending:
                task.cancel()
            self.loop.run_until_complete(asyncio.gather(*pending, return_exceptions=True))
        self.context.destroy(linger=0)
        self.loop.close()


def furnish(setup: Setup, files: Mapping[str, bytes], *, link: bool) -> None:
    """Lay out the student's files, and the assignment's data in `data/` and beside them."""
    for folder in (setup.work, setup.room / "home", setup.sockets):
        folder.mkdir(parents=True)
    setup.progress.touch()
    sources: dict[Path, Path] = {}
    for path in Path(setup.data).rglob("*"):
        if path.is_file():
            name = path.relative_to(setup.data)
            sources |= {setup.work / "data" / name: path, setup.work / name: path}
    for target, source in sources.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        (os.symlink if link else shutil.copyfile)(source, target)
    for file, content in files.items():
        # The data is the instructor's, and stays so whatever a student's file is called.
        with suppress(FileExistsError, NotADirectoryError):
            (setup.work / file).parent.mkdir(parents=True, exist_ok=True)
            with (setup.work / file).open("xb") as copy:
                copy.write(content)
