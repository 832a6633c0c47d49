"""Ids and names are anybody's text. These keep them text in a path and in a spreadsheet."""

import csv
import hashlib
import io
import re
from collections.abc import Iterable

NOT_IN_A_NAME = re.compile(
    r"""[\0-\x1f\x7f-\x9f/\\:*?"<>|%] | ^[.\s]
    | ^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).  # Windows takes these for devices""",
    re.IGNORECASE | re.VERBOSE,
)
MAX_STEM_BYTES = 200

# Where the list separator is a semicolon, a spreadsheet starts a cell after each one.
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,100}[-=+@－＝＋＠])""")


def file_stem(student: str) -> str:
    """The name of a student's files: the id itself, unless a file system would refuse it."""
    stem = NOT_IN_A_NAME.sub(lambda c: "".join(f"%{byte:02X}" for byte in c[0].encode()), student)
    if 0 < len(stem.encode()) <= MAX_STEM_BYTES:
        return stem
    return f"{stem[:40]}%~{hashlib.sha256(student.encode()).hexdigest()[:16]}"


def as_csv(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """With an apostrophe before whatever would be read as a formula. Moodle's "never" is a dash."""
    safe = ([cell if cell == "-" else FORMULA.sub("'", cell) for cell in row] for row in rows)
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(safe)
    return text.getvalue()
