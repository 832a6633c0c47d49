"""Runs in the peers' environment: `in_peers.py otter|nbclient NOTEBOOK…`."""

import sys
from pathlib import Path


def otter(notebook: str) -> None:
    from otter.api import grade_submission

    score = grade_submission(notebook, "autograder.zip", quiet=True).total
    Path(notebook).with_suffix(".score").write_text(str(score))


def nbclient(notebook: str) -> None:
    import nbformat
    from nbclient import NotebookClient

    NotebookClient(nbformat.read(notebook, 4), allow_errors=True).execute()


if __name__ == "__main__":
    for path in sys.argv[2:]:
        {"otter": otter, "nbclient": nbclient}[sys.argv[1]](path)
