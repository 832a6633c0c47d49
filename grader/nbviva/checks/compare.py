"""Judges a value in stages: type, shape, finite, values."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nbviva.checks.outcomes import Mismatch
from nbviva.checks.wording import SPELT_OUT, is_table, show

Array = NDArray[np.float64]


def reject(value: object, need: str, what: str | None, shown: str = "") -> NoReturn:
    text = f"{shown or f'`{show(value)}`'}, {need}"
    raise Mismatch(value, text, text, what, "Is a `return` missing?" if value is None else "")


def as_array(
    value: Any, shape: Sequence[int | None] | None = None, *, what: str | None = None
) -> Array:
    """`value` as a finite float array of that shape, in which None stands for any length."""
    array = as_shaped(value, shape, what)
    if not np.isfinite(array).all():
        reject(value, "but NaN and infinity are not answers", what)
    return array


def as_shaped(value: Any, shape: Sequence[int | None] | None, what: str | None) -> Array:
    array = np.array(None)
    with suppress(ValueError, TypeError, OverflowError, AssertionError):
        array = np.asarray(value)
        if array.dtype == object:  # a table of mixed types, or huge integers
            array = np.array(np.asarray(array + 0.0).tolist())
    array = np.real_if_close(array) if array.dtype.kind == "c" else array
    if array.dtype.kind not in "biuf":
        kind = "a number" if shape is not None and not shape else "an array of numbers"
        reject(value, f"but it should be {kind}", what)
    array = array.astype(float)
    if shape is None:
        return array
    # A column or a row counts as a vector, and a vector as a matrix that has one of them.
    fitted = array.squeeze() if array.ndim > len(shape) else array
    if fitted.ndim < len(shape):
        spare = [axis for axis, n in enumerate(shape) if n == 1] or [0] * (len(shape) == 1)
        fitted = np.expand_dims(fitted, spare[: len(shape) - fitted.ndim]) if spare else fitted
    if fitted.ndim != len(shape) or any(
        n not in (None, size) for n, size in zip(shape, fitted.shape, strict=True)
    ):
        wanted = f"have shape {tuple(shape)}".replace("None", "any") if shape else "be one number"
        found = f"an array of shape {array.shape}" if array.ndim else ""
        reject(value, f"but it should {wanted}", what, found)
    return fitted


def as_number(value: Any, *, what: str | None = None) -> float:
    """`value` as a finite float."""
    return float(as_array(value, (), what=what))


def as_parts(value: Any, *names: str) -> tuple[Any, ...]:
    """The parts of a tuple that should hold `names`."""
    sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
    if not sequence or len(value) != len(names):
        reject(value, f"but it should be the {len(names)} values {', '.join(names)}", None)
    return tuple(value)


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float = 1e-6,
    atol: float = 1e-9,
    what: str | None = None,
    hint: str = "",
    own: Callable[[], Any] | None = None,
) -> None:
    """Fail with a diagnosis unless `actual` is `expected`, within tolerance.

    `what` names `actual` if it is not just what the student's function returned. `own` gives
    the value that follows from the student's own earlier step, which passes too.
    """
    try:
        compare(actual, expected, rtol, atol, what)
    except Mismatch as mismatch:
        with suppress(AssertionError, ArithmeticError, LookupError, TypeError, ValueError):
            if own:
                return compare(actual, as_array(own()), rtol, atol, what)
        mismatch.hint = mismatch.hint or hint
        raise mismatch from None
    return None


def is_close(actual: Any, expected: Any, *, rtol: float = 1e-6, atol: float = 1e-9) -> bool:
    """Whether `assert_close` would pass."""
    try:
        compare(actual, expected, rtol, atol, None)
    except Mismatch:
        return False
    return True


def compare(actual: Any, expected: Any, rtol: float, atol: float, what: str | None) -> None:
    if isinstance(expected, dict) or (is_table(expected) and is_table(actual)):
        # Matched by label, so that their order does not matter.
        labelled = isinstance(actual, dict) or is_table(actual)
        for key in expected.keys():  # noqa: SIM118 (a Series iterates over its values)
            if not labelled or key not in actual:
                reject(actual, f"but it should have an entry `{show(key)}`", what)
            part = f"the entry {show(key)}{f' of {what}' if what else ''}"
            compare(actual[key], expected[key], rtol, atol, part)
        if len(actual) != len(expected):
            reject(actual, f"but its length should be {len(expected)}", what)
    elif isinstance(expected, str):
        if not isinstance(actual, str) or actual != expected:
            raise differs(actual, f"`{show(actual)}`", show(expected), what)
    else:
        wanted = as_shaped(expected, None, "the value to compare with")
        found = (as_array if np.isfinite(wanted).all() else as_shaped)(
            actual, wanted.shape, what=what
        )
        if not (found == wanted).all():  # far quicker than `isclose`, and often enough
            compare_values(actual, found, wanted, ~np.isclose(found, wanted, rtol, atol), what)


def compare_values(actual: Any, found: Array, wanted: Array, wrong: Any, what: str | None) -> None:
    if not wrong.any():
        return
    at = tuple(int(n) for n in np.argwhere(wrong)[0]) if found.ndim else ()
    digits = 6 if show(found[at]) != show(wanted[at]) else 12
    if found.size <= SPELT_OUT:
        raise differs(actual, f"`{show(found, digits)}`", show(wanted, digits), what)
    shown = (
        f"an array of shape {found.shape} that is wrong in {wrong.sum()} of its entries. "
        f"At {list(at)} it has `{show(found[at], digits)}`"
    )
    raise differs(actual, shown, show(wanted[at], digits), what)


def differs(actual: object, shown: str, expected: str, what: str | None) -> Mismatch:
    return Mismatch(actual, f"{shown}, expected `{expected}`", f"{shown}, which is not right", what)


def numerical_gradient(f: Callable[[Array], Any], x: ArrayLike, step: float = 1e-5) -> Array:
    """The gradient of the scalar function f at x, by central differences."""
    point = np.asarray(x, float)
    moves = step * np.eye(point.size).reshape(-1, *point.shape)
    rises = [as_number(f(point + move)) - as_number(f(point - move)) for move in moves]
    return np.reshape(np.array(rises) / (2 * step), point.shape)
