"""What goes to students, and what must not. `test_install.py` installs and uses a release."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import msgspec
import pytest

from nbviva.authoring.release import folder as releasing
from nbviva.authoring.release.folder import write_release
from nbviva.authoring.release.leaks import leaks, opened
from nbviva.authoring.release.wheel import other_packages
from nbviva.course.assignment import read_assignment
from nbviva.course.cells import as_ipynb
from nbviva.course.handout import read_handout
from nbviva.errors import InputError
from nbviva.examiner.portable import EXAM, unpacked
from nbviva.files import files_in, zipped
from tiny import SCALE, copy_of_tiny, solved

STARTER = read_assignment(Path(releasing.__file__).parents[2] / "starter/reference/digits")
HANDOUT = read_handout(STARTER)
GOLDEN = json.loads((STARTER.folder / "golden.json").read_text())
HIDDEN = (STARTER.folder / "checks/hidden/test_answers.py").read_text()
WITHOUT_PARAMETERS = {"assignment": ("N = 7", ""), "test_tiny_hidden": ('parameters["N"]', "100")}
NORMALISE = "return X / np.linalg.norm(X, axis=1, keepdims=True)"


@pytest.fixture(scope="module")
def release(tiny, tmp_path_factory):
    """Written over an earlier one."""
    out = tmp_path_factory.mktemp("release") / "handout"
    releasing.write_all(dict.fromkeys([EXAM, "checks/public/test_old.py", ".git/HEAD"], b""), out)
    write_release(tiny, out)
    return out


def test_the_folder_and_the_zip_hold_a_submission_repository(release):
    files = files_in(release)
    assert files.pop(".git/HEAD") == b""
    assert {re.sub(r"-.*\.whl", ".whl", name) for name in files} == {
        *("tiny.ipynb", "data/table.npz", "README.md", "requirements.txt", "Makefile"),
        *(".gitignore", ".github/workflows/check.yml"),
        *(EXAM, "checks/public/test_tiny_public.py", "checks/nbviva.whl"),
    }
    with zipfile.ZipFile(release.with_suffix(".zip")) as archive:
        assert {x.removeprefix("tiny/"): archive.read(x) for x in archive.namelist()} == files


def test_nothing_of_a_hidden_check_goes_out_but_its_points(release, tiny):
    everything = b"".join(content for _, content in opened(files_in(release).items()))
    texts = ["2468.5", "test_large_factor", "A large factor works", str(tiny.course), "lie evenly"]
    factor = msgspec.msgpack.encode(1234.25)
    assert not [x for x in [factor, *map(str.encode, texts)] if x in everything]
    exam = unpacked(release)
    assert exam.settings.parameters == {"N": 100}
    assert [(q.task, q.points) for q in exam.questions if q.hidden] == [("Q1", 2), ("Q2", 2)]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_actionlint_accepts_the_workflow(release):
    command = ["actionlint", release / ".github/workflows/check.yml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_workflow_may_only_read_and_has_a_cache(release):
    workflow = (release / ".github/workflows/check.yml").read_text()
    assert re.findall(r"permissions:\n((?: +.*\n)+)", workflow) == ["  contents: read\n"]
    assert "persist-credentials: false" in workflow and "cache: pip" in workflow


def test_make_installs_and_then_checks(release):
    plan = subprocess.check_output(["make", "-n", "check", "TASK=Q1"], cwd=release, text=True)
    assert re.search(r'(?s)-m venv.*-r requirements.txt.*nbviva check --task "Q1"', plan)


def test_a_library_that_the_solution_imports_is_required_too():
    modules = ["numpy.linalg", "math", "nbviva", "openpyxl.chart"]
    assert other_packages(modules, for_students=True) == ["openpyxl"]


def refusal(assignment, out):
    before = files_in(out.parent)
    with pytest.raises(InputError) as error:
        write_release(assignment, out)
    assert files_in(out.parent) == before
    return str(error.value)


def test_a_folder_of_other_files_is_left_alone(tiny, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert "holds other files" in refusal(tiny, tmp_path)


def test_a_solution_left_in_an_earlier_release_stops_the_next(tiny, release, tmp_path):
    out, left = shutil.copytree(release, tmp_path / "out"), ".ipynb_checkpoints/tiny.ipynb"
    releasing.write_all({left: json.dumps(solved()).encode()}, out)
    assert f"{left} holds the solution to Q1: `{SCALE}`" in refusal(tiny, out)


def test_a_solution_without_its_markers_stops_the_release(tmp_path):
    marked = f"# BEGIN SOLUTION\n    {SCALE}\n    # END SOLUTION"
    assignment = copy_of_tiny(tmp_path, handout=(marked, SCALE), **WITHOUT_PARAMETERS)
    assert "gives the blank template points" in refusal(assignment, tmp_path / "new/out")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("import numpy as np", "from mistakes import by_loop", "line 1: .* uses `mistakes`"),
        ("import numpy as np", "import checks.hidden.x", "line 1: .* uses `checks.hidden`"),
        ("(notebook)", "(notebook, golden)", "line 23: .* uses `golden`"),
    ],
)
def test_a_public_check_may_not_reach_for_secrets(tmp_path, old, new, said):
    assignment = copy_of_tiny(tmp_path, test_tiny_public=(old, new))
    assert re.search(f"test_tiny_public.py, {said}", refusal(assignment, tmp_path / "new/out"))


@pytest.mark.parametrize(
    ("text", "what"),
    [
        (NORMALISE, "the solution to Q1"),
        (
            "return X/np.linalg.norm(\n    X,\n    axis = 1,\n    keepdims = True,\n)",
            "the solution",
        ),
        (as_ipynb(HANDOUT.solution), "the solution to Q2"),
        (HANDOUT.model_answers["Q3"], "the model answer to Q3"),
        (HIDDEN.replace("def test_", "def also_"), "code from checks/hidden/test_answers.py"),
        ("return [[float((a - b) @ (a - b)) for b in B] for a in A]", "code from mistakes.py"),
        (f"{GOLDEN['accuracy']}", "a value of golden.json"),
        (f"EXPECTED = {GOLDEN['confusion']}", "a value of golden.json"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize(
    "wrap",
    [
        str.encode,
        lambda text: text.encode("utf-16"),
        lambda text: msgspec.msgpack.encode([1, text]),
        lambda text: zipped({"inner.zip": zipped({"deep.py": text.encode()})}),
    ],
    ids=["text", "utf-16", "binary", "zip"],
)
def test_a_secret_is_found_in_any_file(text, what, wrap):
    for name in ("data/notes", "checks/nbviva.whl"):
        found = leaks(STARTER, HANDOUT, {name: wrap(text)})
        assert any(line.startswith(name) and f" holds {what}" in line for line in found)


def test_a_secret_parameter_is_found(tmp_path):
    assignment = copy_of_tiny(tmp_path, assignment=("N = 7", "N = 7\nN_TRAIN = 250"))
    [found] = leaks(assignment, read_handout(assignment), {"x.py": b"N_TRAIN=250"})
    assert "the secret value of N_TRAIN" in found
