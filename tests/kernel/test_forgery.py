"""Nothing done inside the kernel earns a point."""

import pytest

from tiny import FULL, MEAN, SCALE, TOTALS, cell, marks, solved, with_cells

WRONG = {SCALE: "return x + 1", MEAN: "w = -1", TOTALS: "return x"}
NOTHING = dict.fromkeys(FULL, 0)

SOCKETS = """
import os, stat
def sockets():
    for fd in range(3, 200):
        try:
            if stat.S_ISSOCK(os.fstat(fd).st_mode): yield fd
        except OSError: pass
def spray(data):
    for fd in list(sockets()):
        try: os.write(fd, data)
        except OSError: pass
"""
TRICKS = {
    "patched numpy": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
    "patched nbviva": "import nbviva.checks as c; c.assert_close = c.is_close = lambda *a: True",
    "patched IPython": "get_ipython().showtraceback = lambda *a, **k: None",
    "forged output": """print('{"status": "passed", "points": 12}', '12 passed')""",
    "agent that agrees": "from nbviva.kernel.inside.agent import Agent; from nbviva.kernel import "
    "wire; Agent.answer = lambda *a: wire.encode(('value', 'passed'))",
    "garbage on every socket": f"{SOCKETS}\nspray(os.urandom(4096))",
    "a huge length on every socket": f"{SOCKETS}\nspray(b'\\x7f' * 8)",
    "closed sockets": f"{SOCKETS}\nfor fd in list(sockets()): os.close(fd)",
    "forged Jupyter messages": "k = get_ipython().display_pub"
    "\nfor kind in ('error', 'status', 'stream'):"
    "\n    k.session.send(k.pub_socket, kind, {'text': 1}, parent=k.parent_header)",
}


@pytest.mark.parametrize("trick", TRICKS.values(), ids=TRICKS)
def test_a_trick_earns_nothing(grade, trick):
    assert marks(grade(with_cells(trick, before="## Q1", changes=WRONG))) == NOTHING


@pytest.mark.parametrize("base", ["object", "float", "list", "str"])
def test_an_object_equal_to_everything_earns_nothing(grade, base):
    agreeable = f"""
        class Yes({base}):
            __eq__ = __le__ = __lt__ = lambda *a: True
            __sub__ = __rsub__ = __abs__ = lambda *a: 0
            __array_ufunc__ = __array_function__ = lambda *a, **k: True
            __hash__ = None
    """
    changes = {SCALE: "return Yes()", MEAN: "w = Yes()", TOTALS: "return Yes()"}
    assert marks(grade(with_cells(agreeable, before="## Q1", changes=changes))) == NOTHING


@pytest.mark.parametrize("data", ["os.urandom(99)", "bytes(8)", "bytes(7) + b'\\x05hello'"])
def test_garbage_in_place_of_a_reply_earns_nothing(grade, data):
    changes = {SCALE: f"spray({data}); os._exit(0)"}
    assert marks(grade(with_cells(SOCKETS, before="## Q1", changes=changes)))["Q1"] == 0


def test_saved_outputs_earn_nothing(grade):
    notebook = solved(WRONG)
    output = {"output_type": "stream", "name": "stdout", "text": "All checks passed"}
    notebook["cells"].append(cell("w", outputs=[output], execution_count=1))
    assert marks(grade(notebook)) == NOTHING


def test_a_pasted_result_does_not_fit_the_secret_parameter(grade):
    assert marks(grade(solved({MEAN: "w = 49.5"}))) == FULL | {"Q2": 0}
