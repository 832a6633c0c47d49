"""Sends an assignment out: to students, and to Gradescope."""
