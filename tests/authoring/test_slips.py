"""`build` catches an author's slip, with file and line."""

import re

import pytest

from nbviva.authoring.build import build
from nbviva.errors import InputError
from tiny import copy_of_tiny

MEAN = '    assert_close(student.w, (parameters["N"] - 1) / 2)'
HIDDEN = "test_tiny_hidden"
ONCE = "    import os\n    assert not os.system(f'mkdir {__file__}.seen')\n"
SLIPS = {
    "unknown key": ("assignment", "call_seconds", "call_secs", "call_secs", "unknown field"),
    "unclosed marker": ("handout", "factor\n    # END SOLUTION", "factor", "BEGIN", "no partner"),
    "no answer cell": ("handout", ' tags=["answer"]', "", "Q2", "cell tagged `answer`"),
    "points": ("assignment", "Q1]\npoints = 4", "Q1]\npoints = 5", "Q1", "add up to 4"),
    "unknown task": (HIDDEN, '"Q2"', '"Q9"', "Q9", "no task Q9"),
    "asks nothing": (HIDDEN, MEAN, "    assert True", "Q2", "asks the student nothing"),
    "solution fails": (HIDDEN, "- 1) / 2", "- 1) / 3", "Q2", "the solution fails"),
    "flaky": (HIDDEN, MEAN, f"{ONCE}{MEAN}", "Q2", "flaky"),
    "harmless mistake": ("mistakes", "x + factor", "factor * x", "adds", "loses no points"),
    "wrong variant": ("mistakes", "entry * factor", "entry", "by_loop", "is right, but loses"),
}


@pytest.mark.parametrize(("file", "old", "new", "at", "cause"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_named_with_its_line(tmp_path, file, old, new, at, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        build(copy_of_tiny(tmp_path, **{file: (old, new)}))
    path, line = re.search(r"(/\S+), line (\d+)", str(caught.value)).groups()
    with open(path, encoding="utf-8") as source:  # noqa: PTH123
        assert at in source.readlines()[int(line) - 1]
