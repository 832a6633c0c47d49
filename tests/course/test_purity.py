import pytest

from nbviva.course.purity import is_pure

START = "import numpy as np\nimport matplotlib.pyplot as plt\nX = np.ones(10**6)\n"


@pytest.mark.parametrize(
    "source",
    [
        "def f(X, n=1):\n    X /= n\n    return np.sum(X)",
        "def f(a): return g(a)\ndef g(b): return [x for x in b]",
    ],
)
def test_functions_of_their_arguments_are_pure(source):
    assert is_pure([START, source])


@pytest.mark.parametrize(
    "source",
    [
        "def f(): X[0] = 2",
        "def f(): X.sort()",
        "def f():\n    global n\n    n = 1",
        "def f(): np.sum = None",
        "def f(seen=[]): seen.append(1)",
        "def f(): plt.close()",
        "def f():\n    import os\n    os.chdir('..')",
        "def f(): globals().clear()",
        "f = lambda: X.sort()",
        "def f():\n    X.sort()\n    return [X for X in range(2)]",
        "def f():\n    def g(X): return X\n    X.sort()",
        "class Model: pass",
        "@remember\ndef f(): pass",
        "%run other.py",
        "def f(:",
    ],
)
def test_in_any_doubt_a_notebook_is_not(source):
    assert not is_pure([START, source])
