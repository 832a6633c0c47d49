"""Verdicts for machines that run a student's repository: JUnit, GitHub and Classroom 50."""

import html
import json
import os
import re
import secrets
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from xml.etree import ElementTree

from nbviva.errors import InputError
from nbviva.reports.words import SIGNS, score, split_code, summary, visible
from nbviva.results import Check
from nbviva.rounding import rounded

JUNIT = {"failed": "failure", "blocked": "failure", "needs-review": "skipped"}
RUNNER = {  # the keys of Classroom 50's result that its runner gives, and their variables
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "assignment_type": "ASSIGNMENT_TYPE",
    "owner": "OWNER",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}
MOST_ANNOTATIONS = 10  # of a level; GitHub drops the rest


def junit(name: str, checks: Sequence[Check]) -> bytes:
    def text(words: str) -> str:
        return re.sub("[\ufffe\uffff]", "\ufffd", visible(words))  # XML cannot hold these two

    suite = ElementTree.Element("testsuite", name=text(name), tests=str(len(checks)))
    for check in checks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=text(f"{name}.{check.task}"), name=text(check.title)
        )
        if check.status != "passed":
            tag, message = JUNIT.get(check.status, "error"), text(check.message)
            ElementTree.SubElement(case, tag, message=message).text = message
    for key, tag in {"failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        suite.set(key, str(len(suite.findall(f"*/{tag}"))))
    return bytes(ElementTree.tostring(suite, "utf-8", xml_declaration=True))


@contextmanager
def no_commands() -> Iterator[None]:
    """GitHub obeys nothing that is printed meanwhile."""
    token = secrets.token_hex()
    print(f"::stop-commands::{token}", flush=True)
    yield
    print(f"::{token}::", flush=True)


def annotations(file: str, checks: Sequence[Check], warnings: Sequence[str]) -> Iterator[str]:
    def encoded(text: str, also: str = "") -> str:
        return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", visible(text))

    levels = {
        "error": [(f"{c.task} {c.title}", c.message) for c in checks if c.status != "passed"],
        "warning": [("Before you hand it in", warning) for warning in warnings],
    }
    for level, notices in levels.items():
        for title, text in notices[:MOST_ANNOTATIONS]:
            place = f"file={encoded(file, ':,')},title={encoded(title, ':,')}"
            yield f"::{level} {place}::{encoded(text)}"


def job_summary(checks: Sequence[Check], remarks: Sequence[str]) -> str:
    """One block of HTML with no blank line, so that nothing in it is read as Markdown."""

    def text(words: str) -> str:
        pieces = ((html.escape(piece), code) for piece, code in split_code(words))
        marked = "".join(f"<code>{piece}</code>" if code else piece for piece, code in pieces)
        return marked.replace("\n", "<br>")

    rows = "".join(
        f"<tr><td>{SIGNS[c.status]}</td><td>{text(c.task)}</td>"
        f"<td><b>{text(c.title)}</b><br>{text(c.message)}</td><td>{score(c)}</td></tr>\n"
        for c in checks
    )
    notes = "".join(f"<p>{text(remark)}</p>\n" for remark in remarks)
    return f"### {summary(checks)}\n\n<table>\n{rows}</table>\n{notes}"


def classroom50(checks: Sequence[Check]) -> str:
    """Scores must be whole, so fractions make them hundredths."""
    log = subprocess.run(["git", "log", "-1", "--format=%ct"], capture_output=True, check=False)
    if log.returncode or {*RUNNER.values()} - {*os.environ}:
        raise InputError(
            "--classroom50 needs a git checkout and the variables that Classroom 50's runner sets, "
            "such as CLASSROOM and COMMIT_URL. Elsewhere, leave the option out."
        )
    scale = 1 if all(rounded(check.max_points).is_integer() for check in checks) else 100
    scores = [[round(rounded(x) * scale) for x in (c.points or 0, c.max_points)] for c in checks]
    tests = [
        {"test-name": visible(f"{c.task} {c.title}"), "passed": c.status == "passed"}
        | {"score": earned, "max-score": most, "message": visible(c.message)}
        for c, (earned, most) in zip(checks, scores, strict=True)
    ]
    result = {
        "schema": "classroom50/result/v1",
        **{key: os.environ[variable] for key, variable in RUNNER.items()},
        "review": os.environ.get("REVIEW_URL") or os.environ["COMMIT_URL"],
        "datetime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(log.stdout))),
        "score": sum(earned for earned, _ in scores),
        "max-score": sum(most for _, most in scores),
        "tests": tests,
    }
    return json.dumps(result, indent=1)
