"""What people decide. Each decision is added to the history, and the latest on a subject holds."""

import secrets
from datetime import datetime

from msgspec import Struct, field

from nbviva.results import Match


class _Decision(Struct, frozen=True, tag=True, tag_field="kind"):
    @property
    def subject(self) -> str:
        return type(self).__name__


class Mark(_Decision, frozen=True):
    """A marker's judgement: `points` plus those of the rubric `items`, kept within the range."""

    check: str
    points: float
    comment: str = ""
    items: tuple[str, ...] = ()
    fingerprint: str = ""  # the `GradeLine.fingerprint` that was judged; by default the present one

    @property
    def subject(self) -> str:
        return f"Mark {self.check}"


class Override(_Decision, frozen=True):
    """Points in place of any other verdict on a check. None withdraws the override."""

    check: str
    points: float | None
    reason: str
    fingerprint: str = ""

    @property
    def subject(self) -> str:
        return f"Override {self.check}"


class MatchVerdict(_Decision, frozen=True):
    match: Match
    accepted: bool

    @property
    def subject(self) -> str:
        return f"MatchVerdict {self.match.name} {self.match.theirs} {self.match.order}"


class Extension(_Decision, frozen=True):
    days: float
    reason: str = ""


class Excusal(_Decision, frozen=True):
    excused: bool = True
    reason: str = ""


class SubmissionTime(_Decision, frozen=True):
    at: datetime
    reason: str = ""
    fingerprint: str = ""  # of the files that were handed in at that time


class Due(_Decision, frozen=True):
    """The class's due time as it was typed, which keeps the name of its zone."""

    text: str


class RubricItem(_Decision, frozen=True):
    """A reusable comment on one check, with the points that it adds or, if negative, takes."""

    check: str
    text: str
    points: float
    retired: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def subject(self) -> str:
        return f"RubricItem {self.id}"


Decision = Mark | Override | MatchVerdict | Extension | Excusal | SubmissionTime | Due | RubricItem


class Entry(Struct, frozen=True):
    """A decision in the history."""

    version: int
    at: datetime
    by: str
    student: str | None  # None for the whole class
    decision: Decision
