"""The error that a person can put right."""

from collections.abc import Sequence


class InputError(Exception):
    """Names the file, the cause and the way out. Shown as it is, with no traceback."""


def some(names: Sequence[str], most: int = 10) -> str:
    """A list short enough for a message."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
