"""Reads the class list: a plain roster, a Canvas gradebook export or a Moodle worksheet."""

import difflib
import re
from datetime import datetime
from pathlib import Path

from nbviva.errors import InputError
from nbviva.intake.student import Student
from nbviva.intake.tables import Table, key, read_table
from nbviva.intake.times import read_time

IDS = ("student", "identifier", "student id", "id", "user id", "canvas id", "sis user id")
LOGINS = ("sis login id", "login", "username", "id number", "email", "email address", "github")
COLUMNS = {
    "submitted_at": ("submitted", "submission time", "last modified (submission)"),
    "extension_days": ("extension", "extension day"),
    "due_at": (),
    "excused": (),
}
TEST_STUDENT = ("studenttest", "teststudent")  # Canvas adds one to every course


def read_roster(path: Path) -> list[Student]:
    identifying = {key(title) for title in IDS + LOGINS}
    table = read_table(path, identifying.intersection, 'a column "student"')
    _refuse_misspellings(table)
    canvas = is_canvas(table)
    ids = [table.column(title) for title in (("id", *IDS[2:]) if canvas else IDS) + LOGINS]
    places = [place for place in dict.fromkeys(ids) if place is not None]
    name = table.column("name", "full name", "student name", *["student"] * canvas)
    names = [name] if name is not None else [table.column("first name"), table.column("last name")]
    columns = {title: table.column(title, *others) for title, others in COLUMNS.items()}
    moodle = places[0] == table.column("identifier")

    found: dict[str, tuple[int, Student]] = {}
    for number, cells in table.rows.items():
        row = [cell.strip() for cell in cells]
        id, *aliases = (row[place] for place in places)
        full_name = " ".join(row[place] for place in names if place is not None).strip()
        footer = key(id) == "total" and not full_name
        if footer or (canvas and (not id or key(full_name) in TEST_STUDENT)):
            continue
        values = {title: row[place] for title, place in columns.items() if place is not None}
        try:
            student = _student(participant(id) if moodle else id, full_name, aliases, values)
            earlier, same = found.setdefault(student.id, (number, student))
            if same != student:
                raise InputError(f'"{id}" is also in row {earlier}, with other values. Keep one.')
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
    if not found:
        raise InputError(f"{path} lists no students.")
    return [student for _, student in found.values()]


def is_canvas(table: Table) -> bool:
    """In Canvas's export, `Student` is the name and `ID` the id."""
    has = {key(title) for title in table.header}
    return "id" in has and bool(has & {"section", "sisloginid", "sisuserid"})


def participant(identifier: str) -> str:
    """5512 of Moodle's "Participant 5512", in any language."""
    return re.sub(r"^\D+(?=\d+$)", "", identifier.strip())


def _student(id: str, name: str, aliases: list[str], values: dict[str, str]) -> Student:
    if not id:
        raise InputError("the student's id is empty. Fill it in or delete the row.")
    if "\n" in id or re.search(r"\n.*[,;\t]", name):
        raise InputError("a cell runs over several rows. Look for a quote that is not closed.")
    days = values.get("extension_days", "").strip("-") and values["extension_days"]
    if days and not re.fullmatch(r"\d{1,3}([.,]\d{1,2})?|\d{0,3}\.\d+", days):
        raise InputError(f'"{days}" is no number of days. Write it as 2 or 0.5.')
    excused = key(values.get("excused", ""))
    if excused not in ("", "no", "false", "0", "yes", "true", "1"):
        raise InputError(f'"{values["excused"]}" under excused must be yes or no.')
    return Student(
        id=id,
        name=name,
        aliases=tuple(filter(None, aliases)),
        submitted_at=_time(values.get("submitted_at", "")),
        due_at=_time(values.get("due_at", "")),
        extension_days=float(days.replace(",", ".") or 0),
        excused=excused in ("yes", "true", "1"),
    )


def _time(text: str) -> datetime | None:
    return read_time(text) if text.strip("-") else None


def _refuse_misspellings(table: Table) -> None:
    """A column that is passed over in silence would cost somebody their extension."""
    for title in ("submitted_at", "extension_days"):
        if table.column(title, *COLUMNS[title]) is None:
            for found in table.header:
                if difflib.get_close_matches(key(found), [key(title)], cutoff=0.85):
                    raise InputError(f'{table.path}: if "{found}" means {title}, spell it so.')
