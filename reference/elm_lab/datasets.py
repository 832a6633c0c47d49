"""Writes the lab's six text files: four of digits, cut from MNIST, and two of letters."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from letters import synthetic_letters

LETTER_FILES = ("data_char.txt", "labels_char.txt")

DIGITS = """\
The digits are from MNIST, by Yann LeCun, Corinna Cortes and Christopher Burges (CC BY-SA 3.0).
"""
REAL = "The letters are handwritten, and were supplied by your course.\n"
SYNTHETIC = "The letters are SYNTHETIC: a program drew them, not a person.\n"


def write(sources: Sequence[Path], folder: Path) -> None:
    mnist, lab = sources
    write_digits(mnist, json.loads((lab / "digit_rows.json").read_text()), folder)
    real = all((lab / name).is_file() for name in LETTER_FILES)
    if real:
        for name in LETTER_FILES:
            shutil.copyfile(lab / name, folder / name)
    else:
        for name, table in zip(LETTER_FILES, synthetic_letters(), strict=True):
            np.savetxt(folder / name, table, fmt="%d")
    (folder / "README.txt").write_text(DIGITS + (REAL if real else SYNTHETIC))


def write_digits(mnist: Path, rows: dict[str, list[int]], folder: Path) -> None:
    with np.load(mnist) as archive:
        X, y = archive["X"], archive["y"]
    for part in ("train", "test"):
        np.savetxt(folder / f"data_{part}1.txt", X[rows[part]], fmt="%d")
        np.savetxt(folder / f"labels_{part}1.txt", y[rows[part]], fmt="%d")
