"""The error that a person can put right."""


class InputError(Exception):
    """Names the file, the cause and the way out. Shown as it is, with no traceback."""
