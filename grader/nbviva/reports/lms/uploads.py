"""Files to upload: a Canvas gradebook, and Moodle's worksheet and feedback zip.

Each is made from the LMS's own download, and has no row for a grade that is not ready,
since a blank would erase what the LMS holds.
"""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from nbviva.errors import InputError
from nbviva.files import zipped
from nbviva.intake.layout import MOODLE
from nbviva.intake.roster import participant
from nbviva.intake.tables import Table, key, read_table
from nbviva.reports.escaping import as_csv, file_stem
from nbviva.reports.lms.posting import SIGNATURE, Posting, comment
from nbviva.rounding import shown

CANVAS_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")


def canvas_gradebook(posting: Posting, export: Path, column: str | None, penalty: bool) -> str:
    table = read_table(export, {"id", "section"}.issubset, "ID and Section, as Canvas exports")
    place = _canvas_column(table, column, posting)
    identity = (table.column("section") or 0) + 1
    if any(key(row[place]) in ("complete", "incomplete") for row in table.rows.values()):
        raise InputError(
            f'{export}: "{table.header[place]}" is graded complete or incomplete, '
            "so Canvas would drop the points. Set it to points and export again."
        )
    ids = [p for p in map(table.column, ("id", "sis user id", "sis login id")) if p is not None]
    rows, maximum = [[*table.header[:identity], table.header[place]]], ""
    for row in table.rows.values():
        if key(row[0] + row[1]) == "pointspossible":
            rows.append(["    Points Possible", *[""] * (identity - 1), maximum := row[place]])
    factor = posting.factor(_number(maximum, table), "Canvas")
    people = {n: [row[p] for p in ids] for n, row in table.rows.items() if row[ids[0]].strip()}
    for number, grade in posting.pair(people).items():
        row = table.rows[number]
        points = _points(factor * ((grade.total or 0) if penalty else grade.score), like=maximum)
        if key(row[place]) == "ex" and grade.status != "excused":
            posting.leave_out(grade, "excused in Canvas")
        else:
            rows.append([*row[:identity], "EX" if grade.status == "excused" else points])
    return as_csv(rows, table.delimiter)


def _canvas_column(table: Table, column: str | None, posting: Posting) -> int:
    found = (CANVAS_ASSIGNMENT.fullmatch(title.strip()) for title in table.header)
    titles = {place: title for place, title in enumerate(found) if title}
    wanted = {key(column)} if column else {key(posting.book.name), key(posting.book.settings.title)}
    places = [p for p, title in titles.items() if wanted & {key(title[n]) for n in (0, 1, 2)}]
    places = places or ([] if column else list(titles))
    if len(places) != 1:
        choice = ", ".join(f'"{title[0]}"' for title in titles.values()) or "none"
        raise InputError(f"Name the assignment with --column. {table.path} has: {choice}.")
    return places[0]


def moodle_worksheet(posting: Posting, worksheet: Path, column: str) -> tuple[str, bytes]:
    """The worksheet filled in, and the zip of feedback pages."""
    needs = f'a column "{column}". If it has another name in your language, give --column'
    table = read_table(worksheet, lambda keys: key(column) in keys[1:], needs)
    place, remarks = table.column(column) or 0, table.column("feedback comments")
    # In every language the identifier comes first, and the maximum follows the grade.
    after = next((row[place + 1 : place + 2] for row in table.rows.values()), [])
    maximum = after[0] if after and re.fullmatch(r"\d+([.,]\d+)?", after[0]) else ""
    factor = posting.factor(_number(maximum, table), "Moodle")
    logins = [p for p in map(table.column, ("email address", "username", "id number")) if p]
    by_folder = {
        name["id"]: student.id
        for student in posting.book.students()
        if (name := MOODLE.fullmatch(student.moodle_folder or ""))
    }
    people = {
        number: [by_folder.get(id := participant(row[0]), id), *(row[p] for p in logins)]
        for number, row in table.rows.items()
    }
    rows, pages = [table.header], {}
    for number, grade in posting.pair(people).items():
        row = list(table.rows[number])
        if grade.total is None:
            posting.leave_out(grade, "excused, for which a worksheet has no mark")
            continue
        row[place] = _points(factor * grade.total, like=maximum)
        if remarks is not None:  # Moodle shows it as HTML; a teacher's own remark stays
            ours = html.escape(comment(grade), quote=False).replace("\n", "<br>")
            row[remarks] = f"{row[remarks].partition(SIGNATURE)[0].strip()} {ours}".strip()
        rows.append(row)
        page = posting.book.folder / "feedback" / f"{file_stem(grade.student.id)}.html"
        folder = grade.student.moodle_folder or _moodle_folder(row)
        pages[f"{folder}/feedback.html"] = page.read_bytes()
    return as_csv(rows, table.delimiter), zipped(pages)


def _moodle_folder(row: Sequence[str]) -> str:
    """Moodle takes the second field between underscores for the participant."""
    name = re.sub(r"[\W_]+", " ", row[1]).strip() or "Participant"
    return f"{name}_{file_stem(participant(row[0]))}_assignsubmission_file"


def _number(text: str, table: Table) -> float | None:
    try:
        return float(text.replace(",", ".")) if text.strip() else None
    except ValueError:
        raise InputError(f'{table.path}: the maximum "{text}" is not a number.') from None


def _points(points: float, like: str) -> str:
    """With the decimal mark that the LMS wrote, which is the one that it will read."""
    return shown(points).replace(".", ",") if "," in like else shown(points)
