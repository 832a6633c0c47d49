"""Undoes what a check did to the notebook's names, so that it changes no other verdict."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from nbviva.kernel.inside.figures import Gallery

LARGEST = 2**14  # entries of a list or an array that is worth copying for each check


@contextmanager
def traceless(namespace: dict[str, Any], gallery: Gallery) -> Iterator[None]:
    own = [value for name, value in namespace.items() if name[0] != "_"]
    undo = [restorer(value) for value in [gallery.figures, *own]]
    names, figures = dict(namespace), set(plt.get_fignums())
    try:
        yield
    finally:
        for name in namespace.keys() - names.keys():
            del namespace[name]
        namespace.update(names)
        for restore in filter(None, undo):
            restore()
        for number in set(plt.get_fignums()) - figures:
            plt.close(number)


def restorer(value: Any) -> Callable[[], object] | None:
    """What puts a generator, a container or an array back as it is now."""
    saved: Any
    match value:
        case np.random.Generator():
            saved = value.bit_generator.state
            return lambda: setattr(value.bit_generator, "state", saved)
        case np.random.RandomState():
            saved = value.get_state(legacy=False)
            return lambda: value.set_state(saved)
        case random.Random() if type(value) is random.Random:
            saved = value.getstate()
            return lambda: value.setstate(saved)
        case np.ndarray() if value.size <= LARGEST and value.flags.writeable:
            saved = value.copy()
            return lambda: np.copyto(value, saved) if value.shape == saved.shape else None
        case list() if len(value) <= LARGEST:
            saved = value[:]
            return lambda: value.__setitem__(slice(None), saved)
        case dict() | set() if type(value) in (dict, set) and len(value) <= LARGEST:
            saved = value.copy()
            return lambda: (value.clear(), value.update(saved))
    return None
