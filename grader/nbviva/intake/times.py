"""Times as people type them and as spreadsheets save them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from nbviva.errors import InputError

ZONE_NAME = re.compile(r"\s([A-Za-z_]+/[A-Za-z_/-]+)$")
DAY_AND_MONTH = re.compile(r"(?<![\d:/.-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b")
# dateutil reads "UTC+2" the POSIX way, as two hours *behind* UTC. People mean ahead.
UTC_BEFORE_OFFSET = re.compile(r"(UTC|GMT)\s*(?=[+-]\d)", re.IGNORECASE)


def read_time(text: str) -> datetime:
    """The time that `text` spells, with its zone if it has one. Nothing is guessed."""
    spelling, zone = UTC_BEFORE_OFFSET.sub("", text.strip()), None
    if named := ZONE_NAME.search(spelling):
        spelling = spelling[: named.start()]
        try:
            zone = ZoneInfo(named[1])
        except (KeyError, ValueError, OSError):
            raise InputError(f'"{named[1]}" is no time zone. Use one like Europe/Paris.') from None
    time = _parse(spelling)
    if time is None or not 1970 <= time.year <= 2200:
        raise InputError(
            f'"{text}" is not a date with a time of day. Write it as 2026-10-05 23:59.'
        )
    return time.replace(tzinfo=time.tzinfo or zone)


def read_due(text: str) -> datetime:
    """A due time, which must say its zone so that lateness is the same on every machine."""
    due = read_time(text)
    if due.tzinfo is None:
        raise InputError(
            f'The due time "{text}" has no time zone. '
            f'Write it as "{due:%Y-%m-%d %H:%M} America/New_York" or {due:%Y-%m-%dT%H:%M}-05:00.'
        )
    return due


def _parse(text: str) -> datetime | None:
    with suppress(ValueError):
        if ":" in text:
            return datetime.fromisoformat(text)
    day_first = False
    if date := DAY_AND_MONTH.search(text):
        first, second = int(date[1]), int(date[3])
        day_first = date[2] == "."  # nobody writes the month first with dots
        if not day_first and first != second and max(first, second) <= 12:
            raise InputError(
                f'"{text}" can have the day or the month first. Write it as year-month-day.'
            )
    with suppress(ValueError, OverflowError):
        # Whatever the text leaves out is taken from the default, so two defaults expose it.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))
        )
        if one == other:
            return one
    return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name:
        raise InputError(f'"{name}" can stand for several zones. Write an offset such as -05:00.')
    return None
