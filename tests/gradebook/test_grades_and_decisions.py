import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace

from nbviva.course.assignment import Assignment, Late, Settings, Task
from nbviva.errors import InputError
from nbviva.gradebook.book import Gradebook
from nbviva.gradebook.database import FORMAT, Database, metadata
from nbviva.gradebook.decisions import (
    Due,
    Excusal,
    Extension,
    Mark,
    MatchVerdict,
    Override,
    RubricItem,
    SubmissionTime,
)
from nbviva.gradebook.vetting import Conflict
from nbviva.intake.student import Student
from nbviva.results import Cell, Check, Match, Result
from nbviva.rounding import shown
from small_class import hand_in, open_book

DUE = datetime(2026, 10, 5, 12, tzinfo=UTC)
WRONG = {"status": "failed", "points": 0, "message": "Wrong sign."}
OTHER_CODE = (Cell(kind="code", source="slope = 'changed'"),)


@pytest.fixture
def book(tmp_path):
    with open_book(tmp_path) as book:
        book.decide(None, Due(DUE.isoformat()), by="staff")
        yield book


def standing(book, student="s1"):
    grade = book.grade(student)
    return grade.status, grade.total


def under(book, **late):
    assignment = Assignment(book.assignment.folder, replace(book.settings, late=Late(**late)))
    return Gradebook(book.folder, assignment)


def test_a_total_is_provisional_until_a_person_has_marked(book):
    hand_in(book, "s1")
    assert standing(book) == ("provisional", 6)
    book.decide("s1", Mark("why", 2.5, "No proof."), by="ta")
    assert standing(book) == ("final", 8.5)


def test_a_regrade_keeps_marks_and_overrides(book):
    hand_in(book, "s1", code=WRONG)
    book.decide("s1", Mark("why", 3), by="ta")
    book.decide("s1", Override("slope", 5, "A typo."), by="ta")
    hand_in(book, "s1", code=WRONG | {"message": "A corrected check."})
    assert standing(book) == ("final", 8)
    book.decide("s1", Override("slope", None, "Withdrawn."), by="ta")
    assert standing(book) == ("final", 3)
    assert len(book.history("s1")) == 3


def test_a_resubmission_reopens_only_what_it_changes(book):
    hand_in(book, "s1", "First.")
    book.decide("s1", Mark("why", 3), by="ta")
    hand_in(book, "s1", "First.", cells=OTHER_CODE)
    assert standing(book) == ("final", 9)
    hand_in(book, "s1", "Second.")
    line = book.grade("s1").lines[1]
    assert (standing(book), line.reopened, line.mark.points) == (("provisional", 6), True, 3)


def test_an_override_of_code_that_has_since_changed_goes_back_to_a_person(book):
    hand_in(book, "s1", None, code=WRONG)
    book.decide("s1", Override("slope", 2, "Nearly."), by="ta")
    hand_in(book, "s1", None, cells=OTHER_CODE)
    assert book.grade("s1").lines[0].reopened
    book.decide("s1", Mark("slope", 6), by="ta")
    assert standing(book) == ("final", 6)


def test_changing_a_rubric_item_rescores_everyone(book):
    item = RubricItem("why", "No second derivative.", -1)
    book.decide(None, item, by="ta")
    for student in ("s1", "s2"):
        hand_in(book, student)
        book.decide(student, Mark("why", 4, items=(item.id,)), by="ta")
    for change, total in (({"points": -2.5}, 7.5), ({"points": -9}, 6), ({"retired": True}, 10)):
        book.decide(None, replace(item, **change), by="ta")
        assert [grade.total for grade in book.grades()] == [total, total]


def test_of_markers_at_once_one_wins_and_the_others_are_shown_that_mark(book):
    hand_in(book, "s1")

    def mark(points):
        with Gradebook(book.folder) as own:
            try:
                own.decide("s1", Mark("why", points), by=f"ta{points}", version=0)
            except Conflict as conflict:
                return conflict.theirs.decision.points
            return points

    with ThreadPoolExecutor(4) as pool:
        seen = set(pool.map(mark, range(4)))
    assert seen == {book.grade("s1").lines[1].points}
    assert len(book.history("s1")) == 1


def test_a_group_is_marked_whole_or_not_at_all(book):
    for student in ("s1", "s2"):
        hand_in(book, student)
    seen = book.decide("s2", Mark("why", 1), by="other")
    with pytest.raises(Conflict):
        book.decide_together({"s1": 0, "s2": 0}, Mark("why", 4), by="ta")
    assert book.history("s1") == []
    book.decide_together({"s1": 0, "s2": seen}, Mark("why", 4), by="ta")
    assert [grade.total for grade in book.grades()] == [10, 10]


def test_a_mark_of_an_answer_that_was_replaced_meanwhile_is_refused(book):
    hand_in(book, "s1", "First.")
    seen = book.grade("s1").lines[1].fingerprint
    hand_in(book, "s1", "Second.")
    with pytest.raises(Conflict):
        book.decide("s1", Mark("why", 4, fingerprint=seen), by="ta")


@pytest.mark.parametrize(
    "decision",
    [
        Mark("why", 5),
        Mark("why", -1),
        Mark("why", float("nan")),
        Mark("slope", 1),
        Mark("nothing", 1),
        Override("slope", 1, " "),
        Extension(float("inf")),
    ],
)
def test_an_impossible_decision_is_refused(book, decision):
    hand_in(book, "s1")
    with pytest.raises(InputError):
        book.decide("s1", decision, by="ta")
    assert book.history("s1") == []


def test_a_grader_error_has_no_total_until_a_person_gives_the_points(book):
    hand_in(book, "s1", None, code={"status": "grader-error", "points": None})
    assert standing(book) == ("grader-error", None)
    book.decide("s1", Override("slope", 6, "Checked by eye."), by="ta")
    assert standing(book) == ("final", 6)


def test_a_match_keeps_the_total_provisional_until_it_is_rejected_or_regraded(book):
    match = Match("gradient", "grad", (1, 0))
    for student, accepted in (("s1", True), ("s2", False)):
        hand_in(book, student, None, code=WRONG, proposals=(match,))
        assert standing(book, student) == ("provisional", 0)
        book.decide(student, MatchVerdict(match, accepted), by="ta")
    assert [grade.status for grade in book.grades()] == ["provisional", "final"]
    assert book.accepted_matches() == {"s1": (match,), "s2": ()}


def test_thirds_add_up_and_a_check_may_be_worth_nothing(book):
    hand_in(book, "s1")
    third = Check(id="", task="Q1", title="", status="passed", points=1 / 3, max_points=1 / 3)
    free = replace(third, id="free", status="failed", points=0, max_points=0)
    book.record(Result(student="s1", checks=(*(replace(third, id=n) for n in "abcdefghi"), free)))
    assert (standing(book), book.grade("s1").lines[-1].status) == (("final", 3), "failed")


def test_halves_round_up():
    assert [shown(x) for x in (1.005, 2.675, 0.125, 100, 0)] == ["1.01", "2.68", "0.13", "100", "0"]


@pytest.mark.parametrize(
    ("seconds", "rule", "days", "total"),
    [
        (0, {}, 0, 6),
        (1, {}, 1, 4.5),
        (86400, {}, 1, 4.5),
        (86401, {}, 2, 3),
        (9 * 86400, {}, 9, 0),
        (600, {"grace_minutes": 10}, 0, 6),
        (601, {"grace_minutes": 10}, 1, 4.5),
        (1, {"rate": 0.1, "base": "maximum"}, 1, 5),
    ],
)
def test_each_started_day_costs_the_rate(book, seconds, rule, days, total):
    hand_in(book, "s1", None, who={"submitted_at": DUE + timedelta(seconds=seconds)})
    grade = under(book, **rule).grade("s1")
    assert (grade.late_days, grade.total, grade.penalty) == (days, total, 6 - total)


@pytest.mark.parametrize(
    "correction", [Extension(2), SubmissionTime(DUE), Due("2026-10-07 12:00 UTC")]
)
def test_a_correction_lifts_the_penalty(book, correction):
    hand_in(book, "s1", None, who={"submitted_at": DUE + timedelta(days=2)})
    assert standing(book) == ("final", 3)
    book.decide(None if isinstance(correction, Due) else "s1", correction, by="staff")
    assert standing(book) == ("final", 6)


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/Anchorage"])
def test_lateness_crosses_a_change_of_clocks_alike_on_every_machine(book, monkeypatch, zone):
    with monkeypatch.context() as machine:
        machine.setenv("TZ", zone)
        time.tzset()
        book.decide(None, Due("2026-10-24 23:59 Europe/Paris"), by="staff")
        hand_in(book, "s1", None, who={"submitted_at": datetime(2026, 10, 25, 23, 30)})
        before = book.grade("s1").late_days  # 24 hours and 31 minutes
        book.decide("s1", Extension(1), by="staff")
        after = book.grade("s1").late_days
    time.tzset()
    assert (before, after) == (2, 0)


def test_late_work_is_held_until_its_time_is_known_and_again_when_it_is_replaced(book):
    hand_in(book, "s1", None, who={"flagged_late": True})
    assert standing(book) == ("held", None)
    book.decide("s1", SubmissionTime(DUE + timedelta(hours=1)), by="staff")
    assert standing(book) == ("final", 4.5)
    hand_in(book, "s1", None, who={"flagged_late": True}, cells=OTHER_CODE)
    assert standing(book) == ("held", None)


def test_an_excused_student_has_no_total(book):
    hand_in(book, "s1")
    book.decide("s1", Excusal(), by="staff")
    assert standing(book) == ("excused", None)


def test_a_student_whom_a_killed_run_did_not_reach_has_no_zero(book):
    book.enrol([Student(id="s1", source="folder")])
    assert standing(book) == ("held", None)


def test_the_migrations_make_the_tables_that_the_code_expects(book):
    with Database(book.folder / "gradebook.sqlite").reading() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


@pytest.mark.parametrize("format", range(1, int(FORMAT) + 1))
def test_a_gradebook_of_each_format_opens(tmp_path, format):
    fixture = Path(__file__).parents[1] / "fixtures" / "gradebooks" / f"format_{format}.sqlite"
    shutil.copy(fixture, tmp_path / "gradebook.sqlite")
    with Gradebook(tmp_path) as book:
        assert {grade.student.id: (grade.status, grade.total) for grade in book.grades()} == {
            "excused": ("excused", None),
            "late": ("final", 6.75),
            "overridden": ("final", 5),
        }
        assert book.result("late").checks[1].answer == "It curves up."


def test_a_newer_foreign_or_damaged_gradebook_is_refused(book, tmp_path):
    with pytest.raises(InputError, match="holds the grades of hw1"):
        Gradebook(book.folder, Assignment(tmp_path / "hw2", Settings("", {"Q1": Task(1)})))
    with closing(sqlite3.connect(book.folder / "gradebook.sqlite")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(InputError, match="newer nbviva"):
        Gradebook(book.folder)
    (tmp_path / "gradebook.sqlite").write_text("student,total\n" * 99)
    with pytest.raises(InputError, match="not a database"):
        Gradebook(tmp_path)
