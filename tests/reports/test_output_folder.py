import csv
import json
import re
from datetime import UTC, datetime
from html import unescape
from io import StringIO
from urllib.parse import unquote

import pytest
from rich.console import Console

from nbviva.gradebook.decisions import Due, Mark, Override, RubricItem
from nbviva.reports.escaping import file_stem
from nbviva.reports.folder import write_reports
from nbviva.reports.terminal import print_class
from nbviva.results import Cell, Match
from small_class import hand_in, open_book

WRONG = {"status": "failed", "points": 0, "message": "Divided by n.", "mistake": "mean_gradient"}
BROKEN = {"status": "grader-error", "points": None}


@pytest.fixture
def book(tmp_path):
    with open_book(tmp_path) as book:
        yield book


def read(book, name):
    write_reports(book, book.folder)
    return (book.folder / name).read_text("utf-8")


def rows(book):
    return {row["student"]: row for row in csv.DictReader(StringIO(read(book, "grades.csv")))}


def words(book, name):
    body = read(book, name).partition("</style>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def versions(book):
    write_reports(book, book.folder)
    files = (p for p in book.folder.rglob("*") if p.suffix in (".csv", ".json", ".html"))
    return {(p.name, p.stat().st_ino, p.stat().st_mtime_ns) for p in files}


def test_a_total_is_provisional_until_the_answer_is_marked(book):
    hand_in(book, "one", who={"name": "Zoë"})
    assert read(book, "grades.csv").startswith("student,name,status,late_days,total,max_points,")
    assert list(rows(book)["one"].values())[:6] == ["one", "Zoë", "provisional", "0", "6", "10"]
    assert "provisional" in words(book, "feedback/one.html")
    book.decide("one", Mark("why", 4), by="ta")
    assert list(rows(book)["one"].values())[2:5] == ["final", "0", "10"]
    assert "provisional" not in words(book, "feedback/one.html")


def test_a_result_has_final_points_and_the_markers_reasons(book):
    hand_in(book, "one", code=WRONG)
    item = RubricItem("why", "No Hessian", -1.5)
    book.decide(None, item, by="ta")
    book.decide("one", Mark("why", 4, "Differentiate twice.", (item.id,)), by="ta")
    book.decide("one", Override("slope", 3, "Nearly right."), by="ta")
    result = json.loads(read(book, "results/one.json"))
    assert (result["format"], result["student"], result["total"]) == (1, "one", 5.5)
    assert [(c["status"], c["points"], c["message"]) for c in result["checks"]] == [
        ("failed", 3, "Divided by n.\nMarker: Nearly right."),
        ("failed", 2.5, "No Hessian (−1.5)\nMarker: Differentiate twice."),
    ]


def test_every_report_rounds_halves_up(book):
    hand_in(book, "one", "", code={"status": "failed", "points": 1.125})
    assert rows(book)["one"]["total"] == rows(book)["one"]["Q1"] == "1.13"
    assert json.loads(read(book, "results/one.json"))["checks"][0]["points"] == 1.13
    assert "1.12" not in words(book, "feedback/one.html") + words(book, "index.html")


def test_a_grader_error_is_never_a_zero_and_its_log_is_for_staff(book):
    cells = (Cell(kind="code", source="x", output="SECRET sample"),)
    hand_in(book, "one", code=BROKEN, log="SECRET traceback", cells=cells)
    row = rows(book)["one"]
    assert (row["status"], row["total"], row["Q1"]) == ("grader-error", "", "")
    result = json.loads(read(book, "results/one.json"))
    assert result["total"] is result["checks"][0]["points"] is None
    assert "0/6" not in words(book, "feedback/one.html")
    assert "SECRET" not in read(book, "feedback/one.html") + read(book, "results/one.json")
    assert "SECRET traceback" in read(book, "grader-errors.log")
    hand_in(book, "one")
    write_reports(book, book.folder)
    assert not (book.folder / "grader-errors.log").exists()


def test_a_late_penalty_is_explained(book):
    hand_in(book, "one", who={"submitted_at": datetime(2027, 1, 2, 9, tzinfo=UTC)})
    book.decide(None, Due("2027-01-01T12:00+00:00"), by="ta")
    page = words(book, "feedback/one.html")
    assert "1 day late. Each started day costs 25% of the earned points" in page
    assert "You earned 6 (−1.5)" in page


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "a;=1", "a\n=1"])
def test_no_cell_becomes_a_formula(book, text):
    hand_in(book, text, who={"name": text}, problem=text)
    (row,) = rows(book).values()
    assert row["name"].replace("'", "") == text
    assert not any(re.search(r"(^|[;\n])\s*[-=+@]", cell) for cell in row.values())


def test_any_id_gets_files_of_its_own_and_a_link_that_works(book):
    ids = ["DOM\\jo", "a/b", "a%2Fb", "..", "../x", "con", "a#b?", "<i>", "é" * 300, "é" * 301]
    for student in ids:
        hand_in(book, student)
    links = set(re.findall(r'href="(feedback/[^"]+)"', read(book, "index.html")))
    pages = set((book.folder / "feedback").iterdir())
    assert {book.folder / unquote(link) for link in links} == pages
    results = [json.loads(p.read_bytes()) for p in (book.folder / "results").iterdir()]
    assert sorted(result["student"] for result in results) == sorted(ids)
    assert "<i>" not in read(book, "index.html")


@pytest.mark.parametrize("student", ["s123", "o'neil", "José Ñ", "李明", "a.b@c.edu", "conrad"])
def test_ordinary_ids_are_their_own_file_names(student):
    assert file_stem(student) == student


def test_only_what_changed_is_written_again(book):
    hand_in(book, "one")
    hand_in(book, "two")
    before = versions(book)
    assert versions(book) == before
    book.decide("two", Mark("why", 4), by="ta")
    (book.folder / "feedback/one.html").unlink()
    written = {name for name, *_ in versions(book) - before}
    assert written == {"grades.csv", "index.html", "two.json", "two.html", "one.html"}


def test_a_leavers_files_go_and_the_instructors_own_stay(book):
    hand_in(book, "one")
    write_reports(book, book.folder)
    (book.folder / "feedback/notes.html").write_text("mine")
    book.enrol([])
    assert {name for name, *_ in versions(book)} == {"grades.csv", "index.html", "notes.html"}


def test_the_class_report_says_what_to_teach_again_and_what_waits(book):
    hand_in(book, "right")
    hand_in(book, "mean1", code=WRONG, proposals=(Match("gradient", "grad", (0,)),))
    hand_in(book, "mean2", code=WRONG, who={"unknown": True})
    hand_in(book, "absent", "", code=WRONG, who={"source": None}, problem="Nothing came.")
    page = words(book, "index.html")
    assert "mean gradient Divided by n. 2" in page
    assert "It is the slope 33%" in page
    assert "mean 2 · median 0" in page
    assert "2, 0, 0, 0, 0, 0, 1, 0, 0, 0" in read(book, "index.html")
    assert "Why it is convex: 3 to mark" in page
    assert "absent missing Nothing came." in page
    assert "mean1 Proposed match: grad behaves as gradient" in page
    assert "mean2 Handed in, but matches nobody on the roster." in page


def test_the_terminal_table_has_a_row_for_everyone(book):
    hand_in(book, "[red]one\x1b", code=WRONG)
    hand_in(book, "two", code=BROKEN)
    console = Console(file=StringIO(), width=120)
    print_class(book, console)
    table = " ".join(console.file.getvalue().split())
    assert r"[red]one\x1b 0/10 provisional Q1 −6 two –/10 grader-error" in table
