import random
import re
import time

from nbviva.results import Cell
from nbviva.review.similarity import side_by_side, similar_pairs

SIGMOIDS = [
    "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))",
    "def sigmoid(z):\n    e = np.exp(z)\n    return e / (1.0 + e)",
]
GRADIENTS = [
    "def gradient(w, X, y):\n    p = sigmoid(X @ w)\n    return X.T @ (p - y)",
    "def gradient(w, X, y):\n    return -np.dot(X.T, y - sigmoid(np.dot(X, w)))",
]
LOSSES = [
    "def loss(w, X, y):\n    return np.sum(np.logaddexp(0, X @ w) - y * (X @ w))",
    "def loss(w, X, y):\n    z = X.dot(w)\n    return (np.log1p(np.exp(z)) - y * z).sum()",
]
PERCEPTRON = """def perceptron(X, y, max_epochs):
    w = np.zeros(X.shape[1])
    for epoch in range(max_epochs):
        errors = 0
        for x, label in zip(X, y):
            if label * np.dot(w, x) <= 0:
                w += label * x
                errors += 1
        if errors == 0:
            break
    return w"""
PROOF = """My thinking went like this: whichever way one walks from some starting weights, the slope
can only grow, because each sample adds a squared length scaled by something that lies strictly
between nought and one quarter. Adding up many such bowls never makes a ridge, hence any resting
place of our descent must be the lowest anywhere, although there need not be one when the two
clouds can be pulled apart by a plane."""


def program(seed, functions=4):
    """Code that no other seed gives."""
    draw = random.Random(seed)

    def value(depth=2):
        if not depth:
            return draw.choice(["v_a", "v_b.T", "v_a[0]", "2", "0.5", "v_b[:, 1]", "len(v_a)"])
        call = draw.choice(["np.exp", "np.sum", "np.sign", "np.log", "np.abs", "", "-"])
        return f"{call}({value(depth - 1)} {draw.choice('+-*/@')} {value(depth - 1)})"

    lines = [[f"    v_a = {value()}\n" for _ in range(3)] for _ in range(functions)]
    return [f"def v_f{n}(v_a, v_b):\n{''.join(body)}" for n, body in enumerate(lines)]


def ranked(work, handout=()):
    return similar_pairs(((name, cells(code)) for name, code in work.items()), cells(handout))


def cells(sources):
    return [Cell(kind="markdown" if s == PROOF else "code", source=s) for s in sources]


def names(pairs):
    return [(pair.first, pair.second) for pair in pairs]


def independent(size):
    return {f"student{n}": program(n) for n in range(size)}


def disguise(sources):
    renamed = [re.sub(r"v_(\w+)", r"my_\1_2", source) for source in reversed(sources)]
    return [s.replace(":\n", ':\n    """My own."""\n').replace(")\n", ")  # so\n") for s in renamed]


def test_a_copy_is_found_despite_names_comments_and_order():
    pairs = ranked(independent(30) | {"copy": disguise(program(7))})
    assert names(pairs) == [("student7", "copy")]
    assert pairs[0].share > 0.95


def test_a_whole_copy_ranks_above_half_a_copy():
    half = program(3)[:2] + program("own", 2)
    pairs = ranked(independent(30) | {"half": half, "whole": program(7)})
    assert names(pairs) == [("student7", "whole"), ("student3", "half")]


def test_a_ring_of_copies_is_found():
    assert len(ranked(independent(16) | {f"ring{n}": program("ring") for n in range(4)})) == 6


def test_a_copied_written_answer_is_found():
    assert names(ranked({"one": [PROOF], "two": [PROOF], "other": program(1)})) == [("one", "two")]


def test_the_handouts_code_is_no_evidence():
    given = program("given")
    assert ranked({"one": given, "two": given + program(1), "blank": []}, handout=given) == []


def test_what_much_of_the_class_shares_is_no_evidence():
    lecture = program("lecture")
    assert ranked(independent(20) | {f"listener{n}": lecture for n in range(10)}) == []


def test_short_right_answers_are_not_flagged_even_when_they_are_equal():
    work = {
        f"student{n}": ["\n\n".join(way[n % 2] for way in (SIGMOIDS, GRADIENTS, LOSSES))]
        for n in range(4)
    }
    assert ranked(work) == []


def test_one_textbook_loop_in_common_is_not_flagged():
    assert ranked(independent(10) | {"one": [PERCEPTRON], "two": [PERCEPTRON]}) == []


def test_classes_of_none_and_of_blanks_have_no_pairs():
    assert ranked({}) == ranked({"one": [], "two": [""]}) == []


def test_copied_passages_stand_beside_their_source():
    source, copy = program(7), [*disguise(program(7)), *program("own", 1)]
    (pair,) = ranked({"source": source, "copy": copy})
    rows = side_by_side(pair, cells(source), cells(copy))
    assert ["".join(text for text, _ in left) for left, _ in rows] == source
    for n, (_, right) in enumerate(rows):
        assert f"def my_f{n}_2" in "".join(text for text, shared in right if shared)


def test_a_thousand_submissions_take_seconds():
    work = independent(1000) | {"copy": disguise(program(7))}
    start = time.process_time()
    assert names(ranked(work)) == [("student7", "copy")]
    assert time.process_time() - start < 20
