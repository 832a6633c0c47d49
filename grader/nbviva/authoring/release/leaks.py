"""Looks for an assignment's secrets in files that are about to go to students.

It finds copies, whatever their spacing and quotes. It cannot find an answer in other words.
"""

import ast
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, groupby
from pathlib import Path

from nbviva.course import code
from nbviva.course.assignment import Assignment, where
from nbviva.course.handout import Handout

TELLING = 32  # characters, spaces aside, from which a match is no coincidence
SHORTEST = 12  # the same for a whole answer in one `return`
ROUND = re.compile(r"(\d)\1{3}")  # as in 0.3333333, which tells nothing
FILLER = re.compile(r"\s*($|import \w|from \S+ import )")


def squeezed(text: str | bytes) -> bytes:
    """Alike for a script, a notebook's JSON and text in a binary file."""
    content = text.encode() if isinstance(text, str) else text
    return content.replace(b"\\n", b"").translate(None, b" \t\r\n\0\"'\\#,")


def leaks(assignment: Assignment, handout: Handout, files: Mapping[str, bytes]) -> Iterator[str]:
    secrets = {squeezed(text): (what, text) for what, text in secrets_of(assignment, handout)}
    for name, content in opened(files.items()):
        text = squeezed(content)
        found = [piece for piece in secrets if piece in text]
        if ".whl" in name:  # a short answer may occur in any program
            found = [x for x in found if len(x) >= TELLING or not x.startswith(b"return")]
        for what, secret in dict(secrets[piece] for piece in found).items():
            yield f"{name} holds {what}: `{' '.join(secret.split())[:80]}`. Take it out."


def opened(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    for name, content in files:
        if content.startswith(b"PK\3\4") and zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from opened((f"{name}/{x}", archive.read(x)) for x in archive.namelist())
        else:
            yield name, content


def secrets_of(assignment: Assignment, handout: Handout) -> Iterator[tuple[str, str]]:
    """What must not go out, each with a piece of its text."""
    given = squeezed("\n".join(cell.source for cell in handout.template))

    def telling(pieces: Iterable[str], least: int = TELLING) -> list[str]:
        return [x for x in pieces if len(squeezed(x)) >= least and squeezed(x) not in given]

    for solved, blank in zip(handout.solution, handout.template, strict=True):
        what = f"the {'model answer' if solved.answer else 'solution'} to {solved.task or 'a task'}"
        for lines in cut_from(solved.source, blank.source):
            for start in range(len(lines)):
                passages = accumulate(lines[start : start + 8], "{}\n{}".format)
                yield from ((what, passage) for passage in telling(passages)[:1])
            whole = "\n".join(lines)  # this is a secret even if the template has it elsewhere
            if len(squeezed(whole)) >= (SHORTEST if whole.startswith("return") else TELLING):
                yield what, whole

    folder = assignment.folder
    for path in [*folder.glob("*.py"), *folder.glob("checks/**/*.py")]:
        if path.stem != "handout" and not path.is_relative_to(folder / "checks" / "public"):
            what = f"code from {path.relative_to(folder).as_posix()}"
            yield from ((what, body) for body in telling(bodies_in(path)))

    if (golden := folder / "golden.json").is_file():
        text = golden.read_text("utf-8")
        numbers = [x for x in re.findall(r"\b\d+\.\d{7}", text) if not ROUND.search(x)]
        values = [*numbers, *telling(parts_of(json.loads(text)))]
        yield from (("a value of golden.json", value) for value in values)
    for name, value in assignment.settings.parameters.items():
        yield from ((f"the secret value of {name}", x) for x in telling([f"{name} = {value!r}"], 8))


def cut_from(solved: str, blank: str) -> list[list[str]]:
    """Each run of lines that the template lacks."""
    shown = {line.strip() for line in blank.split("\n")}
    lines = [line.strip() for line in solved.split("\n") if not FILLER.match(line)]
    return [list(run) for public, run in groupby(lines, shown.__contains__) if not public]


def bodies_in(path: Path) -> Iterator[str]:
    """Without their heads and docstrings, so that another name hides no copy."""
    source = path.read_text("utf-8-sig")
    for node in code.statements(source):
        if isinstance(node, code.Definition) and (
            body := node.body[bool(ast.get_docstring(node)) :]
        ):
            yield "\n".join(source.split("\n")[body[0].lineno - 1 : node.end_lineno])


def parts_of(value: object) -> Iterator[str]:
    yield json.dumps(value)
    for part in value.values() if isinstance(value, dict) else ():
        yield from parts_of(part)


def reaches_for_secrets(assignment: Assignment) -> Iterator[str]:
    """The places where public checks ask for what students will not have."""
    private = "|".join(["checks.hidden", *(path.stem for path in assignment.folder.glob("*.py"))])
    asks = re.compile(rf"^ *(?:from|import) (?:{private})\b|^def test_\w+\([^)]*\bgolden\b", re.M)
    for path in sorted(assignment.folder.glob("checks/public/**/*.py")):
        for text in asks.findall(path.read_text("utf-8-sig")):
            yield (
                f"{where(path, text)}: a public check uses `{re.split('[ (]', text)[-1]}`, which "
                "students must not get. Do without it, or move the check to checks/hidden/."
            )
