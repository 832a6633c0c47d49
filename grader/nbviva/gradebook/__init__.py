"""Keeps marks, and works out lateness and totals."""
