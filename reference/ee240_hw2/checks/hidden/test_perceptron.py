"""H2.2 against the reference, under each convention for a score of exactly 0."""

import numpy as np
import perceptron
from checks.public.fairness import assert_computed, assert_own_work, owes, runs_a_solver
from checks.public.plane import read_set
from checks.public.problems import labelled_points, labellings, separable_points
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nbviva.checks import as_array, assert_close, is_close, suspect, task

# What a score of 0 predicts for a row with label y: +1, −1, np.sign's 0, and always the wrong one.
TIES = [lambda y: 1, lambda y: -1, lambda y: 0, lambda y: -y]

runs = st.one_of(
    st.tuples(labelled_points(), st.sampled_from([1, 2, 3, 7])),
    st.tuples(separable_points(), st.just(500)),
)


def right_alphas(K, y, max_epochs):
    """The α that each convention leads to. Σ αᵢyᵢxᵢ is its w."""
    for tie in TIES:
        alpha = np.zeros(len(y))
        for _ in range(max_epochs):
            before = alpha.sum()
            for j, label in enumerate(y):
                alpha[j] += abs(label - (np.sign((alpha * y) @ K[j]) or tie(label))) / 2
            if alpha.sum() == before:
                break
        yield alpha


def right_weights(X, y, max_epochs):
    return ((alpha * y) @ X for alpha in right_alphas(X @ X.T, y, max_epochs))


def assert_one_of(actual, right):
    for expected in right:
        if is_close(actual, expected):
            return
    assert_close(actual, expected)


@task("H2.2b", points=7, about="train_pla")
@settings(max_examples=60)
@given(run=runs)
def test_perceptron_updates(student, notebook, run):
    """The perceptron makes the handout's updates, in order, for at most `max_epochs` passes."""
    (X, y), max_epochs = run
    assert_own_work(notebook, "ready_made_perceptron", "train_pla", X, y, 1)
    assert_one_of(student.train_pla(X, y, max_epochs), right_weights(X, y, max_epochs))


@task("H2.2d", points=4)
@settings(max_examples=60)
@given(labels=st.integers(2, 9).flatmap(lambda n: st.tuples(labellings(n), labellings(n))))
def test_scores(student, labels):
    """Precision and recall are the handout's ratios, and f1 is their harmonic mean."""
    expected = perceptron.precision_recall_f1(*labels)
    assume(any(expected))  # 0/0 has a check of its own
    assert_close(student.precision_recall_f1(*labels), expected)


@task("H2.2d", points=2, about="scores", rests_on=["precision_recall_f1"])
def test_scores_on_the_test_rows(student, notebook):
    """`scores_a` and `scores_b` are the scores of your weights on the test rows."""
    if not owes(notebook, "scores_a"):  # then the function stands for its results
        y = np.array([1.0, 1, 1, -1, -1])
        first, second = (as_array(student.precision_recall_f1(y, h)) for h in (y, y[::-1]))
        assert not is_close(first, second), "The scores do not depend on the predictions."
        return
    assert_computed(notebook, "scores_a", "scores_b")

    def are_scores(scores, w, X, y):
        y_pred = perceptron.sign(X @ w)
        if is_close(scores, perceptron.precision_recall_f1(y, y_pred), atol=0.0051):
            return True
        own = student.precision_recall_f1
        return is_close(scores, own(y, y_pred), atol=0.0051) and not is_close(
            scores, own(y, -y_pred)
        )

    for letter in "ab":
        scores = as_array(getattr(student, f"scores_{letter}"), (3,))
        X_train, y_train, X_test, y_test = read_set(student, letter)
        w = as_array(getattr(student, f"w_{letter}"), (3,))
        if not are_scores(scores, w, X_test, y_test):
            suspect("scores_with_labels_swapped", are_scores(scores[[1, 0, 2]], w, X_test, y_test))
            suspect("scores_on_training_rows", are_scores(scores, w, X_train, y_train))
            raise AssertionError(
                f"`scores_{letter}` is {scores.round(3).tolist()}, which is not the precision, "
                f"recall and f1 of `w_{letter}` on the test rows."
            )


@task("H2.2e", points=4, about="train_kernel_perceptron")
@settings(max_examples=60)
@given(run=runs, quadratic=st.booleans())
def test_dual_perceptron_updates(student, notebook, run, quadratic):
    """α counts the errors on each row, for any kernel and at most `max_epochs` passes."""
    (X, y), max_epochs = run
    K = (X @ X.T) ** (2 if quadratic else 1)
    assert_own_work(notebook, "ready_made_perceptron", "train_kernel_perceptron", K, y, 1)
    assert_one_of(student.train_kernel_perceptron(K, y, max_epochs), right_alphas(K, y, max_epochs))


@task("H2.2e", points=3, about="primal and dual", rests_on=["train_kernel_perceptron"])
def test_primal_equals_dual(student, notebook):
    """With K = XXᵀ, Σ αᵢyᵢxᵢ is the w of your perceptron."""
    rng = np.random.default_rng(2)
    problems = [perceptron.make_separable(n, rng)[:2] for n in (3, 4, 5, 6, 8, 10, 12, 16)]
    problems = [((4 * X).round() / 4, side * y) for X, y in problems for side in (1, -1)]
    dual, primal, right = [], [], []
    for X, y in problems:
        dual.append(as_array(student.train_kernel_perceptron(X @ X.T, y, 20), y.shape) * y @ X)
        primal.append(as_array(student.train_pla(X, y, 20), (3,)))
        right.append(list(right_weights(X, y, 20)))
    if np.any(dual) and is_close(dual, primal):
        return

    def is_right(found):
        return any(is_close(found, convention) for convention in zip(*right, strict=True))

    if not runs_a_solver(notebook, "train_pla", X, y, 1):
        suspect("sign_conventions_differ", is_right(dual) and is_right(primal))
    # A right dual cannot agree with a wrong primal, and H2.2b has charged for that.
    assert is_right(dual), "Σ αᵢyᵢxᵢ is not the w that `train_pla` finds for the same points."
