"""Notebooks as people save and edit them get the marks of a clean one."""

import io
import json

import jupytext
import nbformat
import pytest
from matplotlib.image import imread

from tiny import (
    FULL,
    HANDOUT,
    IMPORTS,
    MEAN,
    SCALE,
    cell,
    index_of,
    marks,
    printed,
    said,
    solved,
    statuses,
    with_cells,
)

ANSWER = "The numbers lie evenly on both sides of it."


def answer(result):
    [check] = [check for check in result.checks if check.id == "Q2:written"]
    return check


def colab(notebook):
    notebook.update(nbformat_minor=0, metadata={"colab": {}, "kernelspec": {"name": "python3"}})
    for saved in notebook["cells"]:
        saved["metadata"] = {"id": saved.pop("id")}
    notebook["cells"].insert(0, cell("<img src='colab-badge.svg'>", "markdown"))


def no_ids(notebook):
    notebook["nbformat_minor"] = 2
    for saved in notebook["cells"]:
        del saved["id"]


def one_id(notebook):
    for saved in notebook["cells"]:
        saved["id"] = "same"


def foreign_kernel(notebook):
    notebook["metadata"] = {"kernelspec": {"name": "python2"}, "widgets": {"no": "state"}}


def windows_lines(notebook):
    for saved in notebook["cells"]:
        saved["source"] = "".join(saved["source"]).replace("\n", "\r\n")


def tagged_to_skip(notebook):
    for saved in notebook["cells"]:
        saved["metadata"] = {"tags": ["skip-execution"]}


def copied(notebook):
    notebook["cells"].append(notebook["cells"][index_of(notebook, SCALE)])


def split(notebook):
    at = index_of(notebook, "plt.plot")
    whole = notebook["cells"][at]
    halves = whole["source"][:1], whole["source"][1:]
    notebook["cells"][at : at + 1] = [whole | {"source": half} for half in halves]


def moved(notebook):
    notebook["cells"].append(notebook["cells"].pop(index_of(notebook, SCALE)))


def retyped(notebook):
    for text in (SCALE, MEAN, ANSWER):
        del notebook["cells"][index_of(notebook, text)]["id"]


def headings_deleted(notebook):
    notebook["cells"] = [c for c in notebook["cells"] if not c["source"][0].startswith("#")]


def own_headings(notebook):
    no_ids(notebook)
    notebook["cells"].insert(index_of(notebook, "plt.plot"), cell("# My plot", "markdown"))


def answer_as_code(notebook):
    notebook["cells"][index_of(notebook, ANSWER)]["cell_type"] = "code"


def code_as_markdown(notebook):
    notebook["cells"][index_of(notebook, SCALE)]["cell_type"] = "markdown"


def parameter_deleted(notebook):
    notebook["cells"][1]["source"].pop()


EDITS = [
    colab, no_ids, one_id, foreign_kernel, windows_lines, tagged_to_skip, copied, split, moved,
    retyped, headings_deleted, own_headings, answer_as_code, code_as_markdown, parameter_deleted,
]  # fmt: skip


@pytest.mark.parametrize("edit", EDITS)
def test_it_gets_the_marks_of_a_clean_notebook(grade, edit):
    edit(notebook := solved())
    result = grade(notebook, "J D - homework (1).IPYNB")
    assert marks(result) == FULL
    assert (answer(result).status, answer(result).answer) == ("needs-review", ANSWER)
    assert "errors" not in said(result)


def test_a_byte_order_mark_is_read(grade):
    assert marks(grade("\ufeff" + json.dumps(solved()))) == FULL


def test_a_repeated_id_is_named(grade):
    copied(notebook := solved())
    assert "Cells 4 and 12 share the id `Q1-2`" in said(grade(notebook))


@pytest.mark.parametrize(
    "source",
    [
        "%matplotlib inline",
        "%matplotlib widget",
        "import matplotlib; matplotlib.use('TkAgg')",
        "%config InlineBackend.figure_format = 'retina'",
        "%pip install numpy",
        "!pip install -q numpy",
        "pip install numpy",
        "%load_ext autoreload\n%autoreload 2",
        "%%time\nx = 1",
        "%%capture\nprint(1)",
        "import warnings; warnings.warn('careful'); np.log(0)",
        "import asyncio\nawait asyncio.sleep(0)",
        "from IPython.display import clear_output, HTML; display(HTML('x')); clear_output()",
        "np.mean?",
        "assert get_ipython().kernel",
        "from concurrent.futures import ThreadPoolExecutor as T\n[*T(4).map(display, range(300))];",
        "import os\nif not os.fork(): display(1); os._exit(0)\nassert os.wait()[1] == 0",
        "%config InlineBackend.figure_format = 'svg'",
        "plt.switch_backend('Agg')",
        "import sys, getpass; sys.stdout.reconfigure(encoding='utf-8'); getpass.getuser()",
        "from multiprocessing import Pool\nwith Pool(2) as p: assert p.map(abs, [-1]) == [1]",
        "from concurrent.futures import ProcessPoolExecutor as P\nP(2).submit(abs, 1).result()",
    ],
)
def test_magics_and_warnings_do_no_harm(grade, source):
    result = grade(with_cells(source))
    assert (marks(result), result.notes) == (FULL, ())


@pytest.mark.parametrize(
    ("setting", "body"),
    [
        ("np.seterr(divide='raise')", "assert np.geterr()['divide'] == 'raise'"),
        ("import signal", "signal.signal(signal.SIGINT, signal.default_int_handler)"),
    ],
)
def test_a_function_runs_as_it_would_in_a_cell(grade, setting, body):
    changes = {SCALE: f"{body}; {SCALE}"}
    assert marks(grade(with_cells(setting, before="## Q1", changes=changes))) == FULL


@pytest.mark.parametrize("words", ["xlabel('g' * 9)", "legend(['g' * 9], bbox_to_anchor=(2, 1))"])
def test_a_marker_gets_the_whole_of_a_figure(grade, words):
    source = f"plt.figure(figsize=(2, 2)); plt.plot([0, 1]); plt.{words};"
    (shown,) = (cell for cell in grade(with_cells(source)).cells if cell.source == source)
    ink = imread(io.BytesIO(shown.images[0]))[..., :3].min(axis=2) < 1
    assert ink.any() and not ink[[0, -1]].any() and not ink[:, [0, -1]].any()


@pytest.mark.parametrize(
    "lines",
    [
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import os\nos.chdir('C:/Users/student/homework')",
        "notes = open('/Users/student/notes.txt')",
    ],
)
def test_what_only_works_on_the_students_computer_costs_nothing_beneath_it(grade, lines):
    result = grade(solved({"import matplotlib": f"{lines}\nimport matplotlib"}))
    assert marks(result) == FULL
    assert "Cell 2" in said(result)


def test_a_figure_that_is_drawn_and_never_shown_counts(grade):
    assert marks(grade(with_cells("plt.ioff()", changes={"plt.show()": ""}))) == FULL


def test_a_name_that_was_never_set_is_not_taken_from_a_later_task(grade):
    assert "`w` was never set" in said(grade(solved({MEAN: "w = 1 / 0"})), "Q2")


def test_a_variable_is_read_before_a_later_task_rebinds_it(grade):
    assert marks(grade(solved()))["Q2"] == 2
    assert marks(grade(solved({MEAN: "w = 0"})))["Q2"] == 0


def test_an_answer_given_after_the_untouched_stub_counts(grade):
    later = "def scale(x, factor): return x * factor"
    notebook = with_cells(later, before=None, changes={SCALE: "raise NotImplementedError"})
    assert marks(grade(notebook)) == FULL


def test_a_deleted_cell_blocks_its_task_alone(grade):
    notebook = solved()
    del notebook["cells"][index_of(notebook, SCALE)]
    result = grade(notebook)
    assert (marks(result), statuses(result, "Q1")) == (FULL | {"Q1": 0}, {"blocked"})


@pytest.mark.parametrize("line", ["from helper import scale", "%run helper.py"])
@pytest.mark.parametrize(("body", "points"), [(SCALE, 4), ("return x", 0)])
def test_the_students_own_module_is_what_is_graded(grade, line, body, points):
    notebook = solved()
    notebook["cells"][index_of(notebook, SCALE)]["source"] = line
    result = grade(notebook, helper=f"def scale(x, factor): {body}")
    assert marks(result) == FULL | {"Q1": points}


@pytest.mark.parametrize("form", ["py:percent", "py:light"])
def test_a_notebook_exported_as_a_script(grade, form):
    script = jupytext.writes(nbformat.reads(json.dumps(solved()), 4), form)
    result = grade(script, "homework.py")
    assert (marks(result), result.notes, answer(result).answer) == (FULL, (), ANSWER)


def test_a_plain_script_fails_statement_by_statement(grade):
    script = f"""{IMPORTS}
import numpy as np
assert __file__.endswith("lab.py")
def scale(x, factor):
    {SCALE}
1 / 0
if True:
    totals = np.cumsum

else:
    totals = None
if __name__ == "__main__":
    w = np.arange(N).mean()
plt.figure()

plt.scatter([0, 1, 2], totals([1, 2, 3]))
"""
    result = grade(script, "lab.py")
    assert marks(result) == FULL
    assert said(result).startswith("Line 6 (`1 / 0`) raised ZeroDivisionError")


def test_fetch_openml_works_offline(grade):
    result = grade(
        with_cells(
            "from sklearn.datasets import fetch_openml",
            "X, y = fetch_openml('table', version=1, return_X_y=True, as_frame=False)",
            "frame = fetch_openml(data_id=554)",
            "print(X.shape, X.dtype, list(y), frame.data.columns[0], frame.target.dtype)",
        )
    )
    assert printed(result) == "(4, 3) int64 ['2', '0', '1', '2'] pixel1 category\n"


@pytest.mark.parametrize(
    "text", ["", "<html>", "[]", '{"worksheets": []}', '{"cells": [', "[" * 10**5]
)
def test_a_file_that_is_no_notebook_gets_a_plain_reason(grade, text):
    result = grade(text)
    assert "hw.ipynb is not a notebook" in result.problem
    assert {check.status for check in result.checks} == {"blocked"}


def test_too_many_cells_are_refused(grade):
    assert "notebook_cells = 5000" in grade(with_cells(*["1"] * 5000)).problem


def test_the_blank_template_earns_nothing_and_waits_for_nobody(grade):
    result = grade(solved(cells=HANDOUT.template))
    assert {check.status for check in result.checks} <= {"blocked", "failed"}
    assert "`scale` is still unanswered" in said(result, "Q1")


@pytest.mark.parametrize(
    "where", [cell(f"For Q2: {ANSWER}", "markdown"), cell(f"# Q2. {ANSWER} That is all of it.")]
)
def test_an_answer_in_another_place_goes_to_a_person(grade, where):
    notebook = solved(cells=HANDOUT.template)
    at = index_of(notebook, "## Q3") if where["cell_type"] == "code" else 99
    notebook["cells"].insert(at, where)
    assert ANSWER in answer(grade(notebook)).answer


def test_a_pasted_photo_is_part_of_the_answer(grade):
    notebook = solved({ANSWER: "![](attachment:proof.png)"})
    notebook["cells"][index_of(notebook, "proof")]["attachments"] = {
        "proof.png": {"image/png": "QQ=="}
    }
    assert answer(grade(notebook)).answer == "![](data:image/png;base64,QQ==)"
