"""Runs notebooks without nbviva: `bare.py otter|nbclient|cells NOTEBOOK…`."""

import io
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

OWN_LINES = re.compile(r"(?m)^(from nbviva import check|check\(.*\))$")


def sources(notebook: str) -> list[str]:
    saved = json.loads(Path(notebook).read_bytes())["cells"]
    return [OWN_LINES.sub("", "".join(c["source"])) for c in saved if c["cell_type"] == "code"]


def otter(notebook: str) -> None:
    from otter.api import grade_submission

    score = grade_submission(notebook, "autograder.zip", quiet=True).total
    Path(notebook).with_suffix(".score").write_text(str(score))


def nbclient(notebook: str) -> None:
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [new_code_cell(source) for source in sources(notebook)]
    NotebookClient(new_notebook(cells=cells), allow_errors=True).execute()


def cells(notebook: str) -> None:
    """The least that running a notebook can cost."""
    import matplotlib.pyplot as plt

    def show() -> None:
        for number in plt.get_fignums():
            plt.figure(number).savefig(io.BytesIO())
        plt.close("all")

    plt.show, names = show, {}
    for source in sources(notebook):
        with suppress(Exception):
            exec(source, names)
        show()


if __name__ == "__main__":
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # each has one core
    for path in sys.argv[2:]:
        {"otter": otter, "nbclient": nbclient, "cells": cells}[sys.argv[1]](path)
