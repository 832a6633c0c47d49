from contextlib import closing

import pytest
from typer.testing import CliRunner

from local_canvas import TOKEN, LocalCanvas
from nbviva.cli import app
from nbviva.errors import InputError
from nbviva.gradebook.decisions import Due, Excusal, Override
from nbviva.intake.layout import open_bundles
from nbviva.intake.register import register
from nbviva.intake.roster import read_roster
from nbviva.intake.times import read_time
from nbviva.reports.lms import canvas_api, canvas_sync
from nbviva.reports.lms.canvas_api import Canvas
from nbviva.reports.lms.posting import Posting
from small_class import hand_in, open_book

EARLY, LATE = "2026-10-05T11:00:00Z", "2026-10-05T13:00:00Z"


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setattr(canvas_api, "PAUSES", (0, 0, 0))
    with LocalCanvas().running() as canvas:
        for user, at in ((1, EARLY), (2, LATE), (3, EARLY), (4, EARLY)):
            canvas.add(user, at, {"hw1.ipynb": f"work {user}"})
        canvas.add(5)
        yield canvas


@pytest.fixture
def book(tmp_path):
    with open_book(tmp_path) as book:
        book.decide(None, Due("2026-10-05T12:00:00Z"), by="staff")
        hand_in(book, "1", None, who={"submitted_at": read_time(EARLY)})
        hand_in(book, "2", None, who={"submitted_at": read_time(LATE)})
        hand_in(book, "3", "Not marked yet.")
        hand_in(book, "4")
        book.decide("4", Excusal(), by="staff")
        yield book


def run(*arguments):
    return CliRunner().invoke(app, ["canvas", *map(str, arguments)], catch_exceptions=False).output


def scores(canvas):
    return {user: s["score"] for user, s in canvas.submissions.items() if "score" in s}


def comments(canvas, user):
    return [each["comment"] for each in canvas.submissions[user]["submission_comments"]]


def test_a_pull_brings_every_page_with_true_times_and_only_the_latest_attempt(canvas, book):
    folder = book.folder.parent / "pulled"
    assert "--due 2026-10-05T12:00:00+00:00" in run("pull", canvas.url, folder)
    canvas.add(1, LATE, {"../hw1-1.ipynb": "second attempt"}, cached_due_date=LATE)
    run("pull", canvas.url, folder)

    roster = read_roster(folder / "roster.csv")
    assert [s.submitted_at for s in roster] == [*map(read_time, [LATE, LATE, EARLY, EARLY]), None]
    assert [s.due_at for s in roster[:2]] == [read_time(LATE), None]
    with open_bundles(folder, book.assignment) as bundles:
        found, _ = register(bundles, roster, book.assignment, "")
        works = {each.student.id: each.read(book.assignment) for each in found}
    assert {id: work.files[work.notebook] for id, work in works.items()} == {
        "1": b"second attempt",
        **{id: f"work {id}".encode() for id in "234"},
    }
    assert canvas.tokens_at_storage == [None] * 5


def test_a_push_first_shows_what_would_change(canvas, book):
    output = run("push", canvas.url, book.folder)
    assert "2: no grade → 4.5, a comment" in output and "1 provisional: 3" in output
    assert canvas.writes == 0


def test_a_repeated_push_repeats_nothing_and_a_correction_is_sent(canvas, book):
    for _ in range(2):
        run("push", canvas.url, book.folder, "--write")
    assert (scores(canvas), canvas.writes) == ({1: 6, 2: 4.5}, 3)
    assert canvas.submissions[4]["excused"]
    assert "1 day late: −1.5" in comments(canvas, 2)[0]
    book.decide("1", Override("why", 2, "Found on paper."), by="staff")
    run("push", canvas.url, book.folder, "--write")
    assert (scores(canvas)[1], canvas.writes) == (8, 4)
    assert "Found on paper." in comments(canvas, 1)[1]


def test_lateness_is_not_charged_twice(canvas, book):
    canvas.deducts = True
    run("push", canvas.url, book.folder, "--write")
    assert scores(canvas)[2] == 4.5


def test_work_handed_in_since_grading_gets_no_grade(canvas, book):
    canvas.add(1, LATE)
    assert "handed in since" in run("push", canvas.url, book.folder, "--write")
    assert 1 not in scores(canvas)


def test_both_kinds_of_throttling_are_waited_out(canvas, book):
    canvas.refusals = [("", 429), ("403 Forbidden (Rate Limit Exceeded)", 403)]
    run("push", canvas.url, book.folder, "--write")
    assert scores(canvas) == {1: 6, 2: 4.5}


@pytest.mark.parametrize("refusals", [[("", 403)], [("", 500)], [("", 429)] * 3, [("<html>", 200)]])
def test_any_other_refusal_stops_with_a_message(canvas, book, refusals):
    canvas.refusals = list(refusals)
    with pytest.raises(InputError, match="answer") as error:
        run("push", canvas.url, book.folder, "--write")
    assert TOKEN not in str(error.value) and canvas.writes == 0


def test_a_write_whose_answer_is_lost_leaves_one_comment(canvas, book):
    with closing(Canvas(canvas.url, TOKEN)) as api:
        change = canvas_sync.plan(api, Posting(book))[0]
    canvas.stall = 1.5
    with closing(Canvas(canvas.url, TOKEN, 0.7)) as api, pytest.raises(InputError, match="Timeout"):
        canvas_sync.push(api, change)
    canvas.stall = 0
    run("push", canvas.url, book.folder, "--write")
    assert len(comments(canvas, 1)) == 1


def test_grades_that_canvas_would_drop_or_has_dropped_are_reported(canvas, book):
    canvas.drops_grades = True
    with pytest.raises(InputError, match="did not store the grades of 1, 2"):
        run("push", canvas.url, book.folder, "--write")
    canvas.details["grading_type"] = "pass_fail"
    with pytest.raises(InputError, match="would drop points"):
        run("push", canvas.url, book.folder)


def test_a_next_page_on_another_server_is_not_fetched(canvas, book):
    canvas.next_host = canvas.storage
    with pytest.raises(InputError, match="another host"):
        run("push", canvas.url, book.folder)
    assert canvas.tokens_at_storage == []


@pytest.mark.parametrize("token", ["", "two\nlines"])
def test_a_missing_or_mangled_token_is_explained(canvas, token):
    with pytest.raises(InputError, match="Set CANVAS_TOKEN"):
        Canvas(canvas.url, token)
