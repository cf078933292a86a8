"""Allowing for having looked at many tests."""

import math
from collections.abc import Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values: flagging those under a level keeps any false alarm under that level."""
    adjusted = [1.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min((len(p_values) - rank) * p_values[index], 1.0))
        adjusted[index] = floor
    return adjusted


def log10_any_of(log10_p: float, tries: int) -> float:
    """The chance that at least one of several independent tries is this extreme."""
    if log10_p < -100:
        return log10_p + math.log10(tries)
    if log10_p >= 0:
        return 0.0
    return math.log10(-math.expm1(tries * math.log1p(-(10**log10_p))))
