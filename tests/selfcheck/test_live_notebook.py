"""`check("Q1")`, in an ordinary kernel and in JupyterLab."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from jupyter_client.manager import run_kernel
from playwright.sync_api import expect, sync_playwright

from tiny import HANDOUT, SCALE, solved

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SOLUTION = {cell.id: cell.source for cell in HANDOUT.solution if cell.kind == "code"}
SCALING, TOTALS, PLOT = "Q1-2", "Q3-2", "Q3-3"  # ids of cells


@pytest.fixture(scope="module")
def kernel(folder):
    """Runs a cell as an editor does, and gives all that it showed."""
    with run_kernel(cwd=folder) as client:

        def run(source, id=""):
            request = client.session.msg("execute_request", {"code": source, "silent": False})
            request["metadata"]["cellId"] = id
            client.shell_channel.send(request)
            shown = ""
            while True:
                message = client.get_iopub_msg(timeout=300)
                content = message["content"]
                if message["parent_header"].get("msg_id") == request["msg_id"]:
                    if content.get("execution_state") == "idle":
                        return shown
                    shown += content.get("text", "") + content.get("ename", "")
                    shown += "".join(content.get("data", {}).values())

        yield run


@pytest.fixture
def run(kernel):
    """The same, after the solution has run."""
    for id, source in SOLUTION.items():
        kernel(source, id)
    return kernel


def test_the_solution_passes_and_the_other_points_are_named(run):
    shown = run("check()")
    assert "4 of 4 checks passed, 6/6 points." in shown
    assert "hidden checks can give: 2 in Q1, 2 in Q2." in shown
    assert "a person can give: 2 in Q2." in shown


def test_the_live_function_is_judged_and_its_mistake_named(run):
    run("def scale(x, factor): return x + factor", SCALING)
    assert "Yours adds the factor." in run("check('Q1')")
    run(SOLUTION[SCALING], SCALING)
    assert "2 of 2 checks passed" in run("check('Q1')")


def test_only_the_latest_figure_of_a_cell_counts(run):
    run("plt.plot([1, 2, 3]);", PLOT)
    assert "No figure shows the totals." in run("check('Q3')")
    assert "2 of 2 checks passed" in run("plt.plot([1, 3, 6]); check('Q3')", PLOT)


def test_a_cell_that_failed_is_given_as_the_cause(run):
    run("del totals")
    run("1 / 0\ndef totals(x): return np.cumsum(x)", TOTALS)
    assert "ZeroDivisionError" in run("check('Q3')")


def test_checking_leaves_no_trace(run):
    noisy = "calls.append(print('noise')); np.random.rand(); plt.figure(); return x * factor"
    run(f"import sys\ncalls = []\ndef scale(x, factor): {noisy}", SCALING)
    state = "print(calls, w, np.random.get_state()[2], plt.get_fignums(), sys.path, np.geterr())"
    before = run(state)
    shown = run("check('Q1')")
    assert "2 of 2 checks passed" in shown and "noise" not in shown
    assert run(state) == before


def test_an_endless_loop_is_stopped(run):
    run("def scale(x, factor):\n    while True: pass", SCALING)
    assert "call_seconds" in run("check('Q1')")


def test_an_unknown_task_gets_a_sentence(run):
    assert run("check('Q9')") == "There is no task Q9. There are Q1, Q2, Q3.\n"


def test_no_library_of_the_instructors_is_loaded(run):
    theirs = {"alembic", "flask", "httpx", "landlockpy", "nh3", "pyseccomp", "sqlalchemy"}
    assert run(f"import sys; print({theirs} & sys.modules.keys())") == "set()\n"


@pytest.fixture
def lab(folder, tmp_path):
    """The address of a JupyterLab on the folder."""
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    options = "--no-browser --allow-root --ip=127.0.0.1 --LabApp.extension_manager=readonly"
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    environment = os.environ | dict.fromkeys(homes, str(tmp_path))
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        while not [*tmp_path.glob("jpserver-*-open.html")]:  # written after the JSON
            assert server.poll() is None
            time.sleep(0.1)
        about = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
        yield f"{about['url']}doc/tree/tiny.ipynb?token={about['token']}"
        server.terminate()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_jupyterlab_shows_the_verdicts_and_a_students_text_as_text(folder, lab):
    text = "<img src=x> $a$ and $b$"
    (folder / "tiny.ipynb").write_text(json.dumps(solved({SCALE: f"raise ValueError({text!r})"})))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1000, "height": 2000})
        page.set_default_timeout(120_000)
        page.goto(lab)
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        verdicts = page.locator(".nbviva-checks")
        verdicts.wait_for()
        expect(verdicts.locator(".failed .why")).to_contain_text(text)
        expect(verdicts.locator(".passed")).to_contain_text("A check may be worth nothing.")
