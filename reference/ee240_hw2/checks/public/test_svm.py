"""H2.4: the form of the answers, the choice from your own table, and the figures' titles."""

import re

from checks.public.digits import galleries, mnist
from checks.public.tuning import SETS, assert_best_of_grid, read_figures, read_set

from nbviva.checks import needs_review, suspect, task

NUMBER = r"[-+]?\d+(?:\.\d+)?"


@task("H2.4a", points=2)
def test_pixels_are_scaled(student):
    """The three sets hold both digits, with the pixels divided by 255."""
    for name in SETS:
        X, _ = read_set(student, name)
        suspect("raw_pixels", X.min() == 0 and X.max() == 255)
        assert X.min() == 0 and abs(X.max() - 1) < 1e-6, (
            f"The pixels of `{name}` run from {X.min():.4g} to {X.max():.4g}, not from 0 to 1."
        )


@task("H2.4a", points=1, about="linear choice")
def test_linear_choice(student, notebook):
    """p = 1: C has the fewest errors of a logarithmic grid."""
    assert_best_of_grid(student, notebook, "linear")


@task("H2.4a", points=1, about="quadratic choice")
def test_quadratic_choice(student, notebook):
    """p = 2: C has the fewest errors of a logarithmic grid."""
    assert_best_of_grid(student, notebook, "quadratic")


@task("H2.4a", points=0, about="form")
def test_polynomial_figures_have_the_right_form(student):
    """The results and the reports have the handout's keys."""
    for kernel in ("linear", "quadratic"):
        read_figures(student, kernel, "result")
        read_figures(student, kernel, "report")


@task("H2.4b", points=3, about="rbf choice")
def test_rbf_choice(student, notebook):
    """C and γ have the fewest errors of a logarithmic grid."""
    assert_best_of_grid(student, notebook, "rbf")


@task("H2.4b", points=0, about="form")
def test_rbf_figures_have_the_right_form(student):
    """The result and the report have the handout's keys."""
    read_figures(student, "rbf", "result")
    read_figures(student, "rbf", "report")


def digits_named(axes):
    """The digits that a subplot's title gives as its label."""
    text = axes.title or " ".join([axes.xlabel, axes.ylabel, *axes.texts])
    text = text.lower().replace("four", "4").replace("nine", "9").replace("−", "-")
    for lead in (r"(?:true|actual|truth)[a-z\s:=]*", r"(?:label|digit|class|\by)[\s:=]*", ""):
        # A margin such as 1.00 or -4.00 is no label, but a label may be a float.
        numbers = {float(n) for n in re.findall(rf"{lead}({NUMBER})", text) if ".00" not in n}
        if named := numbers & {4, 9} or {4 if n < 0 else 9 for n in numbers & {-1, 1}}:
            break
    return named


@task("H2.4c", points=3, about="titles")
def test_titles_are_the_true_labels(notebook, data):
    """Three figures have 4 × 4 images, each titled with its true digit."""
    found = [(plots, rows) for plots, rows in galleries(data, notebook) if len(plots) == 16]
    assert len(found) >= 3, f"There must be three different figures of 16 images, not {len(found)}."
    unclear = False
    for plots, rows in found:
        grid = plots[0].grid
        assert grid == (4, 4) or grid[0] * grid[1] != 16, "Lay the 16 images out as 4 × 4."
        for axes, row in zip(plots, rows, strict=True):
            named = digits_named(axes)
            assert named, f"Title each image with its true digit. One has the title {axes.title!r}."
            suspect("titles_not_the_true_labels", row >= 0 and mnist(data)[1][row] not in named)
            unclear |= row < 0 or len(named) > 1
    if unclear:
        needs_review("An image or a title could not be told for certain, so a person will look.")
