"""A live kernel as a candidate for a viva."""

import _thread
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from nbviva.course.assignment import Limits
from nbviva.course.cells import Cell
from nbviva.kernel.client import Shown
from nbviva.kernel.inside.agent import Agent
from nbviva.kernel.line import Line
from nbviva.kernel.run import SELF_CHECK, Accident
from nbviva.kernel.stopped import StoppedError, raised
from nbviva.selfcheck.history import GONE, History

INTERRUPTED = b"KeyboardInterrupt"


class Sitting:
    """Nothing is run again: going to the end of a section brings back the values that it left."""

    def __init__(self, history: History, limits: Limits) -> None:
        self.history, self.limits = history, limits
        self.agent = Agent(history.namespace, history.gallery, limits)
        ran = [GONE if SELF_CHECK.fullmatch(x.cell.source) else x.cell for x in history.executions]
        # A section that has not run is empty, and must not be taken for one that cannot be found.
        idle = history.sections - {None, *(cell.task for cell in ran)}
        self.cells = [*ran, *(Cell("code", "", task=task) for task in [*idle, None])]
        self.executed: list[int] = []
        self.shown: dict[int, Shown] = {}  # Jupyter has the output, and the kernel does not

    @property
    def accidents(self) -> list[Accident]:
        errors = [(x.cell, *x.error) for x in self.history.executions if x.error]
        return [Accident(c, line, raised(kind, why, self.limits)) for c, line, kind, why in errors]

    def advance(self, target: int) -> None:
        self.executed = [*range(target)]

    def rebound(self) -> dict[str, Any]:
        """The values that this section gave to names which another has bound since."""
        task, executions = self.cells[self.executed[-1]].task, self.history.executions
        last = {name: x.cell.task for x in executions for name in x.bound}
        own = (x.bound for x in executions if task and x.cell.task == task)
        return {name: x for bound in own for name, x in bound.items() if last[name] != task}

    @contextmanager
    def line(self) -> Iterator[Line]:
        self.agent.begin()  # and `end` puts the present values back
        try:
            self.history.namespace.update(self.rebound())
            yield self.ask
        finally:
            self.agent.end()

    def ask(self, request: bytes, seconds: float) -> bytes:
        alarm, reply = threading.Timer(seconds, _thread.interrupt_main), INTERRUPTED
        deadline = time.monotonic() + seconds
        with suppress(KeyboardInterrupt):
            alarm.start()
            reply = self.agent.answer(request)
        alarm.cancel()
        if time.monotonic() >= deadline:
            raise StoppedError.over("call_seconds", self.limits)
        if INTERRUPTED in reply[:64]:
            raise StoppedError("was interrupted", repeatable=False)
        return reply
