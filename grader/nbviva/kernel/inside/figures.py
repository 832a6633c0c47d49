"""Reads the data out of each figure that the notebook shows or saves."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib import collections as mc
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.container import BarContainer
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import AxLine, Line2D

from nbviva.kernel import wire

NONE = ("None", "none", "", " ", None)


class Gallery:
    """The figures so far, each under the number of the cell that made it."""

    def __init__(self) -> None:
        self.cell = 0
        self.figures: dict[tuple[int, bytes], None] = {}  # one that is saved and shown counts once
        self.born = WeakKeyDictionary[Figure, int]()
        render = FigureCanvasBase.print_figure

        def print_figure(canvas: FigureCanvasBase, *args: Any, **options: Any) -> Any:
            try:
                return render(canvas, *args, **options)
            finally:
                self.keep(canvas.figure)

        FigureCanvasBase.print_figure = print_figure  # type: ignore[method-assign, assignment]

    def keep(self, figure: Figure) -> None:
        drawn = [axes for axes in figure.axes if axes.has_data() and not hasattr(axes, "_colorbar")]
        if drawn:
            content = {"title": figure.get_suptitle(), "axes": [read(axes) for axes in drawn]}
            self.figures[self.born.get(figure, self.cell), wire.encode(content)] = None

    def next_cell(self) -> None:
        for manager in Gcf.get_all_fig_managers():
            self.born.setdefault(manager.canvas.figure, self.cell)
        self.cell += 1

    def made_by(self, cells: list[int] | None) -> list[bytes]:
        for manager in Gcf.get_all_fig_managers():  # drawn, and not yet shown
            self.keep(manager.canvas.figure)
        return [content for cell, content in self.figures if cells is None or cell in cells]


def read(axes: Axes) -> dict[str, Any]:
    found: dict[str, Any] = defaultdict(list)
    bars = [group for group in axes.containers if isinstance(group, BarContainer)]
    found["bars"] = [float(value) for group in bars for value in np.array(group.datavalues).flat]
    in_bars = {bar for group in bars for bar in group}
    for artist in [*axes.lines, *axes.collections, *axes.images, *axes.patches]:
        if artist.get_visible() and artist not in in_bars:
            try:
                for kind, data in data_of(artist, axes):
                    found[kind].append(np.ma.filled(np.ma.asarray(data, float), np.nan))
            except Exception:  # an odd artist is a person's to judge, and not the cell's fault
                found["unread"].append(type(artist).__name__)
    spec = axes.get_subplotspec()
    return dict(found) | {
        "title": f"{axes.get_title('left')} {axes.get_title()} {axes.get_title('right')}".strip(),
        "xlabel": axes.get_xlabel(),
        "ylabel": axes.get_ylabel(),
        "texts": [text.get_text() for text in axes.texts],
        # The labels as they were drawn: `get_xticklabels` would work them all out again.
        "xticklabels": tick_labels(axes.xaxis),
        "yticklabels": tick_labels(axes.yaxis),
        "xlim": axes.get_xlim(),
        "ylim": axes.get_ylim(),
        "grid": spec.get_geometry()[:2] if spec else (1, 1),
    }


def tick_labels(axis: Any) -> list[str]:
    ticks = vars(axis).get("majorTicks", []) if axis.axes.axison else []
    count = len(axis.get_majorticklocs()) if ticks else 0
    return [tick.label1.get_text() for tick in ticks[:count]]


def borders(regions: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Where two filled regions meet: their outlines, less the rim of the whole."""
    corners = np.concatenate(regions).min(axis=0), np.concatenate(regions).max(axis=0)
    for outline in regions:
        on_rim = np.isclose(outline[:, None], corners).any(axis=(1, 2))
        yield from (run[1:] for run in np.split(outline, np.flatnonzero(on_rim)) if len(run) > 2)


def data_of(artist: Any, axes: Axes) -> list[tuple[str, Any]]:
    if isinstance(artist, Line2D):
        xy = np.asarray(artist.get_xydata())
        if isinstance(artist, AxLine) or artist.get_transform() != axes.transData:
            xy = (artist.get_transform() - axes.transData).transform(xy)  # axline and axhline
        looks = {"points": artist.get_marker(), "lines": artist.get_linestyle()}
        return [(kind, xy) for kind, look in looks.items() if all(look != no for no in NONE)]
    if isinstance(artist, ContourSet):
        paths = artist.get_paths()
        pieces = [np.asarray(xy) for path in paths for xy in path.to_polygons(closed_only=False)]
        pieces = list(borders(pieces)) if artist.filled and pieces else pieces
        if pieces or not artist.filled:
            return [("lines", piece) for piece in pieces]
    elif isinstance(artist, mc.PathCollection):
        xy, colours = np.asarray(artist.get_offsets()), np.asarray(artist.get_facecolor())
        if len(colours) != len(xy):
            return [("points", xy)]
        shades, group = np.unique(colours, axis=0, return_inverse=True)
        if len(shades) > 32:  # a colour scale, and not classes
            return [("points", xy)]
        return [("points", xy[group.ravel() == n]) for n in range(len(shades))]
    elif isinstance(artist, mc.LineCollection):
        return [("lines", segment) for segment in artist.get_segments()]
    elif isinstance(artist, AxesImage | mc.QuadMesh | mc.PolyQuadMesh):
        return [("images", artist.get_array())]
    raise TypeError("this kind of artist holds no data that a check can read")
