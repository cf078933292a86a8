import numpy as np

from luckstats.model import AWAY, HOME, TURNS_A_HALF, Match


def result(match: Match) -> float | None:
    """Home's: 1, a half or 0. None unless the match has positions and ran its two halves."""
    scores = [side.score for side in match.sides if side.score is not None]
    if len(scores) < 2 or not match.turns or match.turns[-1].turn < 2 * TURNS_A_HALF:
        return None
    return (float(np.sign(scores[HOME] - scores[AWAY])) + 1) / 2
