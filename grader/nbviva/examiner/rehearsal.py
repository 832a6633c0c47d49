"""Grades the solution before any student, and learns from it how right and wrong answers behave."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from msgspec.structs import replace

from nbviva.checks.student import PENDING, Exchange, Remote
from nbviva.checks.wording import form
from nbviva.course.assignment import Assignment, where
from nbviva.course.catalogue import Mistake
from nbviva.course.cells import Cell
from nbviva.course.edits import read_catalogue, source_as
from nbviva.course.handout import read_handout
from nbviva.errors import InputError
from nbviva.examiner import behaviour
from nbviva.examiner.exam import Exam, Probe, Question
from nbviva.examiner.examiner import running
from nbviva.examiner.examples import draw_examples, size, spread
from nbviva.examiner.suite import Suite
from nbviva.examiner.viva import Viva
from nbviva.intake.notebook import Document
from nbviva.intake.submission import as_work
from nbviva.kernel import wire
from nbviva.kernel.launch import Launcher

LARGEST_PROBE = 2**14  # bytes
TRIED = 60  # of a function's calls by public checks, and as many by hidden ones


def rehearse(suite: Suite, launcher: Launcher, assignment: Assignment) -> Exam:
    questions = tuple(questions_of(suite, assignment))
    suite.exam = exam = replace(suite.exam, questions=questions, examples=dict(examples_of(suite)))

    wrong = wrong_functions(assignment)
    sources = [source for function in wrong.values() for source in function.values()]
    cells = [*read_handout(assignment).solution, *(Cell("code", source) for source in sources)]
    cells = [replace(cell, number=number) for number, cell in enumerate(cells, 1)]
    notebook = Document(tuple(cells), None, False, ())
    with running(exam, launcher, as_work("solution", []), notebook) as run:
        viva = Viva(exam, run, record=[])
        checks = viva.hold(suite, [question for question in questions if not question.written])
        heard: dict[bool, list[Exchange]] = {False: [], True: []}
        for question, exchanges in viva.record or []:
            heard[question.hidden] += exchanges
        calls = calls_in(heard)
        probes = {name: probes_of(viva, name, calls[name], list(wrong[name])) for name in calls}

    forms = defaultdict[str, set[str]](set)
    for exchange in heard[False] + heard[True]:
        forms[exchange.name] |= {form(exchange.value)} if exchange.value is not PENDING else set()
    logged = {q.id: next((x for x in viva.log if x.startswith(q.where)), "") for q in questions}
    return replace(
        exam,
        probes={name: found for name, found in probes.items() if found},
        forms={name: frozenset(found) for name, found in forms.items()},
        broken={c.id: logged[c.id] or c.message for c in checks if c.status != "passed"},
    )


def questions_of(suite: Suite, assignment: Assignment) -> Iterator[Question]:
    tasks, toml = assignment.settings.tasks, assignment.folder / "assignment.toml"
    counts = Counter(question.id for question in suite.questions)
    for question in suite.questions:
        if question.task not in tasks:
            raise InputError(f"{question.where}: assignment.toml has no task {question.task}.")
        if counts[question.id] > 1:
            raise InputError(f"{question.where}: another check of the task has this name.")
        if not question.points >= 0:
            raise InputError(f"{question.where}: points are a number from 0 up.")
    for name, task in tasks.items():
        own = sorted((q for q in suite.questions if q.task == name), key=lambda q: q.hidden)
        if task.written:
            title, points = task.written.title, task.written.points
            own.append(Question(f"{name}:written", name, title, points, written=True))
        if not math.isclose(total := sum(question.points for question in own), task.points):
            raise InputError(
                f"{where(toml, name)}: {name} has {task.points:g} points, "
                f"but its checks and its written answer add up to {total:g}."
            )
        yield from own


def examples_of(suite: Suite) -> Iterator[tuple[str, list[bytes]]]:
    for question in suite.questions:
        if hasattr(test := suite.tests[question.id], "hypothesis"):
            try:
                yield question.id, draw_examples(test)
            except wire.WireError as error:
                raise InputError(
                    f"{question.where}: an example cannot be stored ({error}). "
                    "Draw numbers, strings, arrays and plain containers of them."
                ) from None


def wrong_functions(assignment: Assignment) -> dict[str, dict[str, str]]:
    """For each function, the source of each mistake that changes it and nothing else."""
    wrong: dict[str, dict[str, str]] = defaultdict(dict)
    for name, entry in read_catalogue(assignment).items():
        if isinstance(entry, Mistake) and len(entry.changes) == 1:
            [(function, change)] = entry.changes.items()
            if not isinstance(change, str):
                wrong[function][name] = source_as(f"wrong_{name}", change)
    return wrong


def calls_in(heard: dict[bool, list[Exchange]]) -> dict[str, dict[bytes, bool]]:
    """For each function, calls that are all data, smallest first, and whether each is hidden."""
    calls: dict[str, dict[bytes, bool]] = defaultdict(dict)
    for hidden, exchanges in heard.items():
        sizes: dict[str, dict[bytes, int]] = defaultdict(dict)
        for x in exchanges:
            if x.function and x.name.isidentifier() and not isinstance(x.value, Remote):
                with suppress(wire.WireError):
                    if len(call := wire.encode((x.args, x.options))) <= LARGEST_PROBE:
                        sizes[x.name][call] = size(x.args)
        for name, found in sizes.items():
            for call in spread(sorted(found, key=found.__getitem__), TRIED):
                calls[name].setdefault(call, hidden)
    return calls


def probes_of(viva: Viva, name: str, calls: dict[bytes, bool], mistakes: list[str]) -> list[Probe]:
    """A few of the calls: enough to tell the solution and all its mistakes from each other."""
    right = answers(viva, name, list(calls))
    if not right or right != answers(viva, name, list(calls)[::-1])[::-1]:
        return []  # its answers depend on more than its arguments
    found = {mistake: answers(viva, f"wrong_{mistake}", list(calls)) for mistake in mistakes}
    wrong = {mistake: digests for mistake, digests in found.items() if digests}
    chosen = set()
    for hidden in (False, True):
        places = [n for n, flag in enumerate(calls.values()) if flag == hidden]
        chosen |= {*spread(places, 6)}
        for one, other in combinations([right, *wrong.values()], 2):
            telling = [n for n in places if one[n] != other[n]]
            chosen |= {*spread(telling, 3 if one is right else not chosen & {*telling})}
    return [
        Probe(call, hidden, right[n], {mistake: digests[n] for mistake, digests in wrong.items()})
        for n, (call, hidden) in enumerate(calls.items())
        if n in chosen
    ]


def answers(viva: Viva, name: str, calls: Sequence[bytes]) -> list[str]:
    with suppress(AssertionError), viva.interview() as interview:
        return [behaviour.answer(interview.get(name), call) for call in calls]
    return []
