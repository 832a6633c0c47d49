"""Puts an assignment's checks to each submission, and gives the verdicts."""
