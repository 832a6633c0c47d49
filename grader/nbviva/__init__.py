"""nbviva runs a notebook in a closed room and questions it from outside."""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    """`from nbviva import check` starts to watch the notebook. Nothing else pays for that."""
    if name != "check":
        raise AttributeError(f"module 'nbviva' has no attribute {name!r}")
    return importlib.import_module("nbviva.selfcheck.live").watch()
