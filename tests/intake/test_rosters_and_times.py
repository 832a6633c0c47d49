from datetime import UTC, date, datetime

import openpyxl
import pytest

from nbviva.errors import InputError
from nbviva.intake.roster import read_roster
from nbviva.intake.student import Student
from nbviva.intake.times import read_due, read_time

NOON = datetime(2026, 10, 5, 12, tzinfo=UTC)
HEADER = "student,name,submitted_at,extension_days\n"
CLASS = [
    Student(id="007", name="One, Zoë", submitted_at=NOON, extension_days=1.5),
    Student(id="s2", name="Two"),
]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.fixture
def read_workbook(tmp_path):
    def read(*rows):
        workbook = openpyxl.Workbook()
        workbook.active.append(["Notes come first"])
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
        workbook.save(tmp_path / "roster.xlsx")
        return read_roster(tmp_path / "roster.xlsx")

    return read


@pytest.mark.parametrize(
    "text",
    [
        HEADER + '007,"One, Zoë",2026-10-05T12:00Z,1.5\ns2,Two,,\n',
        "\ufeffStudent;Name;Submitted At;Extension Days\r\n"
        "007;One, Zoë;05.10.2026 14:00 +02:00;1,5\r\ns2;Two\r\n;;;\r\n",
        "Homework 1, autumn\n\nEXTENSION_DAYS\t student \tname\tsubmitted_at\n"
        "1.5\t007 \tOne, Zoë\t5 Oct 2026 12:00 UTC\n\n-\ts2\tTwo\t-\n\ts2\tTwo\t",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == CLASS


def test_a_workbook_gives_ids_as_text_and_times_as_typed(read_workbook):
    students = read_workbook(["Student", "Submitted"], [4021, NOON.replace(tzinfo=None)])
    assert students == [Student(id="4021", submitted_at=NOON.replace(tzinfo=None))]
    with pytest.raises(InputError, match=r"row 2.*time of day"):
        read_workbook(["Student", "Submitted"], [4021, date(2026, 10, 5)])


@pytest.mark.parametrize(
    ("titles", "name"), [("Student", '"One, Zoë"'), ("LastName,FirstName", "One,Zoë")]
)
def test_a_canvas_export_s_other_rows_are_known_by_their_content(read, titles, name):
    gap = "," * titles.count(",")
    [student] = read(
        f"{titles},ID,SIS User ID,SIS Login ID,Section,HW1 (771)\n"
        f"{gap},,,,,Manual Posting\n"
        f"    Points Possible{gap},,,,,10.00\n"
        f"{name},4021,S17,zone,A,8.50\n"
        f'"Student, Test"{gap},9999,,a1b2,A,\n'
    )
    assert (student.id, student.aliases) == ("4021", ("S17", "zone"))
    assert "Zoë" in student.name


def test_a_moodle_worksheet_gives_participants_and_their_times(read):
    [student] = read(
        'Identifier,"Full name",Grade,"Last modified (submission)"\n'
        '"Participant 5512","Zoë One",,"Monday, 5 October 2026, 9:30 PM"\n'
    )
    assert student == Student(id="5512", name="Zoë One", submitted_at=datetime(2026, 10, 5, 21, 30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "s1,,05/06/23 10:00,", "row 2.*day or the month first"),
        (HEADER + "s1,,,two", "row 2.*no number of days"),
        (HEADER + "s1,,,-1", "row 2.*no number of days"),
        (HEADER + "s1,,,1\ns1,,,2", "row 3.*also in row 2"),
        (HEADER + ",One,,", "row 2.*id is empty"),
        (HEADER + "s1,One, Zoë,,1", "row 2 has more cells"),
        (HEADER + 's1,"One,,\ns2,Two,,', "row 2.*quote"),
        (HEADER, "lists no students"),
        ("student,extention_days\ns1,2", "extention_days.*extension_days"),
        ("who,when\ns1,today", 'column "student"'),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_row_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=rf"roster\.csv.*{message}"):
        read(text)


def test_another_encoding_is_refused_with_the_way_out(read):
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(HEADER + "s1,Zoë,,", "cp1252")


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-05T12:00:00Z",
        "2026-10-05 05:00 -0700",
        "2026-10-05 05:00 America/Los_Angeles",
        "2026-10-05 14:00 UTC+2",
        "Oct 5, 2026 12:00pm GMT",
        "2026/10/05 12:00:00 UTC",
    ],
)
def test_one_instant_has_many_spellings(text):
    assert read_time(text) == NOON


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2026-10-05 23:59", "no time zone"),
        ("2026-10-05", "time of day"),
        ("Oct 5 23:59 UTC", "not a date"),
        ("2026-10-05 23:59 CST", "several zones"),
        ("2026-10-05 23:59 Mars/Olympus", "no time zone"),
        ("9999-12-31 23:59 UTC", "not a date"),
        ("2026-10-05 23:59 +99:00", "not a date"),
    ],
)
def test_a_due_time_is_never_guessed(text, message):
    with pytest.raises(InputError, match=message):
        read_due(text)
