"""Reads a table as spreadsheets and LMSs save it: CSV with any usual delimiter, or .xlsx."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nbviva.course.assignment import MB
from nbviva.errors import InputError
from nbviva.intake.archive import DAMAGE, open_zip

LIMIT_MB = 64


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]  # by their number in a spreadsheet; as long as the header
    delimiter: str

    def column(self, *names: str) -> int | None:
        """The place of the first of `names` that is a column, however it is spelt."""
        keys = [key(title) for title in self.header]
        for name in map(key, names):
            if keys.count(name) > 1:
                title = self.header[keys.index(name)]
                raise InputError(f'{self.path} has two columns "{title}". Keep one.')
            if name in keys:
                return keys.index(name)
        return None


def key(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def read_table(path: Path, is_header: Callable[[list[str]], object], needs: str) -> Table:
    """The table under the first row whose keys satisfy `is_header`. Titles above it are skipped."""
    _check_size(path, path.stat().st_size)
    for delimiter, rows in _sheets(path) if path.suffix.lower() == ".xlsx" else _readings(path):
        for number, header in enumerate(rows[:50], 1):
            if is_header([key(title) for title in header]):
                below = enumerate(rows[number:], number + 1)
                return Table(path, header, dict(_fitted(path, header, below)), delimiter)
    raise InputError(f"{path} has no header row with {needs}.")


def _fitted(
    path: Path, header: list[str], rows: Iterator[tuple[int, list[str]]]
) -> Iterator[tuple[int, list[str]]]:
    for number, row in rows:
        if "".join(row[len(header) :]).strip():
            raise InputError(
                f"{path}, row {number} has more cells than the header. "
                "Put quotes around a name that holds a comma."
            )
        if "".join(row).strip() and row != header:
            yield number, (row + [""] * len(header))[: len(header)]


def _readings(path: Path) -> list[tuple[str, list[list[str]]]]:
    """The file as each delimiter divides it, the one that finds most cells first."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8" or .xlsx.') from None
    readings, faults = [], []
    for delimiter in ",;\t":
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            readings.append((delimiter, list(reader)))
        except csv.Error as error:
            faults.append(f"{path}, line {reader.line_num}: {error}. Look for a stray quote.")
    if not readings:
        raise InputError(faults[0])
    return sorted(readings, key=lambda reading: -sum(map(len, reading[1][:50])))


def _sheets(path: Path) -> list[tuple[str, list[list[str]]]]:
    import openpyxl

    with open_zip(path, path) as archive:
        _check_size(path, sum(entry.file_size for entry in archive.infolist()))
    try:
        sheets = openpyxl.load_workbook(path, read_only=True, data_only=True).worksheets
        return [(",", [[_text(cell) for cell in row] for row in sheet.rows]) for sheet in sheets]
    except (*DAMAGE, KeyError, SyntaxError) as error:
        raise InputError(f"{path} is not a workbook ({error}). Save it as CSV.") from None


def _text(cell: Any) -> str:
    # A date comes back as its midnight, which nobody typed.
    if isinstance(cell.value, datetime) and "h" not in cell.number_format.lower():
        return str(cell.value).removesuffix(" 00:00:00")
    return "" if cell.value is None else str(cell.value)


def _check_size(path: Path, size: int) -> None:
    if size > LIMIT_MB * MB:
        raise InputError(f"{path} is over the limit of {LIMIT_MB} MB for a table of students.")
