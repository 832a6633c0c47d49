"""Verdicts for machines that run a student's repository: JUnit, GitHub and Classroom 50."""

import html
import json
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from xml.etree import ElementTree

from nbviva.reports.words import SIGNS, score, split_code, summary, visible
from nbviva.results import Check
from nbviva.rounding import rounded

JUNIT = {"failed": "failure", "blocked": "failure", "needs-review": "skipped"}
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
        return "".join(f"<code>{x}</code>" if code else x for x, code in pieces).replace(
            "\n", "<br>"
        )

    rows = "".join(
        f"<tr><td>{SIGNS[c.status]}</td><td>{text(c.task)}</td>"
        f"<td><b>{text(c.title)}</b><br>{text(c.message)}</td><td>{score(c)}</td></tr>\n"
        for c in checks
    )
    notes = "".join(f"<p>{text(remark)}</p>\n" for remark in remarks)
    return f"### {summary(checks)}\n\n<table>\n{rows}</table>\n{notes}"


def classroom50(checks: Sequence[Check], runner: Mapping[str, str], committed: str) -> str:
    """`runner` is its environment. Scores must be whole, so fractions make them hundredths."""
    scale = 1 if all(rounded(check.max_points).is_integer() for check in checks) else 100
    scores = [[round(rounded(x) * scale) for x in (c.points or 0, c.max_points)] for c in checks]
    tests = [
        {"test-name": visible(f"{c.task} {c.title}"), "passed": c.status == "passed"}
        | {"score": earned, "max-score": most, "message": visible(c.message)}
        for c, (earned, most) in zip(checks, scores, strict=True)
    ]
    result = {
        "schema": "classroom50/result/v1",
        "classroom": runner["CLASSROOM"],
        "assignment": runner["ASSIGNMENT"],
        "submission": runner["SUBMISSION_TAG"],
        "commit": runner["COMMIT_URL"],
        "release": runner["RELEASE_URL"],
        "review": runner.get("REVIEW_URL") or runner["COMMIT_URL"],
        "datetime": committed,
        "score": sum(earned for earned, _ in scores),
        "max-score": sum(most for _, most in scores),
        "tests": tests,
    }
    stamped = {key.lower(): runner[key] for key in ("OWNER", "ASSIGNMENT_TYPE") if key in runner}
    return json.dumps(result | stamped, indent=1)
