"""How points, verdicts and other people's text read in every report."""

import re
from collections.abc import Sequence

from nbviva.results import Check, Status
from nbviva.rounding import shown

SIGNS: dict[Status, str] = {
    "passed": "✓",
    "failed": "✗",
    "blocked": "○",
    "needs-review": "?",
    "grader-error": "!",
}

# Controls, the marks that reverse the direction of text, and halves of characters.
UNPRINTABLE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """`text` with whatever could steer a terminal spelt out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def score(check: Check) -> str:
    """Such as 5/10. A verdict that is still open is never shown as a zero."""
    undecided = check.points is None or check.status in ("needs-review", "grader-error")
    return f"{'–' if undecided else shown(check.points)}/{shown(check.max_points)}"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def split_code(message: str) -> list[tuple[str, bool]]:
    """The pieces of a message, each with whether it stood in `backticks`."""
    pieces = re.split(r"`([^`\n]+)`", visible(message))
    return [(piece, bool(n % 2)) for n, piece in enumerate(pieces)]


def summary(checks: Sequence[Check]) -> str:
    """Such as: 3 of 4 checks passed, 12/20 points. A person will mark 1 more."""
    judged = [check for check in checks if check.status in ("passed", "failed", "blocked")]
    passed = sum(check.status == "passed" for check in judged)
    earned = shown(sum(check.points or 0 for check in judged))
    possible = shown(sum(check.max_points for check in judged))
    text = f"{passed} of {count(len(judged), 'check')} passed, {earned}/{possible} points."
    if waiting := sum(check.status == "needs-review" for check in checks):
        text += f" A person will mark {waiting} more."
    if broken := sum(check.status == "grader-error" for check in checks):
        text += f" The grader failed on {broken} more, which is not your fault."
    return text
