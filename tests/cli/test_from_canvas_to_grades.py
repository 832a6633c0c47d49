"""docs/instructors.md, followed for 200 students. Every grade is worked out again by hand."""

import csv
import json
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest

from command_line import grades, nbviva
from downloads import write, zipped
from nbviva.gradebook.book import Gradebook
from nbviva.gradebook.decisions import Mark
from nbviva.kernel.launch import why_unconfined

DUE = datetime(2026, 10, 6, 6, 59, tzinfo=UTC)
CLASS = range(1000, 1200)
MISSING, PDF, UNMARKED, EXCUSED, EXTENDED, OVERRIDDEN, UNTIMED = range(1001, 1008)
HOURS_LATE = {n: 1 + n % 110 for n in CLASS if n % 7 == 0} | {EXTENDED: 50, UNTIMED: 2}
del HOURS_LATE[MISSING]

SQUARES, MEAN = "np.sum((A[:, None] - B) ** 2, axis=2)", "np.mean(y_true == y_pred)"
# (what the student changes, the points that it costs once the checks are right)
STYLES = [
    ({}, 0),
    ({SQUARES: f"np.sqrt({SQUARES})"}, 3),
    ({"counts[true, guess]": "counts[guess, true]"}, 2),
    ({MEAN: f"100 * {MEAN}"}, 4),
]
ANSWERS = [("A mean blurs the styles.", 4), ("Ones are thin.", 1.5), ("No idea.", 0.25)]
STRICT = "assert_close(student.squared_distances(*sets), distances(*sets))"
LENIENT = STRICT[:-1] + ", own=lambda: np.sqrt(distances(*sets)))"


def notebook_of(n, solution):
    notebook = json.loads(solution)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        for old, new in STYLES[n % 4][0].items():
            source = source.replace(old, new)
        source = source.replace('plt.xlabel("predicted digit")', 'plt.axis("off")')  # quicker
        if "People write a 1" in source:
            source = "Left for last." if n == UNMARKED else ANSWERS[n % 3][0]
        cell["source"] = source
    notebook["cells"].append({"cell_type": "code", "source": f"author = {n}", "metadata": {}})
    return json.dumps(notebook)


def download(solution):
    files = {f"student{PDF}_{PDF}_1_digits.pdf": "%PDF"}
    for n in set(CLASS) - {MISSING, PDF}:
        name, work = ["digits.ipynb", "digits-1.v2.ipynb"][n % 2], notebook_of(n, solution)
        if n % 25 == 0:
            name, work = "work.zip", zipped({"work/mine.ipynb": work})
        files[f"élève{n}{'_LATE' * (n in HOURS_LATE)}_{n}_{n + 5000}_{name}"] = work
    return files


def expected(n):
    if n in (MISSING, PDF, EXCUSED):
        return "EX" if n == EXCUSED else 0
    score = 26 - STYLES[n % 4][1] + Decimal(ANSWERS[n % 3][1]) + (n == OVERRIDDEN)
    hours = HOURS_LATE.get(n, 0) - 48 * (n == EXTENDED)
    days = -(-hours // 24)
    return (score * max(0, 4 - days) / 4).quantize(Decimal("0.01"), ROUND_HALF_UP)


@pytest.mark.skipif(bool(why_unconfined()), reason="needs confinement")
def test_two_hundred_students_go_from_the_download_to_the_upload(tmp_path):
    course = tmp_path / "course"
    nbviva("init", course)
    out = course / "grades/digits"

    def run(*arguments):
        return nbviva(*arguments, cwd=course)

    checks = course / "reference/digits/checks/hidden/test_answers.py"
    corrected = checks.read_text("utf-8")
    assert STRICT in corrected
    checks.write_text(corrected.replace(STRICT, LENIENT), "utf-8")
    solution = (course / "build/digits/solution.ipynb").read_text("utf-8")
    write(course / "submissions.zip", download(solution))
    export = ["Student,ID,SIS Login ID,Section,Digits (771)", "    Points Possible,,,,30.00"]
    export += [f'"{n}, Élève",{n},e{n},A,' for n in CLASS]
    write(course, {"canvas.csv": "\ufeff" + "\r\n".join(export)})

    grade = ("grade", "reference/digits", "submissions.zip")
    run(*grade, "--roster", "canvas.csv", "--due", "2026-10-05 23:59 America/Los_Angeles")
    first = grades(out)
    assert {int(n) for n, (status, _) in first.items() if status == "held"} == set(HOURS_LATE)
    assert (first[str(MISSING)][0], first[str(PDF)][0]) == ("missing", "unreadable")
    assert first["1009"] == ("provisional", "26")  # the square root has slipped through

    # What the marking pages do, whose own tests drive them in a browser.
    with Gradebook(out) as book:
        answers = {n: book.result(str(n)).checks[-1].answer or "" for n in CLASS}
        for text, points in ANSWERS:
            group = {str(n): 0 for n in CLASS if text in answers[n]}
            book.decide_together(group, Mark("Q3:written", points, "See the model."), by="ta")

    times = {n: DUE + timedelta(hours=hours) for n, hours in HOURS_LATE.items()}
    rows = [f"{n},{times[n] if n in times and n != UNTIMED else ''}" for n in CLASS]
    write(course, {"times.csv": "\n".join(["student,submitted_at", *rows])})
    checks.write_text(corrected, "utf-8")
    assert "Ran 198" in run(*grade, "--roster", "times.csv")

    run("submitted", out, UNTIMED, times[UNTIMED])
    run("extend", out, EXTENDED, 2, "--reason", "Illness")
    run("excuse", out, EXCUSED)
    with Gradebook(out) as book:
        [failed] = (
            line.check.id for line in book.grade(str(OVERRIDDEN)).lines[:-1] if not line.points
        )
    run("override", out, OVERRIDDEN, failed, 1, "--reason", "Only the axes are swapped.")
    assert f"1 provisional: {UNMARKED}" in run("export", "canvas", out, "canvas.csv", "--zeros")

    with (out / "upload/canvas.csv").open(encoding="utf-8") as file:
        posted = {int(row[1]): row[-1] for row in list(csv.reader(file))[2:]}
    assert {n: cell if cell == "EX" else Decimal(cell) for n, cell in posted.items()} == {
        n: expected(n) for n in CLASS if n != UNMARKED
    }
    assert all(total == posted.get(int(n)) for n, (s, total) in grades(out).items() if s == "final")
