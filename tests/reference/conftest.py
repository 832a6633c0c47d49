import json
import shutil
import subprocess
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_limits

from nbviva.course.assignment import read_assignment
from nbviva.course.cells import as_ipynb
from nbviva.course.edits import edited
from nbviva.course.handout import read_handout
from nbviva.files import write_whole

HERE = Path(__file__).parent


def nbviva(*arguments):
    program = shutil.which("nbviva", path=sysconfig.get_path("scripts"))
    run = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """Beside other tests, more threads of BLAS only spin."""
    with threadpool_limits(1), pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="session")
def grade_samples(tmp_path_factory):
    """Grades an assignment's sample class with a script and edited solutions."""

    def grade(name, script, **changes):
        folder = HERE.parents[1] / "reference" / name
        submissions, out = tmp_path_factory.mktemp("submissions"), tmp_path_factory.mktemp("grades")
        nbviva("samples", folder, "--out", submissions)
        shutil.copy(script, submissions)
        solution = read_handout(read_assignment(folder)).solution
        for student, edits in changes.items():
            write_whole(
                submissions / f"{student}.ipynb", as_ipynb(edited(solution, edits, student))
            )
        nbviva("grade", folder, submissions, "--out", out)
        results = {path.stem: json.loads(path.read_bytes()) for path in out.glob("results/*.json")}
        return SimpleNamespace(results=results, proposals=lambda: nbviva("accept", out))

    return grade
