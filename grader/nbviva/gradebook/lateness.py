"""The course's rule for late work."""

import math
from datetime import UTC, datetime, timedelta

from nbviva.course.assignment import Late


def late_days(submitted_at: datetime, deadline: datetime, rule: Late) -> int:
    """Started periods of 24 hours since the grace ran out."""
    # Within one zone Python subtracts clock readings, which is an hour off across a change.
    delay = submitted_at.astimezone(UTC) - deadline.astimezone(UTC)
    return max(0, math.ceil((delay - timedelta(minutes=rule.grace_minutes)) / timedelta(days=1)))


def penalty(score: float, maximum: float, days: int, rule: Late) -> float:
    return min(score, days * rule.rate * (score if rule.base == "earned" else maximum))
