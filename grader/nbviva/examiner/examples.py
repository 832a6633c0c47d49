"""Draws a property's examples once, so that every student gets the same, smallest first."""

from typing import Any
from unittest.mock import patch

import hypothesis
import numpy as np
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from nbviva.checks.wording import show
from nbviva.kernel import wire

KEPT = 30
DRAWN = 6  # for each that is kept: the smallest of many stand in for shrinking


def draw_examples(test: Any, *, seed: int = 0, times: int = 1) -> list[bytes]:
    """Raises WireError for an example that is not data."""
    kept = KEPT
    if hasattr(test, "_hypothesis_internal_settings_applied"):
        kept = test._hypothesis_internal_use_settings.max_examples
    count, kept = kept * max(DRAWN, times), kept * times
    sizes: dict[bytes, int] = {}

    def note(example: dict[str, Any]) -> bytes:
        sizes[message := wire.encode(example)] = size(example)
        if not same_types(example, wire.decode(message)):
            raise wire.WireError("it would come back as another type")
        return message

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(hypothesis.strategies.fixed_dictionaries(test.hypothesis._given_kwargs))
    def draw(example: dict[str, Any]) -> None:
        note(example)

    # Hypothesis also draws the constants of whichever local modules happen to be imported.
    with patch.object(providers, "_get_local_constants", Constants):
        draw()
    drawn = sorted(sizes, key=sizes.__getitem__)
    small = kept // 3
    chosen = {*drawn[:small], *spread(drawn[small:], kept - small)}
    names = list(test.hypothesis._given_kwargs)
    for given in getattr(test, "hypothesis_explicit_examples", ()):
        chosen.add(note(given.kwargs or dict(zip(names, given.args, strict=True))))
    return sorted(chosen, key=lambda message: (sizes[message], message))


def spread(items: list[Any], count: int) -> list[Any]:
    """At most `count` of the items, evenly from the last back to the first."""
    places = np.linspace(len(items) - 1, 0, min(count, len(items))).round().astype(int)
    return [items[place] for place in reversed(places)]


def size(value: Any) -> int:
    """About as long as it is to read."""
    if isinstance(value, np.ndarray):
        return 4 * value.size + sum(len(show(x)) for x in value.ravel()[:64].tolist())
    if isinstance(value, list | tuple | dict):
        return sum(map(size, value.values() if isinstance(value, dict) else value))
    return len(show(value))


def same_types(before: Any, after: Any) -> bool:
    if isinstance(before, list | tuple | dict):
        values = [list(x.values() if isinstance(x, dict) else x) for x in (before, after)]
        return type(before) is type(after) and all(map(same_types, *values))
    return True
