"""Finds the data set's images in figures, however they were laid out, and reads their captions."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from nbviva.checks import needs_review

DIGIT, LETTER = (28, 28), (20, 16)
KNOWN_SHAPES = (DIGIT, LETTER, LETTER[::-1], (10, 10), (26, 26))
WIDEST_GAP = 8

LABEL = r"(?: LABEL)?[\s:=]*(\d+|[A-Z])\b"
PREDICTED = rf"\b(?:PRED[A-Z]*\b|P[:=]){LABEL}"
TRUE = rf"\b(?:TRUE\b|ACTUAL\b|REAL\b|T[:=]){LABEL}"


@dataclass(frozen=True)
class Picture:
    pixels: np.ndarray
    caption: str
    in_mosaic: bool = False  # then its caption is known only by the order of writing

    def says(self, label):
        """Whether the caption gives this label. It may hold the true one as well."""
        caption = self.caption.upper()
        words = re.findall(PREDICTED, caption) if re.search(TRUE, caption) else []
        words = words or re.findall(r"\d+(?:\.\d+)?|[A-Z]+", caption)
        return label in (word.removesuffix(".0") for word in words)


class Album:
    """Knows a data set's images again, at any scale of grey and in negative."""

    def __init__(self, images):
        self.rows = defaultdict(list)
        for row, image in enumerate(images):
            self.rows[fingerprint(image)].append(row)
            self.rows[fingerprint(-image)].append(row)

    def find(self, image):
        """The rows that hold this image: more than one if the data set repeats it."""
        return self.rows.get(fingerprint(image), [])

    def find_all(self, images):
        """One row for each of the images that is in the data set."""
        found = set()
        for image in images:
            found.update([row for row in self.find(image) if row not in found][:1])
        return np.array(sorted(found), dtype=int)


def fingerprint(image):
    return np.packbits(image > image.min() + 0.4321 * np.ptp(image)).tobytes()


def grey(image):
    return image[..., :3].mean(axis=2) if image.ndim == 3 else image


def pictures(figures, shape, album):
    """Each image of that shape with its caption, in subplots, on shared axes or in a mosaic."""
    for figure in figures:
        for axes in figure.axes:
            images = [grey(image) for image in axes.images]
            whole = [image for image in images if image.shape in (shape, shape[::-1])]
            tiles = whole or [tile for image in images for tile in cut(image, shape, album)]
            if len(tiles) == 1:
                alone = figure.title if len(figure.axes) == 1 else ""
                captions = [" ".join([axes.title, axes.xlabel, axes.ylabel, *axes.texts, alone])]
            else:
                captions = axes.texts if len(axes.texts) == len(tiles) else [""] * len(tiles)
            for tile, caption in zip(tiles, captions, strict=True):
                yield Picture(tile, caption.strip(), in_mosaic=not whole)


def cut(mosaic, shape, album):
    """The known images of a mosaic, row by row, for the gap and margin that reveal the most."""
    height, width = shape

    def tiles(gap, margin):
        tops = range(margin, mosaic.shape[0] - height + 1, height + gap)
        lefts = range(margin, mosaic.shape[1] - width + 1, width + gap)
        found = (mosaic[top : top + height, left : left + width] for top in tops for left in lefts)
        return [tile for tile in found if album.find(tile)]

    layouts = ((gap, margin) for gap in range(WIDEST_GAP + 1) for margin in {0, gap // 2, gap})
    return max((tiles(*layout) for layout in layouts), key=len)


def review_if_unreadable(figures, what):
    """Call a person if `what` was not found but may be in a drawing of an unknown kind."""
    for axes in (axes for figure in figures for axes in figure.axes):
        odd_image = any(image.shape not in KNOWN_SHAPES for image in axes.images)
        if odd_image or (not axes.images and (axes.unread or axes.points or axes.texts)):
            needs_review(f"{what} could not be read from your figure, so a person will look at it.")


def everywhere(notebook):
    """All figures, for a student who moved a plot out of its section."""
    return [figure for n in "1234" for figure in notebook.figures(f"ELM.{n}")]
