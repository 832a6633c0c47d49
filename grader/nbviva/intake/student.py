"""Who is in the class, and what is known of their handing in."""

import unicodedata
from datetime import datetime

from msgspec import Struct


class Student(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A row of the roster, or somebody who handed in without being on it."""

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # other ids that files may be named by: login, e-mail, …
    submitted_at: datetime | None = None  # with no zone, it is in the due time's
    due_at: datetime | None = None  # the student's own, in place of the class's
    extension_days: float = 0
    excused: bool = False
    flagged_late: bool | None = None  # by Canvas, which does not say how late
    unknown: bool = False  # there is a roster, and they are not on it
    source: str | None = None  # the folder or zip that held their work; None if none did
    moodle_folder: str | None = None


def folded(text: str) -> str:
    """An id as it is compared: macOS decomposes accents, and people vary the case."""
    return unicodedata.normalize("NFC", text).casefold().strip()
