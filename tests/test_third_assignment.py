"""An assignment on another subject, with a class and a pandas table, needs only the three files."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

# For each submission: how it differs from the solution, and its marks in K1 and K2.
SUBMISSIONS = {
    "right": ({}, [7, 3]),
    "columns_in_another_order": (
        {"size=groups.size())": "size=groups.size()).iloc[:, ::-1]"},
        [7, 3],
    ),
    "one_step": ({"while not np.array_equal(self.centres, before)": "for _ in range(1)"}, [3, 3]),
    "city_block_distance": ({"self.centres, axis=2)": "self.centres, ord=1, axis=2)"}, [0, 3]),
    "fit_returns_nothing": ({"return self\\n": "return\\n"}, [4, 3]),
    "maxima_for_means": ({"groups.mean()": "groups.max()"}, [7, 0]),
    "no_sizes": ({".assign(size=groups.size())": ""}, [7, 0]),
}


def nbviva(*arguments):
    program = shutil.which("nbviva", path=sysconfig.get_path("scripts"))
    run = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.fixture(scope="module")
def checks_of(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    assignment, submissions = course / "reference" / "kmeans", course / "submissions"
    shutil.copytree(Path(__file__).with_name("fixtures") / "kmeans", assignment)
    nbviva("build", assignment)

    submissions.mkdir()
    shutil.copy(
        course / "student_template" / "kmeans" / "kmeans.ipynb", submissions / "blank.ipynb"
    )
    for student, (changes, _) in SUBMISSIONS.items():
        text = (course / "build" / "kmeans" / "solution.ipynb").read_text()
        for old, new in changes.items():
            assert text.count(old) == 1
            text = text.replace(old, new)
        (submissions / f"{student}.ipynb").write_text(text)
    nbviva("grade", assignment, submissions, "--out", course / "grades")
    results = course.glob("grades/results/*.json")
    return {path.stem: json.loads(path.read_bytes())["checks"] for path in results}


@pytest.mark.parametrize("student", SUBMISSIONS)
def test_marks(checks_of, student):
    marks = [sum(c["points"] for c in checks_of[student] if c["task"] == t) for t in ("K1", "K2")]
    assert marks == SUBMISSIONS[student][1]


def test_the_template_earns_nothing(checks_of):
    assert [check["points"] for check in checks_of["blank"]] == [0, 0, 0]


@pytest.mark.parametrize(
    ("student", "words"),
    [("one_step", "centres"), ("fit_returns_nothing", "None"), ("no_sizes", "size")],
)
def test_the_feedback_says_what_is_wrong(checks_of, student, words):
    (lost,) = (check for check in checks_of[student] if check["status"] != "passed")
    assert lost["status"] == "failed"
    assert words in lost["message"]
