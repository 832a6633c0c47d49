"""Reads an assignment: its settings, its handout and its catalogue of answers."""

import sys

# Where Jupyter is installed, importing nbformat has jsonschema build a grammar of URLs with this.
# That takes seconds, and no notebook format uses it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
