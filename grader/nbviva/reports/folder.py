"""Keeps the output folder in step with the gradebook, touching only what has changed."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec
from filelock import FileLock

from nbviva.files import write_whole
from nbviva.gradebook.book import Gradebook
from nbviva.reports.escaping import file_stem
from nbviva.reports.feedback import feedback_html, result_json
from nbviva.reports.survey import Survey
from nbviva.reports.words import visible

STAFF_LOG = "grader-errors.log"
STAMP = "<!-- nbviva "  # a feedback page's first line says what it was made from


def write_reports(book: Gradebook, out: Path) -> None:
    """Bring grades.csv, results/, feedback/ and index.html in `out` up to date."""
    out.mkdir(parents=True, exist_ok=True)
    settings = book.settings
    survey, logs = Survey(settings), []
    # `grade` and `review` may both be at work, and the later reading must be written last.
    with FileLock(out / ".reports.lock"):
        _remove_leavers(out, {file_stem(student.id) for student in book.students()})
        for grade in book.grades():
            student, stem = grade.student.id, file_stem(grade.student.id)
            survey.add(grade)
            _write_if_changed(out / "results" / f"{stem}.json", result_json(grade))
            made_from = msgspec.msgpack.encode((grade, settings, _layout()))
            stamp = f"{STAMP}{hashlib.sha256(made_from).hexdigest()} -->\n"
            if _first_line(page := out / "feedback" / f"{stem}.html") != stamp:
                write_whole(page, stamp + feedback_html(grade, book.result(student), settings))
            if any(line.check.status == "grader-error" for line in grade.lines):
                logs.append(visible(f"=== {student} ===\n{book.result(student).log}\n"))
        _write_if_changed(out / "grades.csv", survey.csv().encode())
        _write_if_changed(out / "index.html", survey.html().encode())
        if logs:
            _write_if_changed(out / STAFF_LOG, "\n".join(logs).encode())
        else:
            (out / STAFF_LOG).unlink(missing_ok=True)


def _remove_leavers(out: Path, stems: set[str]) -> None:
    """Or the page of someone who left the class, or was renamed, could be sent out."""
    for page in (out / "feedback").glob("*.html"):
        if page.stem not in stems and _first_line(page).startswith(STAMP):
            (out / "results" / f"{page.stem}.json").unlink(missing_ok=True)
            page.unlink()


def _write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def _first_line(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.readline(200).decode(errors="replace")


@cache
def _layout() -> str:
    """A fingerprint of the code and templates, so that an upgrade renews the pages."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.glob("templates/*.*")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
