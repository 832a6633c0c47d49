"""Makes chance repeat itself, so that one submission always gets one score."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.random import bit_generator

entropy = random.Random()  # what `default_rng()` draws on in place of the system's


def seed() -> None:
    bit_generator.randbits = entropy.getrandbits  # type: ignore[attr-defined]
    entropy.seed(0)
    random.seed(0)
    np.random.seed(0)


@contextmanager
def afresh() -> Iterator[None]:
    """Start from the seed, and leave the notebook's own draws as they would have been."""
    source = getattr(bit_generator, "randbits", None)
    states = entropy.getstate(), random.getstate(), np.random.get_state()
    seed()
    try:
        yield
    finally:
        bit_generator.randbits = source  # type: ignore[attr-defined]
        entropy.setstate(states[0])
        random.setstate(states[1])
        np.random.set_state(states[2])
