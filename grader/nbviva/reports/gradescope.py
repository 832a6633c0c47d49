"""A grade as Gradescope's `results.json`."""

from nbviva.gradebook.grade import Grade
from nbviva.reports.words import count, visible
from nbviva.results import Check, Result
from nbviva.rounding import rounded, shown

# By default Gradescope would render HTML.
AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
LATER: dict[str, object] = {"visibility": "after_published"}
WITHHELD = "Run `nbviva check` for the reason. It is given here too when grades are published."


def not_graded(why: str = "The grader failed, through no fault of yours.") -> dict[str, object]:
    """Gradescope demands a score."""
    text = f"This submission was NOT GRADED, and the 0 is not its mark. {why} Tell your instructor."
    return AS_TEXT | {"score": 0, "output": text, "stdout_visibility": "hidden"}


def results(grade: Grade, safe: Result | None) -> dict[str, object]:
    """Until grades are published, only the words of `safe` are shown."""
    checks = [line.check for line in grade.lines]
    if all(check.status == "grader-error" for check in checks):
        return not_graded()
    reasons = {check.id: check.message for check in safe.checks} if safe else {}
    tests, withheld = [], [*grade.notes]
    for check in checks:
        if check.hidden:
            tests.append(entry(check, check.message) | LATER)
        elif check.status == "passed" or check.id.endswith(":written"):
            tests.append(entry(check, check.message))
        else:
            tests.append(entry(check, reasons.get(check.id) or WITHHELD))
            withheld += [] if reasons.get(check.id) else [f"{check.task}: {check.message}"]
    withheld += [f"{rule} That costs {shown(points)}." for rule, points in grade.deductions]
    said = [safe.problem or "", *safe.notes] if safe else []
    if grade.late_days:
        said.append(f"It was handed in {count(grade.late_days, 'day')} late.")
        withheld.append(f"Lateness costs {shown(grade.penalty)}.")
    if grade.status == "grader-error":
        said.append("The grader failed on some checks, so the score is low. Tell your instructor.")
    if withheld:
        tests.append({"name": "Notes", "output": visible("\n".join(withheld)), **LATER})
    return AS_TEXT | {
        "score": rounded(grade.score - grade.penalty),
        "output": visible("\n".join(filter(None, said))),
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def entry(check: Check, message: str) -> dict[str, object]:
    """A verdict that is still open has no score, where a zero would mislead."""
    test: dict[str, object] = {"name": f"{check.task} {check.title}", "output": visible(message)}
    if check.status in ("needs-review", "grader-error"):
        return test | {"name": f"{test['name']} ({shown(check.max_points)} to be marked by hand)"}
    return test | {
        "status": "passed" if check.status == "passed" else "failed",
        "score": rounded(check.points or 0),
        "max_score": rounded(check.max_points),
    }
