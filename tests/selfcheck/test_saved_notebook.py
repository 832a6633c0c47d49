"""`nbviva check`. The starter's samples go through it in `test_install.py`."""

import json
import os
import re
import sys
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from command_line import nbviva
from nbviva.course.assignment import Rules
from nbviva.errors import InputError
from nbviva.results import Cell, Result
from nbviva.selfcheck import advice
from nbviva.selfcheck.handout import find_exam, find_notebook, tasks_called
from nbviva.selfcheck.saved import read_work
from tiny import SCALE, TOTALS, solved, with_cells

TASKS = ["Q1", "Q2", "Q3"]


def save(notebook, folder):
    (folder / "tiny.ipynb").write_text(json.dumps(notebook))


def warnings_on(exam, *sources):
    cells = tuple(Cell(kind="code", source=source) for source in sources)
    return [*advice.warnings(exam, Result(student="", checks=(), cells=cells), TASKS)]


def test_passing_work_with_its_own_module_is_still_warned_of_what_would_cost_marks(folder):
    changes = {TOTALS: "return __import__('own').cumsum(x)"}
    save(with_cells("print(late)", "late = 'C:/Users/me/x.csv'", changes=changes), folder)
    (folder / "own.py").write_text("from numpy import cumsum")
    # From a folder below, and into a pipe that lacks ✓, as on Windows.
    said = nbviva("check", cwd=folder / "data", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "4 of 4 checks passed, 6/6 points." in said
    assert "Warning: Cell 6 needs `late`, which is first set in cell 7." in said
    assert "Warning: Cell 7 names `C:/Users/me/x.csv`" in said


def test_one_task_runs_no_later_cell_and_names_the_mistake(folder):
    save(with_cells("1 / 0", before="## Q3", changes={SCALE: "return x + factor"}), folder)
    said = nbviva("check", "--task", "q1", cwd=folder, status=1)
    assert "Yours adds the factor." in said and "1 of 2 checks passed" in said
    assert "Points that only hidden checks can give: 2 in Q1." in said
    assert "ZeroDivisionError" not in said and "Q3" not in said


def test_a_students_text_gives_github_no_command(folder, tmp_path):
    text = "\n::add-mask::x\n##[error]y\n\x1b[2J<b>"
    save(solved({SCALE: f"raise ValueError({text!r})"}), folder)
    options = "--github", "--junit", tmp_path / "junit.xml"
    environment = os.environ | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    said = nbviva("check", *options, cwd=folder, env=environment, status=1)
    _, ignored, obeyed = re.fullmatch(
        r"(?s)::stop-commands::(\w+)\n(.*)::\1::\n(.*)", said
    ).groups()
    assert "::add-mask::x" in ignored and "\x1b[2J" not in said
    [annotation] = obeyed.splitlines()
    assert annotation.startswith("::error file=tiny.ipynb,title=Q1 Each entry is multiplied.::")
    assert "&lt;b&gt;" in (tmp_path / "summary.md").read_text()
    assert "<b>" in ElementTree.parse(tmp_path / "junit.xml").findtext("*/failure")


def test_a_damaged_notebook_fails_even_a_task_without_public_checks(folder):
    (folder / "tiny.ipynb").write_text("<<<<<<< HEAD")
    assert "tiny.ipynb is not a notebook" in nbviva("check", "--task", "Q2", cwd=folder, status=1)


def test_a_wrong_call_exits_2(folder, tmp_path):
    assert "There are Q1, Q2, Q3." in nbviva("check", "--task", "Q9", cwd=folder, status=2)
    assert "Work in the folder that your course" in nbviva("check", cwd=tmp_path, status=2)


def test_a_damaged_exam_says_how_to_mend_it(tmp_path):
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks" / "exam.msgpack").write_text("<<<<<<< HEAD")
    with pytest.raises(InputError, match="Take a fresh copy"):
        find_exam(tmp_path)


def test_a_renamed_notebook_is_found_if_it_is_the_only_one(exam, tmp_path):
    exam = replace(exam, folder=str(tmp_path))
    (tmp_path / "mine.ipynb").touch()
    assert find_notebook(exam).name == "mine.ipynb"
    (tmp_path / "Untitled.ipynb").touch()
    with pytest.raises(InputError, match="Name your notebook"):
        find_notebook(exam)


def test_environments_and_the_courses_files_are_not_the_students_work(exam, tmp_path):
    exam = replace(exam, folder=str(tmp_path), data=str(tmp_path / "data"))
    for name in ("tiny.ipynb", "own/model.py", "env/pyvenv.cfg", ".git/x", "data/x", "checks/x"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    work = read_work(exam, tmp_path / "tiny.ipynb", tasks_called(None, exam))
    assert {*work.files} == {"tiny.ipynb", "own/model.py"}


@pytest.mark.parametrize(
    ("source", "absolute"),
    [
        ("np.load('/home/me/x.npy')", True),
        (r"open(r'C:\Users\me\x.csv')", True),
        ("Path('~/x.csv')", True),
        ("open(f'/content/drive/{name}')", True),
        ("open('/content/drive/' + name)", True),
        ("'read ' + open('/content/x.csv').read()", True),
        ("np.load('data/x.npy')", False),
        ("plt.savefig(f'{folder}/plots/loss.png')", False),
        ("plt.savefig(folder + '/plots/loss.png')", False),
        ("'a/b'.split('/')  # /home/me/x", False),
        pytest.param("x = " + "+".join(["a"] * 900), False, id="a deep tree"),
    ],
)
def test_only_absolute_paths_are_warned_of(exam, source, absolute):
    assert any("Cell 1 names" in text for text in warnings_on(exam, source)) == absolute


def test_only_another_python_is_warned_of(exam):
    def under(python):
        return warnings_on(replace(exam, settings=replace(exam.settings, rules=Rules(python))))

    assert not under("{}.{}".format(*sys.version_info)) and not under(None)
    assert under("3.1")[0].endswith("the course grades with 3.1. Change to 3.1.")
