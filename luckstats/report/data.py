"""An analysis as the JSON that league sites script against. docs/api.md lists the fields."""

from dataclasses import asdict
from typing import Any

from luckstats.games.blood_bowl.explanations import explain
from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import ChiSquare, Figure, Rarity
from luckstats.luck.match.fairness import Fairness
from luckstats.luck.match.finding import Finding, Standout
from luckstats.luck.match.flow import Flow
from luckstats.luck.match.overall import Pool
from luckstats.luck.match.plays import Play
from luckstats.luck.match.runs import UnlikelyRun
from luckstats.luck.match.sides import MainFigures, PlayerLuck, SideLuck
from luckstats.luck.match.story import Story
from luckstats.luck.match.tallies import Tally, success
from luckstats.model import Game, Handful, Roll, Section, Side
from luckstats.report.headline import headline
from luckstats.report.match import review
from luckstats.report.sentences import Narrator, verdict_sentence
from luckstats.wording import without_isolation

SCHEMA = 1
_MOST_MOMENTS = 10

Json = dict[str, Any]


def analysis_json(analysis: Analysis) -> Json:
    match = analysis.match
    has_charts = Section.CHARTS in match.system.sections
    return {
        "schema": SCHEMA,
        "format": match.format,
        "game": match.game,
        "competition": match.competition,
        "date": match.date and match.date.isoformat(),
        "test_game": match.test_game,
        "conceded": match.conceded,
        "headline": without_isolation(str(headline(analysis))),
        "summary": without_isolation(verdict_sentence(match, analysis.verdict)),
        "verdict": figure_json(analysis.verdict),
        "not_counted": [asdict(entry) for entry in match.not_counted],
        "disagreements": [
            {"what": entry.what, "count": entry.count} for entry in match.disagreements
        ],
        "notices": list(match.notices),
        "stakes": analysis.story and _stakes(analysis.story),
        "turns": _turns(analysis),
        "plays": [_play(play) for play in analysis.plays],
        "review": _review(analysis),
        "moments": [
            _moment(luck.side, moment) for luck in analysis.sides for moment in luck.moments
        ],
        "players": [_player(luck.side, row) for luck in analysis.sides for row in luck.players],
        "flows": [_flow(luck.flow) for luck in analysis.sides],
        "sides": [
            _side(side, luck) for side, luck in zip(match.sides, analysis.sides, strict=True)
        ],
        **({"points_worth": analysis.points_worth} if has_charts else {}),
        **(_findings(analysis) if analysis.led_by_finding else {}),
    }


def _findings(analysis: Analysis) -> Json:
    return {
        "finding": _adjusted_rarity(analysis.finding),
        "luckiest": _adjusted_rarity(analysis.luckiest),
        "unluckiest": _adjusted_rarity(analysis.unluckiest),
        "fairness": {name: _fairness(each) for name, each in analysis.fairness.items()},
    }


def _adjusted_rarity(rarest: Finding | Standout | None) -> Json | None:
    return _rarity(rarest) | {"own": figure_json(rarest.own)} if rarest else None


def _fairness(fairness: Fairness) -> Json:
    return {
        "lowest": fairness.pool.die.faces[0],
        "counts": list(fairness.pool.counts),
        "expected": list(fairness.expected),
        "luck": figure_json(fairness.pool.luck),
        "odds": figure_json(fairness.odds),
        "off": [_rarity(face) for face in fairness.off],
        "detectable": fairness.detectable and asdict(fairness.detectable),
    }


def main_figures_json(luck: MainFigures, game: Game) -> Json:
    pools = {name: _pool(pool) for name, pool in luck.overall.pools.items()}
    blocking = luck.blocking
    kinds = {}
    for kind, tally in luck.actions.kinds.items():
        kinds[str(kind)] = _tally(tally)
        if Section.CHARTS in game.sections:
            kinds[kind]["outcomes"] = {name: asdict(n) for name, n in tally.outcomes.items()}
    return {
        "overall": {"d6": _pool(luck.overall.d6), "block": None} | pools,
        "actions": {"luck": figure_json(luck.actions.luck), "kinds": kinds},
        "blocking": blocking
        and {
            "blocks": blocking.blocks,
            "luck": figure_json(blocking.luck),
            "results": {str(name): asdict(result) for name, result in blocking.results.items()},
        },
    }


def figure_json(figure: Figure | ChiSquare | None) -> Json | None:
    if figure is None:
        return None
    return _rarity(figure) | {"words": figure.words if isinstance(figure, Figure) else None}


def _rarity(rarity: Rarity) -> Json:
    return {"p": rarity.p, "log10_p": rarity.log10_p, "one_in": rarity.one_in} | vars(rarity)


def _pool(pool: Pool) -> Json:
    return {
        "counts": list(pool.counts),
        "luck": figure_json(pool.luck),
        "odds": figure_json(pool.odds),
    }


def _tally(tally: Tally) -> Json:
    return {
        "rolls": tally.rolls,
        "successes": tally.successes,
        "expected": tally.expected,
        "luck": figure_json(tally.luck),
    }


def _side(side: Side, luck: SideLuck) -> Json:
    return {
        "coach": side.coach,
        "team": side.team,
        "race": side.race,
        "score": side.score,
        **main_figures_json(luck, luck.match.system),
        "box": luck.box and asdict(luck.box),
        "risk": luck.risk and asdict(luck.risk),
    }


def _play(play: Play) -> Json:
    return vars(play) | {"rolls": [roll.index for roll in play.rolls]}


def _review(analysis: Analysis) -> list[Json]:
    narrator = Narrator(analysis.match)
    return [
        {
            "side": point.side,
            "turn": point.turn,
            "kind": str(point.kind),
            "rolls": list(point.rolls),
            "text": without_isolation(review.text(point, narrator)),
        }
        for point in analysis.review.points
    ]


def _moment(side: int, moment: UnlikelyRun) -> Json:
    return {
        "side": side,
        "rolls": [roll.index for roll in moment.rolls],
        "lucky": moment.lucky,
        "chance": moment.chance,
    }


def _player(side: int, row: PlayerLuck) -> Json:
    return {
        "side": side,
        "name": row.player and row.player.name,
        "number": row.player and row.player.number,
        "rolls": row.actions.rolls,
        "blocks": row.blocking.blocks,
        "luck": figure_json(row.luck),
    }


def _flow(flow: Flow) -> Json:
    places = {node.stage: place for place, node in enumerate(flow.nodes)}
    return {
        "nodes": [
            {
                "column": node.stage.column,
                "kind": str(node.stage.kind),
                "outcome": str(node.stage.outcome) or None,
                "count": node.count,
                "luck": figure_json(node.test),
            }
            for node in flow.nodes
        ],
        "links": [
            {"from": places[source], "to": places[target], "count": count}
            for (source, target), count in flow.links.items()
        ],
    }


def _stakes(story: Story) -> Json:
    stakes = story.stakes
    return {
        "start": stakes.start,
        "swing": stakes.swing,
        "luck": figure_json(stakes.luck),
        "by_kind": dict(stakes.by_kind),
        "moments": [
            {"rolls": [roll.index for roll in moment.rolls], "swing": moment.swing}
            for moment in story.moments[:_MOST_MOMENTS]
        ],
    }


def _turns(analysis: Analysis) -> list[Json]:
    if analysis.stakes is None:
        return []
    return [
        {
            "half": turn.half,
            "turn": turn.turn,
            "side": turn.side,
            "score": list(turn.position.score),
            "on_pitch": list(turn.position.on_pitch),
            "ball": turn.position.possession,
            "win_chance": outlook.win_chance,
            "outlook": {"win": outlook.win, "draw": outlook.draw, "loss": outlook.loss},
            "swing": swing,
            "scoring_run": run,
            "turnover": ending.turnover and str(ending.turnover.cause),
            "players_left": ending.players_left,
        }
        for turn, outlook, swing, run, ending in zip(
            analysis.match.turns,
            analysis.stakes.outlooks,
            analysis.stakes.turn_swings,
            analysis.scoring_runs,
            analysis.turn_endings,
            strict=True,
        )
    ]


def _dice(roll: Roll) -> str:
    if roll.total:
        return f"total {roll.total}"
    if isinstance(roll.detail, Handful) and not roll.dice:
        return roll.outcome
    return " ".join(map(str, roll.faces or roll.dice))


def roll_records(analysis: Analysis) -> list[dict[str, Any]]:
    match = analysis.match
    names: dict[str | None, str] = {player.id: player.name for player in match.players}
    stakes = analysis.stakes.rolls if analysis.stakes else {}
    return [
        {
            "side": roll.side,
            "coach": match.sides[roll.side].coach,
            "kind": str(roll.kind),
            "half": roll.half,
            "turn": roll.turn,
            "player": names.get(roll.player),
            "opponent": names.get(roll.opponent),
            "dice": _dice(roll),
            "target": roll.target,
            "why": explain(match, roll),
            "chance": roll.odds and roll.odds.expected_success,
            "outcome": str(roll.outcome) or None,
            "success": roll.odds and success(roll),
            "reroll": roll.reroll,
            "replaces": roll.replaces,
            "cause": str(roll.cause) or None,
            "source": roll.source,
            "turnover": roll.turnover,
            "swing": stakes[roll.index].swing if roll.index in stakes else None,
        }
        for roll in match.rolls
    ]
