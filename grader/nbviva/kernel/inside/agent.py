"""Answers the grader's questions about the notebook's names."""

import dis
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from typing import Any

import numpy as np

from nbviva.course.assignment import MB, Limits
from nbviva.kernel import wire
from nbviva.kernel.channel import Channel
from nbviva.kernel.inside import chance
from nbviva.kernel.inside.figures import Gallery
from nbviva.kernel.inside.shell import describe
from nbviva.kernel.inside.traces import traceless

# The template leaves `raise NotImplementedError`; students leave `pass` or `...`.
IDLE = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE", "RAISE_VARARGS"}


class Agent:
    """A request is (verb, *arguments). A reply is ("value", v), ("raised", …) or a bare word."""

    def __init__(
        self,
        namespace: dict[str, Any],
        gallery: Gallery,
        limits: Limits,
        muted: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self.namespace, self.gallery, self.limits, self.muted = namespace, gallery, limits, muted
        self.kept: list[Any] = []
        self.check = ExitStack()

    def serve(self, channel: Channel) -> None:
        """Answer one request. An empty one asks for a fork."""
        if request := channel.receive():
            channel.send(self.answer(request))
        else:
            self.serve_in_fork(channel)

    def serve_in_fork(self, channel: Channel) -> None:
        """Let a copy of the kernel answer; report its pid, and then how it ended."""
        with channel.take_over() as line:
            if not (pid := os.fork()):
                try:
                    own = Channel(line)
                    while True:
                        self.serve(own)
                finally:
                    os._exit(0)
        channel.send(wire.encode(pid))
        status = 0
        with suppress(ChildProcessError):
            _, status = os.waitpid(pid, 0)
        channel.send(wire.encode(os.waitstatus_to_exitcode(status)))

    def answer(self, request: bytes | bytearray) -> bytes:
        try:
            verb, *arguments = wire.decode(request, lambda handle: self.kept[handle.number])
            reply = getattr(self, verb)(*arguments)
            message = wire.encode(reply, self.keep, self.limits.reply_depth)
        except wire.TooDeepError:
            return wire.encode(("reply_depth",))
        except BaseException as error:
            return wire.encode(("raised", *describe(error, self.namespace)))
        return message if len(message) <= self.limits.reply_mb * MB else wire.encode(("reply_mb",))

    def keep(self, value: object) -> wire.Handle:
        self.kept.append(value)
        return wire.Handle(len(self.kept) - 1, type(value).__name__)

    def begin(self) -> tuple[Any, ...]:
        """With `end`, frames one check."""
        self.check.enter_context(self.muted())
        self.check.enter_context(chance.afresh())
        self.check.enter_context(traceless(self.namespace, self.gallery))
        self.check.callback(self.kept.clear)
        return "value", None

    def end(self) -> tuple[Any, ...]:
        self.check.close()
        return "value", None

    def get(self, name: str) -> tuple[Any, ...]:
        if name not in self.namespace:
            return ("missing",)
        value = self.namespace[name]
        return ("unanswered",) if value is ... or is_stub(value) else ("value", value)

    def attribute(self, owner: Any, name: str) -> tuple[Any, ...]:
        return "value", getattr(owner, name)

    def call(
        self, function: Any, args: tuple[Any, ...], options: dict[str, Any]
    ) -> tuple[Any, ...]:
        return "value", function(*args, **options)

    def trace(self, function: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        ran = set()

        def note(frame: Any, event: str, argument: object) -> None:
            ran.add(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}")

        sys.settrace(note)
        try:
            function(*args)
        finally:
            sys.settrace(None)
        return "value", ran

    def functions(self) -> tuple[Any, ...]:
        """The student's own functions, with their parameters and how many of them are needed."""
        found = {}
        for name, value in list(self.namespace.items()):
            if inspect.isfunction(value) and "site-packages" not in value.__code__.co_filename:
                names = value.__code__.co_varnames[: value.__code__.co_argcount]
                found[name] = list(names), len(names) - len(value.__defaults__ or ())
        return "value", found

    def items(self, collection: Any) -> tuple[Any, ...]:
        return "value", list(collection)

    def variables(self) -> tuple[Any, ...]:
        shapes = {}
        for name, value in list(self.namespace.items()):
            if name[0] != "_" and (hasattr(type(value), "shape") or type(value) in (list, tuple)):
                with suppress(Exception):
                    array = value if hasattr(value, "shape") else np.asarray(value, float)
                    shapes[name] = tuple(map(int, array.shape))
        return "value", shapes

    def figures(self, cells: list[int] | None) -> tuple[Any, ...]:
        return "value", self.gallery.made_by(cells)


def is_stub(value: object) -> bool:
    if not inspect.isfunction(value) or len(value.__code__.co_code) > 64:
        return False
    return all(
        step.argval == "NotImplementedError"
        or (step.opname in IDLE and (step.argval is None or "CONST" not in step.opname))
        for step in dis.get_instructions(value)
    )
