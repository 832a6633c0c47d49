"""What a student should know besides the verdicts."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nbviva.course import code
from nbviva.examiner.exam import Exam, Question
from nbviva.results import Result
from nbviva.rounding import shown

ABSOLUTE = re.compile(r"(/[A-Za-z][\w.-]+/|~/|[A-Za-z]:[\\/]|\\\\\w+\\\w)")
UNDEFINED = re.compile(r"^Cell (\d+).*NameError: name '(\w+)' is not defined")


def points_left(exam: Exam, tasks: Sequence[str]) -> Iterator[str]:
    """The points that no check of the student's own can confirm."""
    questions = [question for question in exam.questions if question.task in tasks]
    if hidden := tally(question for question in questions if question.hidden):
        yield f"Points that only hidden checks can give: {hidden}."
    if written := tally(question for question in questions if question.written):
        yield f"Points that only a person can give: {written}."


def tally(questions: Iterable[Question]) -> str:
    points = defaultdict[str, float](float)
    for question in questions:
        points[question.task] += question.points
    return ", ".join(f"{shown(n)} in {task}" for task, n in points.items() if n)


def warnings(exam: Exam, result: Result, tasks: Sequence[str]) -> Iterator[str]:
    """What would cost marks on submission."""
    yield from unanswered(exam, result, tasks)
    yield from result.notes
    sources = {n: cell.source for n, cell in enumerate(result.cells, 1) if cell.kind == "code"}
    yield from out_of_order(sources, result.notes)
    yield from absolute_paths(sources)
    course, own = exam.settings.rules.python, "{}.{}".format(*sys.version_info)
    if not exam.settings.rules.allow(own):
        yield f"This is Python {own}, and the course grades with {course}. Change to {course}."


def unanswered(exam: Exam, result: Result, tasks: Sequence[str]) -> Iterator[str]:
    blanks = {cell.source for cell in exam.template if "# YOUR CODE HERE" in cell.source}
    cells = (cell for cell in result.cells if cell.kind == "code")
    stubs = {x.task for x in cells if x.source in blanks or "raise NotImplementedError" in x.source}
    unwritten = {
        c.task for c in result.checks if (c.id, c.status) == (f"{c.task}:written", "blocked")
    }
    for what, found in (("Code", stubs), ("A written answer", unwritten)):
        if names := ", ".join(task for task in tasks if task in found):
            yield f"{what} is still missing in {names}."


def out_of_order(sources: dict[int, str], notes: Sequence[str]) -> Iterator[str]:
    for found in filter(None, map(UNDEFINED.search, notes)):
        reader, name = int(found[1]), found[2]
        setters = [number for number, source in sources.items() if name in code.names(source).binds]
        if setters and setters[0] > reader:
            yield (
                f"Cell {reader} needs `{name}`, which is first set in cell {setters[0]}. "
                "Grading runs the cells from the top, so put them in that order."
            )


def absolute_paths(sources: dict[int, str]) -> Iterator[str]:
    for number, source in sources.items():
        for path in filter(ABSOLUTE.match, strings_in(source)):
            yield (
                f"Cell {number} names `{path[:120]}`, which the grader's computer will not "
                "have. Write paths from the notebook's folder, such as `data/…`."
            )


def strings_in(source: str) -> list[str]:
    """Those that can start a path, unlike the end of `folder + "/plots/loss.png"`."""
    nodes = [node for statement in code.statements(source) for node in ast.walk(statement)]
    ends = {node.right for node in nodes if isinstance(node, ast.BinOp)}
    ends |= {end for node in nodes if isinstance(node, ast.JoinedStr) for end in node.values[1:]}
    return [str(x.value) for x in nodes if isinstance(x, ast.Constant) and x not in ends]
