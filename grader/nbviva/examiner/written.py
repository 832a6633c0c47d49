"""Finds a written answer, wherever the student put it."""

import re
from collections.abc import Sequence

from nbviva.course.cells import Cell, mentions
from nbviva.course.handout import PLACEHOLDER, answer_label
from nbviva.examiner.exam import Exam, Question
from nbviva.results import Check

SENTENCE = 12  # words in comments, from which they may be an answer


def find_answer(question: Question, cells: Sequence[Cell], exam: Exam) -> Check:
    task = question.task
    given = {squeezed(part) for cell in exam.template for part in paragraphs(cell.source)}
    prose = [(cell, text) for cell in cells if (text := own_prose(cell, given))]
    label = answer_label(task)
    if found := [text for cell, text in prose if cell.task == task or label in cell.source]:
        return question.verdict(
            "needs-review", "A person will mark this.", answer="\n\n".join(found)
        )

    # Not where it belongs: show a person whatever could be it.
    untouched = any(cell.task == task and PLACEHOLDER in cell.source for cell in cells)
    written = {name for name, other in exam.settings.tasks.items() if other.written}
    found = [
        text
        for cell, text in prose
        if not untouched or mentions(text, task) or (cell.task not in written and is_long(text))
    ]
    has_section = any(cell.task == task for cell in cells)
    section = [cell for cell in cells if cell.task == task or not has_section]
    if is_long(comments := own_comments(section, exam.template)):
        found.append(comments)
    if found:
        reason = "No answer was found in this task's place, so a person will look for it."
        return question.verdict("needs-review", reason, answer="\n\n".join(found))
    return question.verdict(
        "blocked", f"No answer was found. Write it in a Markdown cell of {task}."
    )


def paragraphs(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text)


def squeezed(text: str) -> str:
    return "".join(text.split())


def is_long(text: str) -> bool:
    return len(text.split()) >= SENTENCE


def own_prose(cell: Cell, given: set[str]) -> str:
    """What the student added to the handout's text."""
    if cell.kind != "markdown":
        return ""
    text = re.sub(r"\*\*Answer to \S+\*\*", "", cell.source).replace(PLACEHOLDER, "")
    own = (part for part in paragraphs(text) if squeezed(part) not in given)
    return "\n\n".join(part for part in own if "colab-badge" not in part).strip()


def own_comments(cells: Sequence[Cell], template: Sequence[Cell]) -> str:
    given = {line.strip() for cell in template for line in cell.source.split("\n")}
    lines = (line.strip() for c in cells if c.kind == "code" for line in c.source.split("\n"))
    own = (line for line in lines if line not in given and line.startswith(("#", "print(", '"')))
    return "\n".join(line.lstrip("# ") for line in own)
