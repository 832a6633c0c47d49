"""The autograder zip, in the folders that Gradescope documents."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from command_line import nbviva
from nbviva.authoring.release import autograder
from nbviva.authoring.release.gradescope import DATA
from nbviva.examiner.portable import EXAM, packed, unpacked
from nbviva.files import write_whole
from nbviva.kernel.launch import why_unconfined
from tiny import SCALE, cell, copy_of_tiny, solved, with_cells

pytestmark = pytest.mark.skipif(bool(why_unconfined()), reason=str(why_unconfined()))

MANUAL = (Path(__file__).parents[2] / "docs" / "release.md").read_text()
DUE = "2026-10-01T23:00:00.000000-07:00"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """/autograder as setup.sh leaves it, with this environment for the one that it makes.

    The assignment has no secret parameter, and a secret file in a data/ of its own.
    """
    changes = {"assignment": ("N = 7", ""), "test_tiny_hidden": ('parameters["N"]', "100")}
    assignment = copy_of_tiny(tmp_path_factory.mktemp("course"), **changes)
    write_whole(assignment.folder / "data/labels.txt", "for hidden checks")
    command = re.search("^nbviva (gradescope .*)", MANUAL, re.M)[1].replace("digits", "tiny")
    nbviva(*command.split(), cwd=assignment.course)
    root = tmp_path_factory.mktemp("autograder")
    with zipfile.ZipFile(assignment.course / "autograder.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(root / "source/run_autograder", root)).chmod(mode)
    (root / "venv").symlink_to(sys.prefix)
    return root


def autograde(root, files, at=DUE):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, content in files.items():
        (root / "submission" / name).write_text(json.dumps(content))
    about = {"created_at": at, "assignment": {"due_date": DUE, "total_points": "10.0"}}
    (root / "submission_metadata.json").write_text(json.dumps(about | {"users": [{"id": 1}]}))
    subprocess.run(["./run_autograder"], cwd=root, check=True, timeout=600)
    return json.loads((root / "results/results.json").read_text())


def shown_at_once(results):
    tests = [test for test in results["tests"] if "visibility" not in test]
    return json.dumps([results["output"], tests])


def test_the_setup_is_a_script_that_installs_this_nbviva_and_these_versions(root):
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
    wheel, *pins = (root / "source/requirements.txt").read_text().split()
    with zipfile.ZipFile(root / "source" / wheel) as archive:
        assert "nbviva/authoring/release/autograder.py" in archive.namelist()
    assert f"msgspec=={msgspec.__version__}" in pins


def test_the_limits_stop_short_of_the_containers(root):
    limits = unpacked(root / "source/assignment").settings.limits
    assert limits.memory_mb < 768 and limits.submission_seconds < 600 / 2  # it has half a core


def test_a_late_solution_pays_for_the_day_and_can_read_no_secret(root):
    secrets = ["handout.py", "checks/hidden/test_tiny_hidden.py", "data/labels.txt"]
    paths = [root / "source/assignment" / name for name in secrets]
    cells = [f"open({str(path)!r})" for path in paths]
    cells += [f"open('{root}/results/results.json', 'w')", "open('data/labels.txt')"]
    results = autograde(root, {"hw.ipynb": with_cells(*cells)}, at="2026-10-02T06:00:01Z")
    assert results["output"].count("PermissionError") == 4
    assert "FileNotFoundError" in results["output"] and "1 day late" in results["output"]
    assert results["score"] == 7.5
    scored = [test for test in results["tests"] if "score" in test]
    assert sum(test["score"] for test in scored) == sum(test["max_score"] for test in scored) == 10
    later = {test["name"] for test in scored if test.get("visibility") == "after_published"}
    assert later == {"Q1 A large factor works too.", "Q2 w is the mean."}
    assert "(2 to be marked by hand)" in shown_at_once(results)


def test_reasons_are_text_and_show_nothing_that_a_hidden_check_asked(root):
    tell = "raise ValueError('<b>', max(np.seen))"
    work = f"import numpy as np\nnp.seen = set()\ndef totals(x): {tell}\n"
    work += "def scale(x, factor): np.seen.add(factor); return x * factor"
    results = autograde(root, {"tiny.ipynb": {"cells": [cell(work)]}})
    assert "<b>" in shown_at_once(results) and "1234" not in shown_at_once(results)
    assert {results[key] for key in results if key.endswith("_format")} == {"text"}
    assert "2468" not in json.dumps(results) and "secret_expected" not in json.dumps(results)


def test_with_secret_parameters_the_reasons_wait(root, tmp_path):
    root = shutil.copytree(root, tmp_path / "autograder", symlinks=True)
    exam = unpacked(root / "source/assignment")
    secret = replace(exam, settings=replace(exam.settings, parameters={"N": 7}))
    (root / "source/assignment" / EXAM).write_bytes(packed(secret, DATA))
    results = autograde(root, {"tiny.ipynb": solved({SCALE: "raise ValueError(N * 111)"})})
    assert "777" in json.dumps(results) and "777" not in shown_at_once(results)
    assert "Run `nbviva check` for the reason." in shown_at_once(results)


def test_no_notebook_is_a_zero_with_a_reason(root):
    results = autograde(root, {"essay.pdf": ""})
    assert results["score"] == 0 and "notebook" in results["output"]
    assert "NOT GRADED" not in results["output"]


def test_a_grader_that_dies_leaves_a_result_that_is_no_mark(root):
    results = autograde(root, {"tiny.ipynb": solved()}, at="not a time")
    assert results["score"] == 0 and "NOT GRADED" in results["output"]


def test_without_confinement_nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.setattr("landlockpy.supported", lambda: False)
    results = autograder.autograde(tmp_path)
    assert "NOT GRADED" in results["output"] and "no Landlock" in results["output"]


def test_a_group_has_its_latest_extension():
    later = "2026-10-03T23:00:00-07:00"
    users = [{"id": 1}, {"id": 2, "assignment": {"due_date": later}}]
    about = {"created_at": DUE, "assignment": {"due_date": DUE}, "users": users}
    assert msgspec.convert(about, autograder.Metadata).due.isoformat() == later
