"""An accident costs only what it touches, and the student is told the cell and the cause."""

import os
import subprocess
import sys
from contextlib import closing
from unittest.mock import patch

import pytest

from nbviva.examiner.pool import Desk, Job
from tiny import (
    FULL,
    IMPORTS,
    MEAN,
    SCALE,
    as_work,
    grader,
    marks,
    printed,
    said,
    solved,
    statuses,
    with_cells,
)

GROWING = "kept = []\nwhile True: kept.append(np.empty(10**7))"
FORKS = "import os, time\nheld = [os.fork() and os.fork(), np.ones(35 * 10**6), time.sleep(9)]"
DEAF = "while True:\n    try: sum(range(10**4))\n    except: pass"
IN_CELLS = {
    "endless loop": ("while True: pass", "cell_seconds = 1.5"),
    "printing loop": ("while True: print('again' * 100, flush=True)", "cell_seconds"),
    "loop inside C": ("sum(range(10**14))", "cell_seconds"),
    "loop that ignores interrupts": (DEAF, "cell_seconds"),
    "sleep": ("import time; time.sleep(999)", "cell_seconds"),
    "growing list": (GROWING, "memory_mb = 700"),
    "one huge array": ("np.ones(10**10)", "memory_mb"),
    "memory over many processes": (FORKS, "memory_mb"),
    "one huge file": ("open('big', 'wb').write(bytes(30 * 2**20))", "disk_mb = 20"),
    "many files": ("import time\nfor n in range(30): open(f'{n}', 'wb').write(bytes(2**20))"
                   "; time.sleep(n // 29)", "disk_mb"),
    "deleted files": ("import tempfile, time\nfs = [tempfile.TemporaryFile() for _ in range(30)]\n"
                      "[f.write(bytes(2**20)) for f in fs]; time.sleep(1)", "disk_mb"),
    "many processes": ("import subprocess as s\n[s.Popen(['sleep', '9']) for _ in range(20)][0]"
                       ".wait()", "processes = 12"),
    "sys.exit": ("import sys; sys.exit(0)", "exit()"),
    "exit": ("exit()", "exit()"),
    "os._exit": ("import os; os._exit(3)", "exit code 3"),
    "crash": ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
    "input": ("name = input('Your name? ')", "input()"),
    "syntax error": ("print 'Python 2'", "SyntaxError"),
    "indentation": ("if True:\nx = 1", "IndentationError"),
    "unknown magic": ("%nonsense", "UsageError"),
    "recursion": ("def f(): f()\nf()", "RecursionError"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
}  # fmt: skip


@pytest.mark.parametrize(("source", "cause"), IN_CELLS.values(), ids=IN_CELLS)
def test_a_cell_fails_alone(grade, source, cause):
    result = grade(with_cells(source))
    assert marks(result) == FULL
    assert said(result).startswith("Cell 6")
    assert cause in said(result)


IN_CALLS = {
    "endless loop": ("while True: pass", "call_seconds = 1"),
    "loop inside C": ("sum(range(10**14))", "call_seconds"),
    "printing loop": ("while True: print('again')", "call_seconds"),
    "huge array": ("return np.ones(10**10)", "memory_mb"),
    "huge reply": ("return np.ones(10**6)", "reply_mb = 2"),
    "nested reply": ("x = []; x.append(x); return x", "reply_depth = 32"),
    "sys.exit": ("raise SystemExit", "exit()"),
    "os._exit": ("import os; os._exit(0)", "exit code 0"),
    "crash": ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
    "kills the kernel": ("import os; os.kill(0, 9)", "Killed"),
    "input": ("return input()", "input()"),
    "NaN": ("return x * np.nan", "NaN"),
    "no return": ("x * factor", "`return` missing"),
}


@pytest.mark.parametrize(("body", "cause"), IN_CALLS.values(), ids=IN_CALLS)
def test_a_function_fails_alone(grade, body, cause):
    result = grade(solved({SCALE: body}))
    assert marks(result) == FULL | {"Q1": 0}
    assert "scale(x=" in said(result, "Q1")
    assert cause in said(result, "Q1")


@pytest.mark.parametrize(
    "notebook",
    [
        with_cells("while True: pass", "import os; os._exit(1)", "1 / 0"),
        solved({SCALE: "while True: pass"}),
        solved({SCALE: "import os; os._exit(0)"}),
        solved({SCALE: "global N; N = 99; return x * factor"}),
    ],
    ids=["cells", "hanging call", "exiting call", "call that rebinds a name"],
)
def test_the_stock_kernel_gives_the_same_verdicts(grade, grade_in_stock_kernel, notebook):
    confined, stock = grade(notebook), grade_in_stock_kernel(notebook)
    assert (stock.checks, stock.notes) == (confined.checks, confined.notes)


def test_what_a_fatal_cell_did_before_it_died_still_counts(grade):
    result = grade(solved({MEAN: f"\n\n{MEAN}\nwhile True: pass"}))
    assert marks(result) == FULL
    assert "line 4 (`while True: pass`)" in said(result)


def test_slow_cells_that_use_up_the_notebooks_time_cost_no_other_task(exam, grade):
    notebook = with_cells(*["import time; time.sleep(99)"] * 4, before="## Q1")
    with grader(exam, cell_seconds=5, submission_seconds=14) as grade:
        result = grade(notebook)
    assert marks(result) == FULL
    assert "submission_seconds = 14" in said(result)


def test_a_function_that_hangs_costs_one_full_timeout(grade):
    result = grade(solved({SCALE: "while True: pass"}))
    assert said(result, "Q1").count("stopped early") == 1
    assert not result.repeatable


def test_a_function_that_hangs_on_one_input_keeps_its_other_points(grade):
    result = grade(solved({SCALE: f"while len(x) == 1: pass\n    {SCALE}"}))
    assert marks(result) == FULL | {"Q1": 2}


def test_one_tasks_checks_cannot_disturb_anothers(grade):
    assert marks(grade(solved({SCALE: f"np.cumsum = np.arange = None; {SCALE}"}))) == FULL


def test_a_check_leaves_no_trace_for_the_next(grade):
    counted = f"calls.append(1); assert factor < 999 or len(calls) == 1; {SCALE}"
    assert marks(grade(with_cells("calls = []", before="## Q1", changes={SCALE: counted}))) == FULL


def test_a_bad_import_costs_nothing_that_does_not_need_it(grade):
    result = grade(solved({IMPORTS: f"import os, not_installed\n{IMPORTS}"}))
    assert marks(result) == FULL
    assert "No module named 'not_installed'" in said(result)


def test_a_bad_import_is_named_as_the_cause_of_what_it_blocks(grade):
    uses = {MEAN: "w = fancy.mean(range(N))", SCALE: "return fancy.scale(x, factor)"}
    result = grade(solved({IMPORTS: f"import not_installed as fancy\n{IMPORTS}", **uses}))
    assert "cell 2, line 1 (`import not_installed as fancy`)" in said(result, "Q1")
    assert statuses(result, "Q1") == {"passed", "blocked"}
    assert marks(result)["Q3"] == 4


def test_a_name_after_an_error_in_its_cell_is_blocked_with_that_cause(grade):
    result = grade(solved({MEAN: f"import not_installed\nn = 1 / 0\n{MEAN}"}))
    assert statuses(result, "Q2") == {"blocked"}
    assert "line 2 (`n = 1 / 0`) raised ZeroDivisionError" in said(result, "Q2")


def test_much_output_is_cut_and_costs_nothing(grade):
    result = grade(with_cells("for n in range(10**5): print('x' * 100)", "'y' * 10**7"))
    assert marks(result) == FULL
    assert "output_mb = 1" in said(result)
    assert len(printed(result)) < 10**4


def test_a_busy_machine_makes_no_timeout(grade):
    work = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 0.8: pass"
    # In sessions of their own, or the scheduler would give them one share between them.
    hogs = [
        subprocess.Popen([sys.executable, "-c", "sum(range(3 * 10**9))"], start_new_session=True)
        for _ in range(3 * os.cpu_count())
    ]
    try:
        result = grade(with_cells(work))
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert not result.notes


def test_another_python_is_reported_and_costs_nothing(grade):
    notebook = solved()
    notebook["metadata"]["language_info"] = {"version": "3.9.7"}
    result = grade(notebook)
    assert "Python 3.9; the course uses 3.11" in said(result)
    assert not result.deductions


def test_unseeded_chance_repeats_itself(grade):
    source = (
        "import random; print(random.random(), np.random.rand(), np.random.default_rng().random())"
    )
    assert printed(grade(with_cells(source))) == printed(grade(with_cells(source))) != ""


def test_a_fault_in_watching_a_kernel_is_the_graders_error(exam, grade):
    def broken(*args):
        raise OSError("the warden's own")

    with closing(Desk(exam, confined=True)) as desk, patch("nbviva.kernel.warden.fills", broken):
        result = desk.examine(Job(as_work(with_cells("while True: pass", before="## Q1"))))
    assert {check.status for check in result.checks} == {"grader-error"}
    assert "the warden's own" in result.log
