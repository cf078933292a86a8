"""Chances in words: a play's, and a side's win chance or, near a draw, its win, draw and loss."""

from luckstats.luck.stakes import Outlook
from luckstats.model import HOME
from luckstats.report.sentences import per_cent

_MIN_DRAW_CHANCE = 0.1


def turns_on_a_draw(outlook: Outlook) -> bool:
    """Whether most of either side's "win chance" is the half win that a draw counts as."""
    return outlook.draw >= max(_MIN_DRAW_CHANCE, 2 * min(outlook.win, outlook.loss))


def change(side: int, before: Outlook, after: Outlook) -> str:
    """Such as "win chance: 46% to 55%", or "chances: win 10% to 55%, draw 90% to 45%"."""
    if not (turns_on_a_draw(before) or turns_on_a_draw(after)):
        start, end = _win_chance(side, before), _win_chance(side, after)
        # Rounded so that the two differ by the swing as it is shown.
        shown = round(100 * end) - round(100 * (end - start))
        return f"win chance: {min(max(shown, 0), 100)}% to {round(100 * end)}%"
    first, last = _results(side, before), _results(side, after)
    parts = [
        f"{name} {first[name]}%" + (f" to {last[name]}%" if last[name] != first[name] else "")
        for name in first
        if first[name] or last[name]
    ]
    return f"chances: {', '.join(parts)}"


def standing(side: int, outlook: Outlook) -> str:
    """Such as "a win chance of 12%", which is never 0% or 100% while the match is on."""
    if turns_on_a_draw(outlook):
        results = _results(side, outlook)
        return f"{results['win']}% to win and {results['draw']}% to draw"
    return f"a win chance of {min(max(round(100 * _win_chance(side, outlook)), 1), 99)}%"


def odds_text(chance: float) -> str:
    """A chance as a percentage. It is never rounded to 0% or 100%."""
    if 0 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 else per_cent(chance)


def with_article(chance: str) -> str:
    return f"{'an' if chance.startswith(('8', '11%', '18%', 'under', 'over')) else 'a'} {chance}"


def _win_chance(side: int, outlook: Outlook) -> float:
    return outlook.win_chance if side == HOME else 1 - outlook.win_chance


def _results(side: int, outlook: Outlook) -> dict[str, int]:
    """Whole percentages that add up to 100."""
    win, loss = round(100 * outlook.win), round(100 * outlook.loss)
    if side != HOME:
        win, loss = loss, win
    return {"win": win, "draw": 100 - win - loss, "loss": loss}
