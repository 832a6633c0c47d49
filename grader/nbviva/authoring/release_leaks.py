"""Looks for an assignment's secrets in files that are about to go to students.

It finds copies, whatever their spacing and quotes. It cannot find an answer in other words.
"""

import ast
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, groupby
from pathlib import Path

from nbviva.course import code
from nbviva.course.assignment import Assignment
from nbviva.course.handout import Handout

TELLING = 32  # characters, spaces aside, from which a match is no coincidence
SHORTEST = 12  # the same for a whole answer in one `return`
NOISE = b" \t\r\n\0\"'\\#"


def squeezed(text: str | bytes) -> bytes:
    """Alike for a script, a notebook's JSON and text in a binary file."""
    content = text.encode() if isinstance(text, str) else text
    return content.replace(b'\\n",', b"").replace(b"\\n", b"").translate(None, NOISE)


def leaks(assignment: Assignment, handout: Handout, files: Mapping[str, bytes]) -> Iterator[str]:
    secrets = dict(secrets_of(assignment, handout))
    for name, content in opened(files.items()):
        text = squeezed(content)
        shortest = TELLING if ".whl" in name else 0  # a short answer may occur in any program
        found = {what: x for x, what in secrets.items() if len(x) >= shortest and x in text}
        for what, secret in found.items():
            line = line_of(text.index(secret), content)
            yield f"{name}, line {line} holds {what}: `{secret.decode()[:80]}`. Take it out."


def opened(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    for name, content in files:
        if content.startswith(b"PK\3\4") and zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from opened((f"{name}/{x}", archive.read(x)) for x in archive.namelist())
        else:
            yield name, content


def line_of(offset: int, content: bytes) -> int:
    ends = accumulate(len(squeezed(line)) for line in content.split(b"\n"))
    return 1 + sum(end <= offset for end in ends)


def secrets_of(assignment: Assignment, handout: Handout) -> Iterator[tuple[bytes, str]]:
    """Pieces of text that must not go out, each with what it is."""
    given = squeezed("\n".join(cell.source for cell in handout.template))
    for solved, blank in zip(handout.solution, handout.template, strict=True):
        what = f"the {'model answer' if solved.answer else 'solution'} to {solved.task or 'a task'}"
        shown = {line.strip() for line in blank.source.split("\n")}
        lines = [x.strip() for x in solved.source.split("\n") if not is_filler(x)]
        for block in (
            list(run) for public, run in groupby(lines, shown.__contains__) if not public
        ):
            whole = squeezed("".join(block))
            if len(whole) >= (SHORTEST if whole.startswith(b"return") else TELLING):
                yield whole, what
            yield from ((piece, what) for piece in passages(block) if piece not in given)

    folder = assignment.folder
    for path in [*folder.glob("*.py"), *folder.glob("checks/**/*.py")]:
        if path.stem != "handout" and not path.is_relative_to(folder / "checks" / "public"):
            what = f"code from {path.relative_to(folder).as_posix()}"
            yield from ((piece, what) for piece in functions_in(path) if piece not in given)

    if (golden := folder / "golden.json").is_file():
        text = golden.read_text("utf-8")
        numbers = [x.encode() for x in re.findall(r"\b\d+\.\d{7}", text) if len(set(x)) > 5]
        yield from ((x, "a value of golden.json") for x in [*numbers, squeezed(text)] if x[8:])
    for name, value in assignment.settings.parameters.items():
        if len(piece := squeezed(f"{name}={value!r}")) >= 8 and piece not in given:
            yield piece, f"the secret value of {name}"


def is_filler(line: str) -> bool:
    return not line.strip() or re.match(r"\s*(import \w|from \S+ import )", line) is not None


def passages(lines: list[str]) -> Iterator[bytes]:
    """From each line on, as many lines as make a telling piece."""
    for start in range(len(lines)):
        pieces = accumulate(map(squeezed, lines[start : start + 8]))
        yield from [piece for piece in pieces if len(piece) >= TELLING][:1]


def functions_in(path: Path) -> Iterator[bytes]:
    source = path.read_text("utf-8-sig")
    for node in code.statements(source):
        if isinstance(node, code.Definition):
            whole = squeezed(ast.get_source_segment(source, node) or "")
            yield from [whole] if len(whole) >= TELLING else []


def reaches_for_secrets(assignment: Assignment) -> Iterator[str]:
    """The places where public checks ask for what students will not have."""
    folder = assignment.folder
    private = {path.stem for path in folder.glob("*.py")} | {"checks"}
    for path in sorted(folder.glob("checks/public/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.arg(arg="golden"):
                    needed = ["the `golden` fixture"]
                case ast.Import() | ast.ImportFrom(level=0):
                    start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                    names = [(start + alias.name).split(".") for alias in node.names]
                    outside = [
                        x for x in names if x[0] in private and x[:2] != ["checks", "public"]
                    ]
                    needed = [f"`{'.'.join(name)}`" for name in outside]
                case _:
                    continue
            for what in needed:
                yield (
                    f"{path}, line {node.lineno}: a public check uses {what}, which students "
                    "must not get. Do without it, or move the check to checks/hidden/."
                )
