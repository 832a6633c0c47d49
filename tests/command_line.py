"""Runs `nbviva` as an instructor does."""

import csv
import subprocess
import sys
from pathlib import Path

NBVIVA = Path(sys.executable).with_name("nbviva")


def nbviva(*arguments, status=0, **options):
    command = [NBVIVA, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: (row["status"], row["total"]) for row in csv.DictReader(file)}
