"""Outside the checkout: from a wheel to an instructor, and from their release to a student."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from command_line import grades
from nbviva.authoring.release.leaks import leaks
from nbviva.course.assignment import read_assignment
from nbviva.course.handout import read_handout
from nbviva.files import files_in

ROOT = Path(__file__).parents[1]
UV = Path(sys.executable).with_name("uv")
COMMIT = "git init -q && git add . && git -c user.name=test -c user.email=test@test commit -qm test"
# uv brings the dependencies from its cache in a second. pip itself then installs the release.
QUICK_PIP = f'pip() {{ "{UV}" pip "$@" && "{UV}" pip uninstall nbviva && command pip "$@"; }}'
AS_ON_WINDOWS = """
import _socket, os, sys

del os.fork, _socket.socketpair

@sys.addaudithook
def refuse(event, arguments):
    if event == "socket.__new__" and arguments[1] == _socket.AF_UNIX:
        raise OSError("There are no unix sockets here.")
"""


def run(script, folder, status=0, **variables):
    command = [shutil.which("bash"), "-ec", script]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 900}
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def blocks(page, language="sh"):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S
    )


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A copy of the checkout and what is built from it. Installs take the versions in use here."""
    home = tmp_path_factory.mktemp("install")
    for name in ("grader", "reference"):
        shutil.copytree(ROOT / name, home / "source" / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, home / "source")
    run(f'"{UV}" pip freeze --exclude-editable --python "{sys.executable}" > versions.txt', home)
    run(f'{COMMIT} && "{UV}" build --python "{sys.executable}" --out-dir ../dist', home / "source")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UV_CONSTRAINT", str(home / "versions.txt"))
        patch.delenv("PYTHONPATH", raising=False)
        yield home


def install(what, folder):
    run(f'"{UV}" venv --python "{sys.executable}" {folder.name}', folder.parent)
    run(f'"{UV}" pip install --python {folder.name} {what}', folder.parent)
    return with_bytecode(folder)


def with_bytecode(environment):
    """Its site-packages, with this environment's bytecode: compiling it again would take long."""
    [packages], own = environment.glob("lib/*/site-packages"), Path(sysconfig.get_path("purelib"))
    for folder in own.glob("*/**/__pycache__"):
        copy = packages / folder.relative_to(own)
        if copy.parent.exists() and not copy.exists():
            shutil.copytree(folder, copy)
    return packages


@pytest.fixture(scope="module")
def course(home):
    """The starter, graded and released by an installed wheel."""
    install("dist/*.whl", home / "instructor")
    [_, own_course] = blocks("../README.md")
    _, *steps = own_course.splitlines()  # the first installs from a clone, which is tried below
    run("\n".join(["source instructor/bin/activate", *steps, blocks("release.md")[0]]), home)
    return home / "course"


@pytest.fixture(scope="module")
def student(course, home):
    """Runs commands in a clean clone of the release, which is set up as the manual says."""
    run(f"{COMMIT} && git clone -q . ../../clone", course / "handout")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    run(f"{QUICK_PIP}\n{blocks('students.md')[0]}", home / "clone", PATH=path)
    packages = with_bytecode(home / "clone/.venv")
    (packages / "as_on_windows.py").write_text(AS_ON_WINDOWS)
    (packages / "as_on_windows.pth").write_text("import as_on_windows")

    def student(script, sample, status=0, tools="", **variables):
        shutil.copy(course / "submissions" / f"{sample}.ipynb", home / "clone" / "digits.ipynb")
        return run(
            script, home / "clone", status, PATH=f"{home}/clone/.venv/bin{tools}", **variables
        )

    return student


@pytest.mark.parametrize("folder", sorted(ROOT.glob("reference/*/")), ids=lambda path: path.name)
def test_no_distribution_holds_a_solution(home, folder):
    [wheel], [source] = home.glob("dist/*.whl"), home.glob("dist/*.tar.gz")
    with tarfile.open(source) as archive:
        files = {x.name: archive.extractfile(x).read() for x in archive if x.isfile()}
    assert any(name.endswith("grader/nbviva/cli/check.py") for name in files)
    assignment = read_assignment(folder)
    assert not [name for name in files if assignment.name in name]
    assert not [*leaks(assignment, read_handout(assignment), files | {"x.whl": wheel.read_bytes()})]


@pytest.mark.parametrize("way", ["git", "clone"])
def test_a_git_url_or_a_clone_installs_the_whole_package_as_the_wheel_does(home, way):
    run("test -e nbviva || git clone -q source nbviva", home)
    clone = blocks("../README.md")[1].splitlines()[0].removeprefix("pip install ")
    what = clone if way == "clone" else f"git+file://{home}/source"
    package = install(f"--no-deps {what}", home / f"from_{way}") / "nbviva"
    with zipfile.ZipFile(next(home.glob("dist/*.whl"))) as wheel:
        packed = {name: wheel.read(name) for name in wheel.namelist() if name.startswith("nbviva/")}
    assert (
        files_in(package, "nbviva/") == packed == files_in(home / "source/grader/nbviva", "nbviva/")
    )
    assert (home / f"from_{way}/bin/nbviva").is_file()


def test_an_installed_nbviva_grades_the_starter_class(course):
    totals = {
        name: float(total)
        for name, (_, total) in grades(next(course.rglob("grades.csv")).parent).items()
    }
    assert totals["all_right"] == totals["right_with_loops"] == 26
    assert totals["blank"] == 0 < totals["half_done"] < totals["plain_distances"] < 26


def test_a_student_has_no_library_of_the_instructors_and_no_fork(student):
    script = """python -c 'if True:
        import importlib.util, os, shutil
        from nbviva import check
        names = "alembic flask httpx landlockpy nh3 sqlalchemy nbviva.authoring nbviva.starter"
        print([*filter(importlib.util.find_spec, names.split())], hasattr(os, "fork"))
        print(shutil.which("make"))
        check("Q1")'"""
    assert student(script, "blank").splitlines() == [
        "[] False",
        "None",
        "`check` works in a notebook. In a terminal, run `nbviva check`.",
    ]


@pytest.mark.parametrize(
    ("sample", "status", "words"),
    [
        ("all_right", 0, "Points that only hidden checks can give: 2 in Q1, 11 in Q2, 6 in Q3."),
        ("right_with_loops", 0, "Points that only a person can give: 4 in Q3."),
        ("plain_distances", 0, "4 of 4 checks passed, 7/7 points."),
        ("half_done", 1, "You add up the rows of each class."),
        ("blank", 1, "Code is still missing in Q1, Q2, Q3."),
    ],
)
def test_the_workflow_gives_the_instructors_public_verdicts(student, course, sample, status, words):
    clone, summary = course.parent / "clone", course.parent / f"{sample}.md"
    setup, check = re.findall("- run: (.*)", (clone / ".github/workflows/check.yml").read_text())
    assert setup in blocks("students.md")[0]  # so the fixture has run it
    printed = student(check, sample, status, GITHUB_STEP_SUMMARY=str(summary))
    assert words in printed and words in summary.read_text()
    assert ("A written answer is still missing in Q3." in printed) == bool(status)

    checks = json.loads(next(course.rglob(f"results/{sample}.json")).read_text())["checks"]
    graded = {check["title"]: (check["status"] == "passed", check["message"]) for check in checks}
    cases = ElementTree.parse(clone / "junit.xml").getroot()
    own = {case.get("name"): (not len(case), case.findtext("failure", "")) for case in cases}
    assert len(own) == 4 and own.items() <= graded.items()
    assert printed.count("\n::error file=digits.ipynb,") == int(cases.get("failures"))
    assert run("git status --short", clone) in ("", " M digits.ipynb\n")


def test_the_manuals_commands_pass_a_solved_notebook(student):
    totals = re.findall(r"\d of \d checks passed", student(blocks("students.md")[1], "all_right"))
    assert totals == ["4 of 4 checks passed", "2 of 2 checks passed"]


def test_classroom_50_gets_a_result_and_exit_0_for_a_failing_notebook(student, home):
    (home / "autograder.py").write_text(blocks("release.md", "python")[0])
    names = "CLASSROOM ASSIGNMENT ASSIGNMENT_TYPE OWNER SUBMISSION_TAG COMMIT_URL RELEASE_URL"
    runner = {name: name.lower() for name in names.split()}
    student("python ../autograder.py", "half_done", tools=f":{os.defpath}", **runner)
    result = json.loads((home / "clone/result.json").read_text())
    assert (result["owner"], result["score"], result["max-score"]) == ("owner", 4, 7)
    assert [test["passed"] for test in result["tests"]] == [True, True, False, False]
