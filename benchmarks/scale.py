"""How grading and every other command grow with the class, on the starter assignment."""

import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urljoin

import httpx
import typer
from classes import synthetic_class, write_class
from measure import CORES, NBVIVA, Cost, measure, run
from msgspec.structs import replace

from nbviva.course.assignment import read_assignment
from nbviva.gradebook.book import Gradebook
from nbviva.reports.folder import write_reports

STUDENT = "synthetic0001"


def pages(course: Path, out: Path) -> dict[str, float]:
    command = [NBVIVA, "review", "--no-browser", out]
    start = time.perf_counter()
    server = subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True)
    with server, ExitStack() as stack:
        stack.callback(server.terminate)
        assert server.stdout
        address = server.stdout.readline().split()[-1]
        seconds = {"review: start": time.perf_counter() - start}
        overview = httpx.get(address)
        seconds["review: overview"] = overview.elapsed.total_seconds()
        link = re.findall(r'href="([^"]*mark\?[^"]*)"', overview.text)[0]
        with httpx.Client(follow_redirects=True, timeout=60) as browser:
            start = time.perf_counter()
            browser.get(urljoin(address, link.replace("&amp;", "&"))).raise_for_status()
            seconds["review: an answer"] = time.perf_counter() - start
    return seconds


def commands(course: Path, out: Path, names: list[str]) -> dict[str, float]:
    export = course / "canvas.csv"
    rows = [
        "Student,ID,Section,Digits (1)",
        "Points Possible,,,30",
        *(f"{x},{x},A," for x in names),
    ]
    export.write_text("\n".join(rows))
    calls = {
        "--help": ["--help"],
        "show": ["show", out, STUDENT],
        "extend": ["extend", out, STUDENT, 2],
        "mark": ["mark", out, STUDENT, "Q3", 4],
        "export canvas": ["export", "canvas", out, export],
        "similar": ["similar", out],
    }
    seconds = {name: measure([NBVIVA, *x], cwd=course).seconds for name, x in calls.items()}
    shutil.rmtree(out / "feedback")
    seconds["all reports anew"] = measure([NBVIVA, *calls["extend"]]).seconds
    return seconds | pages(course, out)


def enlarged(out: Path, size: int) -> list[str]:
    """Enter the results again under other ids, which is quicker than grading so many."""
    with Gradebook(out) as book:
        students = book.students()
        originals = (students * size)[: size - len(students)]
        twins = [replace(student, id=f"copy{n}") for n, student in enumerate(originals)]
        book.enrol(students + twins)
        for student, twin in zip(originals, twins, strict=True):
            book.record(replace(book.result(student.id), student=twin.id), exam=book.fact("exam"))
        write_reports(book, out)
    return [student.id for student in students + twins]


def report(title: str, seconds: dict[str, float]) -> None:
    print(f"\n{title}", *(f"  {name}: {x:.2f} s" for name, x in seconds.items()), sep="\n")


def main(sizes: list[int] = [20, 100, 200, 1000]) -> None:  # noqa: B006
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        run(NBVIVA, "init", course)
        for command in (["build"], ["release", "--out", "release"]):
            print(f"{command[0]}: {measure([NBVIVA, *command], cwd=course).seconds:.1f} s")
        assignment = read_assignment(course / "reference" / "digits")
        for size in sizes:
            *first, last = synthetic_class(assignment, size + 1, seed=size).items()
            folder, out = course / f"class{size}", course / f"out{size}"
            grade = [NBVIVA, "grade", assignment.folder, folder, "--out", out, "--jobs", CORES]
            costs: dict[str, Cost] = {}
            for name, added in {"grade": first, "regrade": [], "one more": [last]}.items():
                write_class(dict(added), folder)
                costs[name] = measure(grade)
            seconds = {name: cost.seconds for name, cost in costs.items()}
            seconds |= commands(course, out, [name for name, _ in first])
            memory = costs["grade"]
            weights = f"{memory.megabytes:.0f} MB, {memory.own_megabytes:.0f} of it the grader's"
            report(f"{size} students, {weights}", seconds)
        report("2000 students", commands(course, out, enlarged(out, 2000)))


if __name__ == "__main__":
    typer.run(main)
