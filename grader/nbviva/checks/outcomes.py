"""The ways in which a check ends without passing. All but one are AssertionErrors."""

from dataclasses import dataclass
from typing import NoReturn


@dataclass
class Mismatch(AssertionError):
    """A value is wrong. Both texts read on from "f(x) gave" or "x is"."""

    value: object
    text: str
    discreet: str  # without the expected value, for hidden checks
    what: str | None = None
    hint: str = ""

    def __str__(self) -> str:
        return f"{self.what or 'the value'} is {self.text}. {self.hint}"


@dataclass
class Missing(AssertionError):
    name: str
    unanswered: bool  # it is there, as the template left it


@dataclass
class Raised(AssertionError):
    kind: str
    text: str
    culprit: str  # the student's line


class Stopped(AssertionError):
    """A call hit a limit or ended its process."""


@dataclass
class Suspected(AssertionError):
    mistake: str


class NeedsReview(Exception):
    pass


def suspect(mistake: str, condition: object) -> None:
    """Fail, naming this entry of `mistakes.py`, if the condition holds."""
    if condition:
        raise Suspected(mistake)


def needs_review(reason: str) -> NoReturn:
    """Hand the check to a person."""
    raise NeedsReview(reason)
