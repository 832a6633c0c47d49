"""Puts real letters in the place of the synthetic ones, and rebuilds the assignment."""

import argparse
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
from datasets import LETTER_FILES
from numpy.typing import NDArray
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

ASSIGNMENT = Path(__file__).resolve().parent
FIXTURES = ASSIGNMENT.parents[1] / "fixtures" / "elm_lab"


def read_letters(source: Path) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Images of shape (n, 320) and n labels, from the lab's folder or from Binary Alphadigits."""
    if source.suffix == ".mat":
        capitals = loadmat(str(source))["dat"][10:]
        images = np.array([image.ravel() for image in capitals.ravel()])
        labels = np.arange(capitals.size, dtype=float) // capitals.shape[1]
    else:
        images, labels = (np.loadtxt(source / name) for name in LETTER_FILES)
    if images.shape != (len(labels), 320) or not np.isin(images, (0, 1)).all():
        raise ValueError("each label needs a row of 320 pixels, all 0 or 1")
    if set(labels) != set(range(26)):
        raise ValueError("the labels must be the numbers 0 to 25")
    return images.astype(np.intp), labels.astype(np.intp)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument(
        "source",
        nargs="?",
        type=Path,
        help="binaryalphadigs.mat, or the folder that holds data_char.txt and labels_char.txt",
    )
    choice.add_argument("--synthetic", action="store_true", help="go back to the synthetic letters")
    source = parser.parse_args().source
    if source is None:
        for name in LETTER_FILES:
            (FIXTURES / name).unlink(missing_ok=True)
    else:
        try:
            letters = read_letters(source)
        except (OSError, KeyError, ValueError, MatReadError) as error:
            parser.error(f"{source} cannot be read as the letters: {error}")
        for name, table in zip(LETTER_FILES, letters, strict=True):
            np.savetxt(FIXTURES / name, table, fmt="%d")
    nbviva = shutil.which("nbviva", path=sysconfig.get_path("scripts")) or "nbviva"
    return subprocess.call([nbviva, "build", str(ASSIGNMENT)])


if __name__ == "__main__":
    sys.exit(main())
