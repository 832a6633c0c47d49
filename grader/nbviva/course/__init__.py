"""Reads an assignment: its settings, its handout and its catalogue of answers."""
