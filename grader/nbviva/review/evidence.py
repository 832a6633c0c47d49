"""The page that shows similar work side by side."""

from collections.abc import Sequence

from nbviva.gradebook.book import Gradebook
from nbviva.review.pages import render
from nbviva.review.similarity import Pair, side_by_side


def similar_html(book: Gradebook, pairs: Sequence[Pair], top: int) -> str:
    shown = [
        (pair, side_by_side(pair, book.result(pair.first).cells, book.result(pair.second).cells))
        for pair in pairs[:top]
    ]
    return render("similar.html", title=book.settings.title, pairs=pairs, shown=shown)
