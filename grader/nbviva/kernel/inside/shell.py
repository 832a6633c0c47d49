"""The IPython shell as grading needs it: quiet, bounded, and exact about where a cell failed."""

import ast
import copy
import io
import linecache
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import PIPE, STDOUT, Popen
from typing import IO, Any

from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure

from nbviva.course import code
from nbviva.course.assignment import MB
from nbviva.kernel.setup import CUT, KEPT_TEXT, Setup


class Sink(io.TextIOBase):
    """Holds the start of what a cell prints until it ends, so a printing loop floods nothing."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.held, self.count = "", 0
        self.buffer = open(os.devnull, "wb")  # noqa: PTH123, SIM115

    def write(self, text: str) -> int:
        if len(self.held) < KEPT_TEXT:
            self.held += text[:KEPT_TEXT]
        self.count += len(text)
        return len(text)

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **options: object) -> None: ...
    def close(self) -> None: ...


class Shell(ZMQInteractiveShell):
    line = 0  # of the top-level statement that is running

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        assert self.display_formatter
        self.display_formatter.active_types = ["text/plain", "image/png"]
        self.png = self.display_formatter.formatters["image/png"]
        self.format, self.display_formatter.format = self.display_formatter.format, self.bounded
        for magic in ("pip", "conda", "mamba", "uv", "matplotlib", "autoreload"):
            self.register_magic_function(lambda line: None, magic_name=magic)

    def prepare(self, setup: Setup, progress: IO[bytes]) -> None:
        self.setup, self.progress = setup, progress
        self.user_ns.update(setup.parameters)
        self.room = setup.limits.output_mb * MB  # for pictures and the like
        sys.stdout = sys.stderr = self.sink = Sink()
        sys.path.append("")  # for the student's own modules
        self.events.register("post_run_cell", self.after_cell)
        if setup.script:
            self.user_ns["__file__"] = str(setup.work / setup.script)
            sys.argv = [setup.script]

    def bounded(self, *args: Any, **options: Any) -> Any:
        self.png.for_type(Figure, as_png)  # whichever format the notebook chose
        data, metadata = self.format(*args, **options)
        self.room -= sum(len(content) for content in data.values())
        return (data, metadata) if self.room >= 0 else ({CUT: ""}, {})

    def after_cell(self, result: object) -> None:
        printed, self.sink.held = self.sink.held.encode(errors="replace").decode(), ""
        if printed:
            over = self.sink.count > self.setup.limits.output_mb * MB
            self.display_pub.publish({"text/plain": printed} | ({CUT: ""} if over else {}))

    @contextmanager
    def muted(self) -> Iterator[None]:
        """What a check makes the code show belongs to no cell."""
        before = self.room, self.sink.count
        silence = dict.fromkeys(["publish", "clear_output"], lambda *args, **options: None)
        vars(self.display_pub).update(silence)
        try:
            yield
        finally:
            self.room, self.sink.count, self.sink.held = *before, ""
            for name in silence:
                delattr(self.display_pub, name)

    def system_piped(self, cmd: str) -> None:
        """`!command`, without the terminal that IPython would open for it."""
        if "pip" in cmd and " install " in cmd:
            return  # the course's environment is fixed
        with Popen(self.var_expand(cmd, 1), shell=True, stdout=PIPE, stderr=STDOUT) as command:
            while command.stdout and (chunk := command.stdout.read(2**16)):
                self.sink.write(chunk.decode(errors="replace"))

    system = system_piped

    def enable_gui(self, gui: object = None) -> None: ...

    def ask_exit(self) -> None:
        raise SystemExit

    @contextmanager
    def _tee(self, channel: str) -> Iterator[None]:
        yield  # IPython would keep a copy of all that is ever printed

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str = "none", **options: Any
    ) -> bool:
        if self.setup.script:  # a program's figures stay open until it shows them
            self.events.callbacks["post_execute"].clear()
        nodes = [part for node in nodelist for part in self.rewritten(node)]
        broken = False
        for node in nodes:
            if broken and not isinstance(node, ast.Import | ast.ImportFrom | code.Definition):
                continue  # it could work on stale values
            self.line = code.first_line(node)
            self.progress.seek(0)
            self.progress.write(b"%8d" % self.line)
            shown = interactivity if node is nodes[-1] else "none"
            failed = await super().run_ast_nodes([node], cell_name, shown, **options)
            # A missing package, drive or folder costs what needs it, and not what stands beneath.
            broken |= failed and not isinstance(node, ast.Import | ast.ImportFrom | ast.Expr)
        return broken

    def rewritten(self, node: ast.stmt) -> Iterator[ast.stmt]:
        """One import a statement, and after an assignment to a parameter, its value in force."""
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield single
            return
        yield node
        for target, _ in code.assignments(node):
            if target.id in self.setup.parameters:
                pinned = ast.parse(f"{target.id} = {self.setup.parameters[target.id]!r}")
                yield ast.increment_lineno(pinned, node.lineno - 1).body[0]

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1] or RuntimeError()
        own_line = isinstance(error, SyntaxError) and not self.line
        line = error.lineno or 0 if isinstance(error, SyntaxError) and own_line else self.line
        kind, message, culprit = describe(error, self.user_ns)
        self._showtraceback(type(kind, (), {}), message, [str(line), culprit])

    def showsyntaxerror(self, *args: Any, **options: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def _format_exception_for_storage(self, *args: Any, **options: Any) -> dict[str, Any]:
        return {}  # for a history that is not kept, IPython would spend seconds on a deep stack

    def show_usage_error(self, exc: BaseException) -> None:
        self.showtraceback((type(exc), exc, None))

    def run_cell(self, *args: Any, **options: Any) -> Any:
        self.line = 0
        return super().run_cell(*args, **options)


def as_png(figure: Figure) -> Any:
    """A tight box draws the figure twice. A margin holds all but a legend that was put outside."""
    legends = filter(None, (axes.get_legend() for axes in figure.axes))
    outside = figure.legends or any(x.get_bbox_to_anchor() is not x.parent.bbox for x in legends)
    box: Any = "tight" if outside else figure.bbox_inches.padded(0.3)
    return print_figure(figure, bbox_inches=box, base64=True)


def describe(error: BaseException, namespace: dict[str, Any]) -> tuple[str, str, str]:
    """The error's kind, its message, and the student's own line that it last came through."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(f.f_code.co_filename, line) for f, line in frames if f.f_globals is namespace]
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    message = error.msg if isinstance(error, SyntaxError) else error
    parts = (kind, str(message)[:500], linecache.getline(*own[-1]).strip()[:200] if own else "")
    return tuple(part.encode(errors="replace").decode() for part in parts)  # type: ignore[return-value]
