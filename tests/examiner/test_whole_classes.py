import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from command_line import NBVIVA, grades, nbviva
from downloads import write
from nbviva.kernel.launch import why_unconfined
from tiny import SCALE, solved, with_cells

pytestmark = pytest.mark.skipif(bool(why_unconfined()), reason="needs confinement")

ACCIDENTS = {
    "loop": "while True: print('again')",
    "memory": "np.ones(10**10)",
    "disk": "open('big', 'wb').write(bytes(30 * 2**20))",
    "exit": "import os; os._exit(1)",
    "crash": "import ctypes; ctypes.string_at(0)",
    "input": "input()",
    "syntax": "print 'hello'",
    "kills_its_parent": "import os; os.kill(os.getppid(), 9)",
    "empties_the_data": "open('data/table.npz', 'w')",
}
CLASS = {
    **{name: with_cells(source) for name, source in ACCIDENTS.items()},
    **{f"right{n}": with_cells(f"np.random.rand({n})") for n in range(4)},
    "hangs": solved({SCALE: "while True: pass"}),
    "forges": with_cells("np.isclose = lambda *a: True", changes={SCALE: "return x"}),
}
FILES = {f"{name}.ipynb": json.dumps(x) for name, x in CLASS.items()} | {"torn.ipynb": '{"cel'}
EXPECTED = dict.fromkeys(CLASS, ("provisional", "10")) | {
    "hangs": ("provisional", "6"),
    "forges": ("provisional", "6"),
    "torn": ("unreadable", "0"),
}


def results(out):
    return {path.name: path.read_text("utf-8") for path in (out / "results").iterdir()}


@pytest.fixture(scope="module")
def graded(tiny, exam, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    nbviva("grade", tiny.folder, write(folder / "class", FILES), "--out", folder / "out")
    return folder


def test_accidents_beside_right_work_cost_nobody_else(graded):
    assert grades(graded / "out") == EXPECTED


def test_grading_again_gives_the_same_words_with_any_number_of_jobs(tiny, graded, tmp_path):
    nbviva("grade", tiny.folder, graded / "class", "--out", tmp_path, "--jobs", 3)
    assert results(tmp_path) == results(graded / "out")


def test_a_cluster_that_loses_a_worker_gives_the_same_results(tiny, graded, tmp_path):
    def start(*command, **options):
        process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, **options))
        stack.callback(process.kill)
        return process

    def wait_for(condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    dask, local = (sys.executable, "-m", "dask"), ("--host=127.0.0.1", "--no-dashboard")
    with ExitStack() as stack:
        ports = "--port=0", "--dashboard-address=127.0.0.1:0"
        start(*dask, "scheduler", *local, *ports, "--scheduler-file=at.json")
        wait_for(lambda: any(x.read_text().endswith("}") for x in tmp_path.glob("at.json")))
        address = json.loads((tmp_path / "at.json").read_text())["address"]
        worker = *dask, "worker", address, *local, "--nthreads=1"
        victim = start(*worker, "--no-nanny", "--local-directory=lost")
        command = "grade", tiny.folder, graded / "class", "--out=out", "--scheduler", address
        grader = start(NBVIVA, *command, stdout=subprocess.PIPE, text=True)
        wait_for(lambda: any(tmp_path.glob("lost/**/assignment/**/*hidden.py")))
        survivor = start(*worker, "--local-directory=kept")
        stack.callback(lambda: (survivor.terminate(), survivor.wait()))
        wait_for(lambda: any(tmp_path.glob("kept/**/assignment/**/*hidden.py")))
        victim.kill()
        assert f"Ran {len(FILES)}, reused 0" in grader.communicate(timeout=600)[0]
        assert not any(tmp_path.glob("kept/**/*hidden.py"))
    assert results(tmp_path / "out") == results(graded / "out")
