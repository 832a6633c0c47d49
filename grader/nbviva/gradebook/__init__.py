"""Keeps marks, and works out lateness and totals."""

from nbviva.gradebook.book import Gradebook
from nbviva.gradebook.decisions import (
    Decision,
    Due,
    Entry,
    Excusal,
    Extension,
    Mark,
    MatchVerdict,
    Override,
    RubricItem,
    SubmissionTime,
)
from nbviva.gradebook.grade import Grade, GradeLine, Standing
from nbviva.gradebook.vetting import Conflict
from nbviva.rounding import rounded, shown

__all__ = [
    "Conflict",
    "Decision",
    "Due",
    "Entry",
    "Excusal",
    "Extension",
    "Grade",
    "GradeLine",
    "Gradebook",
    "Mark",
    "MatchVerdict",
    "Override",
    "RubricItem",
    "Standing",
    "SubmissionTime",
    "rounded",
    "shown",
]
