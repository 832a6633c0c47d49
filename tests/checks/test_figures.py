import numpy as np
import pytest
from matplotlib.figure import Figure

from nbviva.checks.figures import read_figure
from nbviva.kernel import wire
from nbviva.kernel.inside.figures import read

XY = np.array([[0.0, 1], [2, 3], [4, 0]])
A, B = np.meshgrid(np.linspace(-1, 1, 101), np.linspace(-1, 1, 101))


def drawn(draw):
    axes = Figure().subplots()
    draw(axes)
    return read_figure(wire.encode({"title": "", "axes": [read(axes)]})).axes[0]


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes: axes.plot(*XY.T, "rx"),
        lambda axes: axes.scatter(*XY.T),
        lambda axes: axes.scatter(*XY.T, c=["red", "blue", "blue"]),
    ],
)
def test_points_are_read_however_they_were_drawn(draw):
    assert sorted(np.vstack(drawn(draw).points).tolist()) == XY.tolist()


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes: axes.plot([0, 1], [0.25, 0.75]),
        lambda axes: axes.axline((0, 0.25), slope=0.5),
        lambda axes: axes.contour(A, B, B - A / 2, levels=[0.25]),
        lambda axes: axes.contourf(A, B, np.sign(B - A / 2 - 0.25)),
    ],
)
def test_a_boundary_is_read_however_it_was_drawn(draw):
    x, y = np.vstack(drawn(draw).lines).T
    assert np.allclose(y, x / 2 + 0.25, atol=0.03)
    assert np.ptp(x) > 0.05


def test_what_holds_no_readable_data_says_so():
    assert drawn(lambda axes: axes.pie([1, 2])).unread == ["Wedge", "Wedge"]
