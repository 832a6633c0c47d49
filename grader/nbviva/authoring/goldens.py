"""Computes `golden.json` from the solutions."""

import json
import math
import re
from pathlib import Path
from typing import Any

from nbviva.course.assignment import Assignment
from nbviva.files import write_whole


def write_goldens(assignment: Assignment, data: Path) -> None:
    """A file that is right but for rounding stays as it is, so another BLAS changes nothing."""
    compute = assignment.load("goldens").get("compute")
    if compute is None:
        return
    path = assignment.folder / "golden.json"
    goldens = compute(data, assignment.settings.parameters)
    text = json.dumps(goldens, indent=1, ensure_ascii=False, default=lambda array: array.tolist())
    if not (path.exists() and agree(json.loads(path.read_bytes()), json.loads(text))):
        rows = re.sub(r"\[[-+\d.eE,\s]+\]", lambda row: json.dumps(json.loads(row[0])), text)
        write_whole(path, rows + "\n")


def agree(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and all(map(agree, old.values(), new.values()))
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(agree, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9)
    return bool(old == new)
