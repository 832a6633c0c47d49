import json
import os
import resource
import signal
import subprocess
import time

import pytest
from typer.testing import CliRunner

from command_line import NBVIVA, grades, nbviva
from downloads import write
from nbviva.cli import app
from nbviva.cli.grades_folder import locked
from nbviva.errors import InputError
from nbviva.gradebook.book import Gradebook
from nbviva.kernel.launch import why_unconfined
from tiny import SCALE, copy_of_tiny, solved, with_cells

pytestmark = pytest.mark.skipif(bool(why_unconfined()), reason="needs confinement")

RIGHT, WRONG = json.dumps(solved()), json.dumps(solved({SCALE: "return x + factor + 1"}))
DUE = "2026-10-05 12:00 UTC"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(tiny, tmp_path, out):
    """Adds files to the class, and grades it."""

    def run(files, *options, into="class", status=0, **more):
        source = write(tmp_path / into, files)
        return nbviva("grade", tiny.folder, source, "--out", out, *options, status=status, **more)

    return run


def correct(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def test_everyone_gets_a_row_and_no_doubt_becomes_a_silent_zero(run, out):
    listed = ["Right", "torn", "twice", "absent", "DOM\\back"]
    files = {
        "roster.csv": "\n".join(["student", *listed]),
        "right.ipynb": RIGHT,
        "torn.ipynb": RIGHT[:99],
        "twice/a.ipynb": RIGHT,
        "twice/b.ipynb": WRONG,
        "DOM\\back.ipynb": RIGHT,
        "stranger.ipynb": RIGHT,
    }
    output = run(files)
    assert grades(out) == {
        "Right": ("provisional", "10"),
        "torn": ("unreadable", "0"),
        "twice": ("held", ""),
        "absent": ("missing", "0"),
        "DOM\\back": ("provisional", "10"),
        "stranger": ("provisional", "10"),
    }
    assert "`stranger.ipynb` is not on the roster" in output
    assert len(list((out / "feedback").iterdir())) == 6
    assert {name: (out.parent / "class" / name).read_text() for name in files} == files


def test_only_changed_work_is_run_again(run):
    files = {"s1/hw.ipynb": RIGHT, "s1/helpers.py": "", "s2.ipynb": RIGHT, "s3.ipynb": RIGHT}
    assert "Ran 3, reused 0" in run(files)
    unchanged = run({}, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Ran 0, reused 3" in unchanged
    imported = {line.rpartition("|")[2].strip() for line in unchanged.splitlines()}
    assert not imported & {"numpy", "pytest", "nbclient", "alembic", "httpx"}
    assert "Ran 2, reused 1" in run({"s1/helpers.py": "x = 1", "s2.ipynb": WRONG})
    assert "Ran 3, reused 0" in run({}, "--no-cache")


def test_a_change_to_checks_limits_data_or_packages_runs_work_again(tmp_path, out):
    folder = copy_of_tiny(tmp_path).folder
    source = write(tmp_path / "class", {"s1.ipynb": RIGHT})
    (packages := tmp_path / "site-packages").mkdir()
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(packages)]))

    def ran():
        env = os.environ | {"PYTHONPATH": path}
        return "Ran 1" in nbviva("grade", folder, source, "--out", out, env=env)

    assert ran() and not ran()
    for name, more in (
        ("checks/hidden/test_tiny_hidden.py", b"# corrected\n"),
        ("assignment.toml", b"reply_depth = 31\n"),
        ("table.npz", b"\0"),
        ("helpers/tolerances.py", b"RTOL = 1e-6\n"),
    ):
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("ab") as file:
            file.write(more)
        assert ran(), name
    (packages / "extra-1.0.dist-info").mkdir()
    assert ran()


def test_a_timeout_costs_one_student_and_is_not_kept_as_a_verdict(run, out):
    files = {"stuck.ipynb": json.dumps(solved({SCALE: "while True: pass"})), "right.ipynb": RIGHT}
    run(files)
    assert grades(out) == {"right": ("provisional", "10"), "stuck": ("provisional", "6")}
    assert "Ran 1, reused 1" in run({})


def test_an_accepted_match_is_scored_by_the_next_run(run, out):
    run({"s1.ipynb": json.dumps(solved({"def scale(": "def stretch("}))})
    assert grades(out)["s1"][1] == "6"
    assert "stretch" in correct("accept", out)
    assert "Ran 0" in run({})
    correct("accept", out, "--all")
    assert "Ran 1" in run({})
    assert grades(out)["s1"][1] == "10"
    correct("accept", out, "s1", "--reject")
    run({})
    assert grades(out)["s1"][1] == "6"


def test_corrections_apply_at_once_and_outlast_a_regrade(run, out):
    roster = "student,submitted_at\ns1,2026-10-06 13:00\n"
    run({"s1.ipynb": RIGHT, "roster.csv": roster}, "--due", DUE)
    with pytest.raises(InputError, match="--comment"):
        correct("mark", out, "s1", "Q2", 1)
    with pytest.raises(InputError, match='no student "s2"'):
        correct("extend", out, "s2", 1)
    for command, row in (
        (("mark", "S1", "q2", 2), ("final", "6")),
        (("extend", "s1", 1), ("final", "9")),
        (("excuse", "s1"), ("excused", "")),
        (("excuse", "s1", "--undo"), ("final", "9")),
        (("submitted", "s1", "2026-10-06 11:00"), ("final", "12")),
        (("due", "2026-10-04 12:00 UTC"), ("final", "9")),
        (("override", "s1", "Q2:written", 0, "--reason", "Copied."), ("final", "7.5")),
    ):
        correct(command[0], out, *command[1:])
        assert grades(out) == {"s1": row}, command
    assert "Ran 0" in run({}, "--due", DUE)
    assert grades(out) == {"s1": ("final", "10")}
    assert "Copied." in correct("show", out, "s1")


def test_marks_follow_a_student_to_the_id_that_a_later_roster_gives(run, out):
    run({"login.ipynb": RIGHT})
    correct("mark", out, "login", "Q2", 2)
    run({"roster.csv": "Student,ID,SIS Login ID,Section\nOne,4021,login,A\n"})
    assert grades(out) == {"4021": ("final", "12")}


def test_one_more_notebook_joins_the_class_and_a_removed_one_leaves(run, out, tmp_path):
    run({"one_LATE_1_7_hw.pdf": "", "two_2_8_hw.ipynb": RIGHT, "typo.ipynb": RIGHT})
    (tmp_path / "class/typo.ipynb").unlink()
    assert "No longer among the submissions: typo" in run({})
    assert "not graded again: 2" in run({"1.ipynb": RIGHT}, into="mailed")
    assert grades(out) == {"1": ("held", ""), "2": ("provisional", "10")}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_is_finished_by_the_next(tiny, run, out, tmp_path, stop):
    slow = json.dumps(with_cells("import time; time.sleep(0.4)"))
    source = write(tmp_path / "class", {f"s{n}.ipynb": slow for n in range(4)})
    with Gradebook(out, tiny) as book:
        command = [NBVIVA, "grade", tiny.folder, source, "--out", out, "--jobs", "1"]
        with subprocess.Popen(command) as grader:
            while not book.keys() and grader.poll() is None:
                time.sleep(0.02)
            grader.send_signal(stop)
        done = len(book.keys())
    assert 0 < done < 4
    assert f"Ran {4 - done}, reused {done}" in run({})
    assert set(grades(out).values()) == {("provisional", "10")}


def test_a_write_that_finds_no_room_loses_nothing(run, out):
    run({"s1.ipynb": RIGHT})
    size = (out / "gradebook.sqlite").stat().st_size

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    long = ("mark", out, "s1", "Q2", 1, "--comment", "x" * 50_000)
    assert "disk has room" in nbviva(*long, status=2, preexec_fn=fill_the_disk)
    assert "Ran 0, reused 1" in run({})
    assert grades(out) == {"s1": ("provisional", "10")}


def test_a_second_run_on_one_folder_is_turned_away(run, out):
    with locked(out):
        assert "Another nbviva is at work" in run({"s1.ipynb": RIGHT}, status=2)


def test_a_wrong_call_is_explained_before_anything_runs(run, out):
    assert "no submissions" in run({"README.md": ""}, status=2)
    assert "no time zone" in run({"s1.ipynb": RIGHT}, "--due", "2026-10-05 23:59", status=2)
    assert not (out / "grades.csv").exists()
