"""The data folder: MNIST, stored uncompressed because every notebook loads it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np


def write(sources: Sequence[Path], folder: Path) -> None:
    with np.load(sources[0]) as mnist:
        np.savez(folder / "mnist.npz", X=mnist["X"], y=mnist["y"])
