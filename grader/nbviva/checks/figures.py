"""A figure as data, however it was drawn."""

from dataclasses import dataclass, field

import msgspec
import numpy as np

from nbviva.kernel import wire


@dataclass
class Axes:
    title: str
    xlabel: str
    ylabel: str
    texts: list[str]
    xticklabels: list[str]
    yticklabels: list[str]
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    grid: tuple[int, int]  # rows and columns of the grid that it lies in
    bars: list[float]
    points: list[np.ndarray] = field(default_factory=list)  # (n, 2) for each look of marker
    lines: list[np.ndarray] = field(default_factory=list)  # (n, 2) for each line or contour
    images: list[np.ndarray] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # kinds of artist that could not be read


@dataclass
class Figure:
    title: str
    axes: list[Axes]


def read_figure(message: bytes) -> Figure:
    """Raises WireError or ValidationError for what is no figure."""
    figure = msgspec.convert(wire.decode(message), Figure)
    for axes in figure.axes:
        if any(xy.ndim != 2 or xy.shape[1] != 2 for xy in axes.points + axes.lines):
            raise wire.WireError("points are pairs")
    return figure
