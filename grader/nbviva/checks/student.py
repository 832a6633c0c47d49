"""The `student` fixture: it forwards calls and reads of variables, and keeps a record of them."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from nbviva.checks.outcomes import Mismatch, Missing, Raised, Stopped
from nbviva.course.assignment import Limits
from nbviva.kernel import wire
from nbviva.kernel.line import Line
from nbviva.kernel.stopped import StoppedError
from nbviva.results import Match

SECOND_CHANCE = 0.1  # of the time limit, for a function that has run out of it before
PENDING = object()


@dataclass
class Exchange:
    """One call, or one read of a variable."""

    name: str
    function: wire.Handle | None = None
    args: tuple[Any, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    value: Any = PENDING


@dataclass
class Interview:
    """One check's conversation with one notebook."""

    line: Line
    limits: Limits
    matches: Mapping[str, Match]
    slow: set[str]  # names that have timed out, in this check or an earlier one
    recent: deque[Exchange] = field(default_factory=lambda: deque(maxlen=500))
    asked: list[str] = field(default_factory=list)
    stop: StoppedError | None = None
    found: dict[str, "Remote"] = field(default_factory=dict)

    def ask(self, name: str, *request: object) -> Any:
        seconds = self.limits.call_seconds * (SECOND_CHANCE if name in self.slow else 1)
        try:
            message = self.line(wire.encode(request, handle_of), seconds)
            return self.understand(name, message)
        except StoppedError as stop:
            self.stop = stop
            if stop.limit == "call_seconds" and name in self.slow:
                raise Stopped(f"was stopped early, since it already {stop}") from None
            self.slow |= {name} if stop.limit == "call_seconds" else set()
            raise Stopped(str(stop)) from None

    def understand(self, name: str, message: bytes | bytearray) -> Any:
        try:
            reply = wire.decode(message, lambda h: Remote(self, h, name), self.limits.reply_depth)
        except wire.TooDeepError:
            reply = ("reply_depth",)
        except wire.WireError as error:
            raise Stopped(f"gave a value that cannot be read: {error}") from None
        match reply:
            case (str("value"), value):
                return value
            case (str("missing" | "unanswered" as state),):
                raise Missing(name, state == "unanswered")
            case (str("raised"), str(kind), str(text), str(culprit)):
                raise Raised(kind[:80], text[:500], culprit[:200])
            case (str("reply_mb" | "reply_depth" as key),):
                raise StoppedError.over(key, self.limits)
        raise Stopped("sent the grader bytes that are no answer")

    def forget(self) -> None:
        if self.recent.maxlen:  # else all is on record
            self.recent.clear()

    def exchange(self, exchange: Exchange, *request: object) -> Any:
        self.recent.append(exchange)
        exchange.value = self.ask(exchange.name, *request)
        return exchange.value

    def get(self, name: str) -> Any:
        if name not in self.asked:
            self.asked.append(name)
        if name in self.found:
            return self.found[name]
        match = self.matches.get(name)
        value = self.exchange(Exchange(name), "get", match.theirs if match else name)
        if isinstance(value, Remote):
            self.recent.pop()
            value._order = match.order if match else None
            self.found[name] = value
        return value


class Student:
    """The notebook's names: `student.sigmoid(z)`, `student.accuracy`."""

    def __init__(self, interview: Interview) -> None:
        self.__interview = interview

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__interview.get(name)


class Remote:
    """An object that stays in the kernel. It equals nothing, and is neither true nor false."""

    def __init__(self, interview: Interview, handle: wire.Handle, name: str) -> None:
        self._interview, self._handle, self._name = interview, handle, name
        self._order: tuple[int, ...] | None = None

    def __call__(self, *args: Any, **options: Any) -> Any:
        if self._order and len(self._order) == len(args) + len(options):
            given = [*args, *options.values()]
            args, options = tuple(given[position] for position in self._order), {}
        call = Exchange(self._name, self._handle, args, options)
        return self._interview.exchange(call, "call", self._handle, args, options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._attribute(name)

    def _attribute(self, name: str) -> Any:
        read = Exchange(f"{self._name}.{name}")
        return self._interview.exchange(read, "attribute", self._handle, name)

    def __getitem__(self, key: object) -> Any:
        return self._attribute("__getitem__")(key)

    def __iter__(self) -> Iterator[Any]:
        yield from self._interview.ask(self._name, "items", self._handle)

    def __bool__(self) -> bool:
        text = f"{self!r}, where a plain value is needed"
        raise Mismatch(self, text, text)

    def __repr__(self) -> str:
        return f"<{self._handle.kind} object>"


def handle_of(value: object) -> wire.Handle:
    return value._handle if isinstance(value, Remote) else wire.refuse(value)
