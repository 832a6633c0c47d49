"""Synthetic capital letters, which stand in for the handwritten ones that cannot be shipped.

They have the format of the lab's: 39 binary images of 20×16 pixels for each letter, A to Z.
"""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

HEIGHT, WIDTH, EACH = 20, 16, 39

# A letter is its pen strokes. A stroke joins points "xy" of a 5×5 grid, with 00 at the top left.
STROKES = {
    "A": "04-20-44 12-32",
    "B": "04-00-30-31-12-42-43-34-04",
    "C": "41-30-10-01-03-14-34-43",
    "D": "00-04-24-43-41-20-00",
    "E": "40-00-04-44 02-32",
    "F": "40-00-04 02-32",
    "G": "40-10-01-03-14-34-42-22",
    "H": "00-04 40-44 02-42",
    "I": "00-40 20-24 04-44",
    "J": "10-40 30-33-24-14-03",
    "K": "00-04 40-02-44",
    "L": "00-04-44",
    "M": "04-00-22-40-44",
    "N": "04-00-44-40",
    "O": "10-01-03-14-34-43-41-30-10",
    "P": "04-00-30-41-32-02",
    "Q": "10-01-03-14-24-42-41-30-10 22-44",
    "R": "04-00-30-41-32-02 12-44",
    "S": "40-10-01-12-32-43-34-04",
    "T": "00-40 20-24",
    "U": "00-03-14-34-43-40",
    "V": "00-24-40",
    "W": "00-14-22-34-40",
    "X": "00-44 40-04",
    "Y": "00-22-40 22-24",
    "Z": "00-40-04-44",
}

# In grid units, and set so that the machine scores about as it does on the real letters.
TREMOR, SLANT = 0.52, 0.18


def synthetic_letters() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Images of shape (1014, 320) and their labels 0 to 25, sorted by letter as the lab's are."""
    # Unlike a Generator's, the stream of a RandomState is the same in every version of numpy.
    random = np.random.RandomState(0)
    images = [draw(*scrawl(letter, random), random) for letter in STROKES for _ in range(EACH)]
    return np.array(images, dtype=np.intp), np.arange(len(STROKES)).repeat(EACH)


def scrawl(letter: str, random: np.random.RandomState) -> tuple[Points, Points]:
    """The starts and the ends of a letter's segments, in an unsteady and slanted hand."""
    grid = np.indices((5, 5)).transpose(1, 2, 0) + random.normal(0, TREMOR, (5, 5, 2))
    grid[..., 0] += random.normal(0, SLANT) * grid[..., 1]
    strokes = [
        np.array([grid[int(x), int(y)] for x, y in map(tuple, stroke.split("-"))])
        for stroke in STROKES[letter].split()
    ]
    return np.vstack([s[:-1] for s in strokes]), np.vstack([s[1:] for s in strokes])


def draw(starts: Points, ends: Points, random: np.random.RandomState) -> NDArray[np.bool_]:
    """The pixels, row by row, that a pen covers once the segments are stretched to the frame."""
    pen = random.uniform(1.3, 2.3)
    corners = np.vstack([starts, ends])
    scale = (np.array([WIDTH, HEIGHT]) - 3) / np.ptp(corners, axis=0)
    starts, ends = (1 + (points - corners.min(axis=0)) * scale for points in (starts, ends))
    pixels = np.indices((HEIGHT, WIDTH))[::-1].reshape(2, -1).T
    offsets, segments = pixels[:, None] - starts, ends - starts
    along = np.clip(np.sum(offsets * segments, axis=2) / np.sum(segments**2, axis=1), 0, 1)
    distances = np.linalg.norm(offsets - along[..., None] * segments, axis=2)
    return np.asarray(distances.min(axis=1) < pen)
