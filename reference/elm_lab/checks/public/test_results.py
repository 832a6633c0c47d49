"""What can be said of the results without knowing them."""

import numpy as np

from nbviva.checks import as_array, as_number, task

MACHINE = ("one_hot", "fit_elm", "predict_elm", "success_rate")
GRID = [1, 10, 100, 1000]
SCALE = "Check that you divide the pixels by 255, both for training and for testing."


def computed(student, notebook, name):
    value = getattr(student, name)
    assert not notebook.typed_in(name), f"`{name}` is typed in. Compute it with your functions."
    return value


def assert_good_rates(rates, name, hint):
    low, high = np.min(rates), np.max(rates)
    assert high <= 100, f"`{name}` reaches {high:.4g}, but a percentage is at most 100."
    assert low > 60, (
        f"`{name}` is as low as {low:.4g}, but a working machine gets over 60 percent right. "
        + ("If that is a fraction, give it in percent. " if 0.6 < low <= high <= 1 else hint)
    )


@task("ELM.1", points=1, rests_on=(*MACHINE, "linear_kernel"))
def test_linear_success_is_plausible(student, notebook):
    """`linear_success` is a computed percentage, far above chance."""
    rate = as_number(computed(student, notebook, "linear_success"))
    assert_good_rates(rate, "linear_success", SCALE)


@task("ELM.2", points=1, rests_on=(*MACHINE, "polynomial_kernel"))
def test_polynomial_success_is_plausible(student, notebook):
    """`polynomial_success` is a computed percentage, far above chance."""
    rate = as_number(computed(student, notebook, "polynomial_success"))
    assert_good_rates(rate, "polynomial_success", SCALE)


@task("ELM.3", points=1, rests_on=(*MACHINE, "rbf_kernel"))
def test_table_is_plausible(student, notebook):
    """`rbf_table` is a 4×4 table of computed percentages, far above chance."""
    table = as_array(computed(student, notebook, "rbf_table"), (4, 4))
    assert_good_rates(table, "rbf_table", SCALE)


@task("ELM.3", points=5, about="best_C", rests_on=(*MACHINE, "rbf_kernel"))
def test_best_pair_is_the_best_of_the_table(student, notebook):
    """`best_C` and `best_sigma` are the pair with the highest rate in your table."""
    C, sigma = as_number(student.best_C), as_number(student.best_sigma)
    assert C in GRID and sigma in GRID, (
        f"Your pair is C = {C:g}, σ = {sigma:g}. Each must be one of the values 1, 10, 100 and "
        "1000, and not its position in the table."
    )
    table = as_array(computed(student, notebook, "rbf_table"), (4, 4), what="`rbf_table`")
    assert np.ptp(table) > 0, "All entries of your `rbf_table` are equal, so no pair is the best."
    chosen = table[GRID.index(C), GRID.index(sigma)]
    assert chosen == table.max(), (
        f"Your table has {chosen:.4g} in the row of C = {C:g} and the column of σ = {sigma:g}, "
        f"but its highest entry is {table.max():.4g}."
    )


@task("ELM.4", points=2, rests_on=(*MACHINE, "rbf_kernel"))
def test_letters_success_is_plausible(student, notebook):
    """`letters_success` is a computed percentage, far above chance."""
    rate = as_number(computed(student, notebook, "letters_success"))
    hint = "Check that you shuffle images and labels together, and leave the pixels at 0 and 1."
    assert_good_rates(rate, "letters_success", hint)
