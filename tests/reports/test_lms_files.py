import csv
import io
import zipfile

import pytest

from nbviva.errors import InputError
from nbviva.gradebook.decisions import Due, Excusal, Mark, SubmissionTime
from nbviva.intake.times import read_time
from nbviva.reports.folder import write_reports
from nbviva.reports.lms.posting import Posting
from nbviva.reports.lms.uploads import canvas_gradebook, moodle_worksheet
from small_class import hand_in, open_book

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (770),Homework 1 (771),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Final, Zoë",1,S1,final,A,5.00,,50
Provisional,2,S2,provisional,A,5.00,7.00,50
Error,3,S3,error,A,5.00,,50
Excused,4,S4,excused,A,5.00,,50
Missing,5,S5,missing,A,5.00,,50
=HYPERLINK(1),6,S6,by-login,A,5.00,,50
"Student, Test",9,,a1b2,A,,,
"""
MOODLE = """\
Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments
Participant 1,Zoë Final,,10.00,-,Good talk.
Participant 2,Provisional,7.00,10.00,-,Keep this.
Participant 4,Excused,,10.00,-,
"""


@pytest.fixture
def book(tmp_path):
    with open_book(tmp_path) as book:
        hand_in(book, "1", who={"moodle_folder": "Zoë Final_1_assignsubmission_file"})
        book.decide("1", Mark("why", 4 / 3, "Show that x < y."), by="ta")
        hand_in(book, "2")
        hand_in(book, "3", None, code={"status": "grader-error", "points": None})
        hand_in(book, "4")
        book.decide("4", Excusal(), by="staff")
        nothing = {"status": "blocked", "points": 0}
        hand_in(book, "5", None, code=nothing, who={"source": None}, problem="Nothing came.")
        hand_in(book, "By-Login", None)
        hand_in(book, "stranger", None)
        yield book


def canvas(book, text=CANVAS, column=None, penalty=True, **options):
    (path := book.folder / "export.csv").write_text(text, "utf-8")
    posting = Posting(book, **options)
    return canvas_gradebook(posting, path, column, penalty).splitlines(), posting.summary()


def moodle(book, text=MOODLE, column="Grade"):
    (path := book.folder / "worksheet.csv").write_text(text, "utf-8")
    write_reports(book, book.folder)
    sheet, pages = moodle_worksheet(Posting(book), path, column)
    return list(csv.reader(io.StringIO(sheet))), zipfile.ZipFile(io.BytesIO(pages))


def test_canvas_gets_only_settled_grades_and_the_rest_are_counted(book):
    rows, summary = canvas(book)
    assert rows == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (771)",
        "    Points Possible,,,,,10.00",
        '"Final, Zoë",1,S1,final,A,7.33',
        "Excused,4,S4,excused,A,EX",
        "'=HYPERLINK(1),6,S6,by-login,A,6",
    ]
    assert summary == [
        "3 grades ready, 4 left out.",
        "  1 not found in the LMS: stranger",
        "  1 provisional: 2",
        "  1 grader-error: 3",
        "  1 missing: 5",
    ]


def test_only_missing_work_becomes_a_zero_and_only_when_asked(book):
    assert set(canvas(book, zeros=True)[0]) - set(canvas(book)[0]) == {"Missing,5,S5,missing,A,0"}


def test_an_excusal_made_in_canvas_is_not_overwritten(book):
    rows, summary = canvas(book, CANVAS.replace("final,A,5.00,", "final,A,5.00,EX"))
    assert "  1 excused in Canvas: 1" in summary
    assert not any("Zoë" in row for row in rows)


def test_semicolons_and_decimal_commas_go_back_as_they_came(book):
    rows, _ = canvas(book, "\ufeff" + CANVAS.replace(",", ";").replace(".", ","))
    assert rows[2].endswith(";1;S1;final;A;7,33")


def test_lateness_can_be_left_to_canvas(book):
    book.decide(None, Due("2026-10-05 12:00Z"), by="staff")
    book.decide("1", SubmissionTime(read_time("2026-10-05 13:00Z")), by="staff")
    assert canvas(book)[0][2].endswith(",5.5")
    assert canvas(book, penalty=False)[0][2].endswith(",7.33")


def test_another_maximum_is_refused_unless_points_are_to_be_scaled(book):
    with pytest.raises(InputError, match="out of 5 in Canvas and 10 here"):
        canvas(book, column="770")
    assert canvas(book, column="quiz", scale=True)[0][2].endswith(",3.67")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("7.00", "complete", "would drop the points"), ("Homework 1", "Lab", "--column")],
)
def test_a_column_that_cannot_be_right_is_refused(book, old, new, message):
    with pytest.raises(InputError, match=message):
        canvas(book, CANVAS.replace(old, new))


def test_nothing_is_exported_from_a_run_that_did_not_finish(book):
    book.note(unfinished="yes")
    with pytest.raises(InputError, match="did not finish"):
        canvas(book)


def test_the_worksheet_keeps_moodle_s_cells_and_feedback_has_its_own_name(book):
    [header, row], pages = moodle(book)
    assert header == MOODLE.splitlines()[0].split(",")
    assert row[:5] == ["Participant 1", "Zoë Final", "7.33", "10.00", "-"]
    assert row[5].startswith("Good talk. ") and "x &lt; y" in row[5]
    [name] = pages.namelist()
    assert name == "Zoë Final_1_assignsubmission_file/feedback.html"
    assert pages.read(name) == (book.folder / "feedback/1.html").read_bytes()


def test_filling_in_a_worksheet_twice_repeats_no_comment(book):
    rows, _ = moodle(book)
    again = io.StringIO()
    csv.writer(again).writerows(rows)
    assert moodle(book, again.getvalue())[0] == rows


def test_a_worksheet_in_another_language_needs_only_the_grade_s_column(book):
    german = 'ID,Name,Bewertung,Bestwertung,Geändert\nTeilnehmer/in1,Zoë,,"10,00",-\n'
    with pytest.raises(InputError, match="--column"):
        moodle(book, german)
    assert moodle(book, german, "Bewertung")[0][1] == [
        "Teilnehmer/in1",
        "Zoë",
        "7,33",
        "10,00",
        "-",
    ]
