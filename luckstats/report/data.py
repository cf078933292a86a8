"""An analysis as the JSON that league sites script against. docs/api.md lists the fields."""

from dataclasses import asdict
from typing import Any

from luckstats.luck.actions import Tally
from luckstats.luck.analysis import Analysis, SideLuck
from luckstats.luck.figure import Figure, Unevenness
from luckstats.luck.overall import Pool
from luckstats.report.sentences import verdict_sentence

SCHEMA = 1

Json = dict[str, Any]


def analysis_json(analysis: Analysis) -> Json:
    match = analysis.match
    return {
        "schema": SCHEMA,
        "format": match.format,
        "game": match.game,
        "competition": match.competition,
        "date": match.date and match.date.isoformat(),
        "test_game": match.test_game,
        "summary": verdict_sentence(analysis),
        "verdict": figure_json(analysis.verdict),
        "not_counted": [asdict(entry) for entry in match.not_counted],
        "sides": [
            {"coach": side.coach, "team": side.team, "race": side.race, "score": side.score}
            | side_json(luck)
            for side, luck in zip(match.sides, analysis.sides, strict=True)
        ],
    }


def side_json(luck: SideLuck) -> Json:
    overall, blocking = luck.overall, luck.blocking
    return {
        "overall": {"d6": _pool(overall.d6), "block": overall.block and _pool(overall.block)},
        "actions": {
            "luck": figure_json(luck.actions.luck),
            "kinds": {
                kind: _kind(tally, charted=blocking is None)
                for kind, tally in luck.actions.kinds.items()
            },
        },
        "blocking": blocking
        and {
            "blocks": blocking.blocks,
            "luck": figure_json(blocking.luck),
            "results": {name: asdict(result) for name, result in blocking.results.items()},
        },
    }


def figure_json(figure: Figure | Unevenness | None) -> Json | None:
    if figure is None:
        return None
    rarity = {"p": figure.p, "log10_p": figure.log10_p, "one_in": figure.one_in}
    return rarity | asdict(figure) | {"words": figure.words if isinstance(figure, Figure) else None}


def _pool(pool: Pool) -> Json:
    return {
        "counts": list(pool.counts),
        "luck": figure_json(pool.luck),
        "odds": figure_json(pool.odds),
    }


def _kind(tally: Tally, *, charted: bool) -> Json:
    fields = {
        "rolls": tally.rolls,
        "successes": tally.successes,
        "expected": tally.expected,
        "luck": figure_json(tally.luck),
    }
    outcomes = {name: asdict(count) for name, count in tally.outcomes.items()}
    return fields | {"outcomes": outcomes} if charted else fields
