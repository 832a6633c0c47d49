"""Runs a notebook in a confined kernel, and carries data to and from it."""
