"""Recognises a function by what it answers to a set of calls.

Only digests of the answers are kept, so they can go to students without giving anything away.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from nbviva.checks.compare import as_shaped
from nbviva.checks.outcomes import Mismatch, Raised
from nbviva.examiner.exam import Probe
from nbviva.kernel import wire

MOST_ARGUMENTS = 5  # their orders are all tried


def digest(value: Any) -> str:
    """The same for values that agree to about five digits, as lists, columns or vectors."""
    try:
        array = as_shaped(value, None, None).squeeze()
        with np.errstate(all="ignore"):
            # The offset keeps round numbers away from the edges of the steps.
            steps = np.floor(np.arcsinh(array * 1e3) * 1e5 + 1 / np.pi)
        content = repr(array.shape).encode() + np.nan_to_num(steps, nan=0.5).tobytes()
    except Mismatch:
        parts = sorted(value.items(), key=repr) if isinstance(value, dict) else value
        nested = isinstance(parts, list | tuple)
        content = repr([digest(part) for part in parts] if nested else value).encode()
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def answer(function: Callable[..., Any], call: bytes, order: Sequence[int] | None = None) -> str:
    args, options = wire.decode(call)
    if order is not None:
        given = [*args, *options.values()]
        args, options = [given[position] for position in order], {}
    try:
        return digest(function(*args, **options))
    except Raised as error:
        return digest(f"{error.kind}: {error.text}")


def mistake_like(function: Callable[..., Any], probes: Sequence[Probe]) -> str | None:
    """The known mistake that agrees with `function` on every probe."""
    found = alike(function, probes, exposed(probes), None)
    return found[0] if len(found) == 1 else None


def exposed(probes: Sequence[Probe]) -> list[str]:
    names = (n for probe in probes for n, wrong in probe.mistakes.items() if wrong != probe.right)
    return list(dict.fromkeys(names))


def alike(
    function: Callable[..., Any],
    probes: Sequence[Probe],
    candidates: Iterable[str],
    order: Sequence[int] | None,
) -> list[str]:
    """Those of the candidates that answer as `function` does. The solution's name is ""."""
    left = list(candidates)
    for probe in probes:
        if left:
            theirs = answer(function, probe.call, order)
            left = [name for name in left if probe.mistakes.get(name, probe.right) == theirs]
    return left


def arity(probes: Sequence[Probe]) -> int:
    return max(sum(map(len, wire.decode(probe.call))) for probe in probes)


def order_like(
    function: Callable[..., Any], probes: Sequence[Probe], *, right: bool
) -> tuple[int, ...] | None:
    """An order of arguments in which `function` behaves as the solution, or as a mistake."""
    count = arity(probes)
    whole = [probe for probe in probes if sum(map(len, wire.decode(probe.call))) == count]
    # A mistake that always gives the same, such as an error, would match too much.
    telling = [n for n in exposed(whole) if len({probe.mistakes[n] for probe in whole}) > 1]
    for order in permutations(range(count)) if count <= MOST_ARGUMENTS else ():
        if alike(function, whole[::-1], [""] if right else telling, order):
            return order
    return None
