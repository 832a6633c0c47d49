"""The one rounding rule: sum exactly, then round to hundredths, halves up."""

import math


def rounded(points: float) -> float:
    # The inner round removes binary noise, by which 1.005 lies just under a half.
    return math.floor(round(points * 100, 6) + 0.5) / 100


def shown(points: float | None) -> str:
    """Points as every report and export writes them: 7, 7.5, 7.33, or nothing."""
    return "" if points is None else f"{rounded(points):.2f}".rstrip("0").rstrip(".")
