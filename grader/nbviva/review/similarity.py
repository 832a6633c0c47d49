"""Ranks pairs of submissions by the rare passages that they share.

A submission is the set of its fingerprints: every run of a few tokens, with comments dropped and
chosen names blanked, so that renaming and reordering change nothing. What the handout gives, what
much of the class has and what stands in a short answer is no evidence, and is left out.
"""

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

CODE_RUN, PROSE_RUN = 12, 6  # tokens in a fingerprint
SHORT = 30  # a function, cell or answer with fewer fingerprints of its own is a short answer
PROSE_WEIGHT = 2  # sentences agree by chance less often than code does
ENOUGH = 100  # a reported pair shares this many rare fingerprints: more than a textbook loop,
SHARE = 0.4  # and they are this part of what is rare in the smaller of the two,
COPIED = 300  # or they share this many, however much else there is
MAX_CHARACTERS = 200_000  # read of one submission

CODE = re.compile(
    rf"""(?P<skipped> \#.* | ^[ \t]*[rR]?(?P<quotes>\"{{3}}|'{{3}})(?s:.*?)(?:(?P=quotes)|\Z) )
    | (?P<string> [rRbBfF]{{0,2}}(?:"[^"\n]*"?|'[^'\n]*'?) )
    | (?P<name> (?!(?:{"|".join(keyword.kwlist)})\b) [^\W\d]\w* ) | \.?\w+ | [^\s\w]""",
    re.MULTILINE | re.VERBOSE,
)
# Two right proofs share their formulas, so only the words around them count.
PROSE = re.compile(r"(?P<skipped>\$\$[^$]*\$\$|\$[^$]*\$|\\\w+)|[^\W\d_]{2,}")
PICTURE = re.compile(r"data:[\w/+]+;base64,[\w+/=]+")
DEFINITION = re.compile(r"^(?=def |class )", re.MULTILINE)

Prints = NDArray[np.int64]
Piece = tuple[str, bool]  # of a passage, and whether the other student has it too


class Source(Protocol):
    """A cell, of a submission or of the handout."""

    @property
    def kind(self) -> str: ...
    @property
    def source(self) -> str: ...


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    share: float
    shared: Prints


def similar_pairs(
    submissions: Iterable[tuple[str, Sequence[Source]]], handout: Sequence[Source]
) -> list[Pair]:
    """The pairs of students whose work a person should look at, likest first."""
    given = {n for cell in handout for n in _fingerprints(cell.kind, cell.source)}
    own = {student: _own(cells, given) for student, cells in submissions}
    if len(own) < 2:
        return []
    students, prints = list(own), list(own.values())
    distinct, column, holders = np.unique(
        np.concatenate(prints), return_inverse=True, return_counts=True
    )
    row = np.repeat(np.arange(len(own)), [len(one) for one in prints])
    rare = holders <= max(np.ceil(len(own) ** 0.5), len(own) / 20)
    holds = sparse.csr_array(
        (rare[column].astype(np.int32), (row, column)), shape=(len(own), len(distinct))
    )
    holds.eliminate_zeros()
    weighed = holds.multiply(np.where(distinct < 0, PROSE_WEIGHT, 1)).tocsr()
    sizes = weighed.sum(axis=1)
    overlap = sparse.triu(weighed @ holds.T, k=1).tocoo()
    shares = overlap.data / np.minimum(sizes[overlap.row], sizes[overlap.col])
    flagged = (overlap.data >= ENOUGH) & (shares >= SHARE) | (overlap.data >= COPIED)
    held = np.split(holds.indices, holds.indptr[1:-1])
    pairs = [
        Pair(students[a], students[b], float(share), distinct[np.intersect1d(held[a], held[b])])
        for a, b, share in zip(
            overlap.row[flagged], overlap.col[flagged], shares[flagged], strict=True
        )
    ]
    return sorted(pairs, key=lambda p: (-p.share * len(p.shared), p.first, p.second))


def side_by_side(
    pair: Pair, first: Sequence[Source], second: Sequence[Source]
) -> list[tuple[list[Piece], list[Piece]]]:
    """Each passage of `first` that is evidence, beside the likest passage of `second`."""
    shared = set(pair.shared.tolist())

    def evidence(cells: Sequence[Source]) -> dict[tuple[str, str], set[int]]:
        found = {one: shared.intersection(_fingerprints(*one)) for one in _passages(cells)}
        return {passage: prints for passage, prints in found.items() if len(prints) >= CODE_RUN}

    theirs, rows = evidence(second), []
    for mine, prints in evidence(first).items():
        overlap = {passage: len(prints & has) for passage, has in theirs.items()}
        if any(overlap.values()):
            likest = max(overlap, key=overlap.__getitem__)
            rows.append((_pieces(*mine, shared), _pieces(*likest, shared)))
    return rows


def _own(cells: Sequence[Source], given: set[int]) -> Prints:
    own: set[int] = set()
    for passage in _passages(cells):
        prints = set(_fingerprints(*passage)) - given
        if len(prints) >= SHORT:
            own |= prints
    return np.fromiter(own, np.int64, len(own))


def _passages(cells: Sequence[Source]) -> Iterator[tuple[str, str]]:
    """The kind and text of each cell, with a function or class as a passage of its own."""
    room = MAX_CHARACTERS
    for cell in cells:
        text = PICTURE.sub("", cell.source)[:room]
        room -= len(text)
        yield from ((cell.kind, passage) for passage in DEFINITION.split(text) if passage)


def _run(kind: str) -> int:
    return CODE_RUN if kind == "code" else PROSE_RUN


def _tokens(kind: str, text: str) -> list[re.Match[str]]:
    found = (CODE if kind == "code" else PROSE).finditer(text)
    return [token for token in found if token.lastgroup != "skipped"]


@lru_cache(maxsize=512)  # most cells are the template's
def _fingerprints(kind: str, text: str) -> tuple[int, ...]:
    """The n-th is of the run of tokens that starts at the n-th. Those of prose are negative."""
    words = [
        token[0].casefold() if token.lastgroup is None else token.lastgroup
        for token in _tokens(kind, text)
    ]
    runs = zip(*(words[n:] for n in range(_run(kind))), strict=False)
    sign = 1 if kind == "code" else -1
    return tuple(sign * abs(hash(run) // 2) for run in runs)


def _pieces(kind: str, text: str, shared: set[int]) -> list[Piece]:
    tokens = _tokens(kind, text)
    marked = np.zeros(len(text), bool)
    for n, fingerprint in enumerate(_fingerprints(kind, text)):
        if fingerprint in shared:
            marked[tokens[n].start() : tokens[n + _run(kind) - 1].end()] = True
    edges = [0, *np.flatnonzero(np.diff(marked)) + 1, len(text)]
    return [(text[start:end], bool(marked[start])) for start, end in pairwise(edges)]
