"""The entries of `mistakes.py`."""
