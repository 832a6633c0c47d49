"""A gradebook made by hand, for the tests of the reports and the marking pages."""

from nbviva.course.assignment import read_assignment
from nbviva.gradebook.book import Gradebook
from nbviva.intake.student import Student
from nbviva.results import Cell, Check, Result

TOML = """
title = "Homework 1"
tasks.Q1 = { title = "The gradient", points = 6 }
tasks.Q2 = { title = "Convexity", points = 4, written = { title = "Why it is convex", points = 4 } }
"""
HANDOUT = r"""
# %% [markdown]
# ## Q1 The gradient

# %%
# BEGIN SOLUTION
slope = "model code"
# END SOLUTION

# %% [markdown]
# ## Q2 Convexity

# %% [markdown] tags=["answer"]
# The model answer: $\sigma (1 - \sigma) \ge 0$.
"""


def open_book(folder):
    (folder / "hw1").mkdir()
    (folder / "hw1/assignment.toml").write_text(TOML)
    (folder / "hw1/handout.py").write_text(HANDOUT)
    return Gradebook(folder / "out", read_assignment(folder / "hw1"))


def hand_in(book, student, answer="It curves up.", *, code=None, who=None, **result):
    """Enrol and grade one. `code`, `who` and `result` change the Check, Student and Result."""
    gradient = {"status": "passed", "points": 6} | (code or {})
    written = (
        {"status": "needs-review", "points": 0} if answer else {"status": "failed", "points": 0}
    )
    checks = (
        Check(id="slope", task="Q1", title="It is the slope", max_points=6, **gradient),
        Check(
            id="why", task="Q2", title="Why it is convex", max_points=4, answer=answer, **written
        ),
    )
    others = [other for other in book.students() if other.id != student]
    book.enrol([*others, Student(id=student, **{"source": "folder"} | (who or {}))])
    cells = (Cell(kind="code", source=f"slope = {len(others)}", task="Q1"),)
    book.record(Result(student=student, checks=checks, **{"cells": cells} | result))
