"""A simulated match as FUMBBL writes it, under any of its three rule sets."""

import gzip
import json

from tests.simulator.events import Activation, Block, Check, Damage, Kickoff, Turn, TurnEnd

_REPORTS = {"rush": "goForItRoll", "pickup": "pickUpRoll", "really_stupid": "confusionRoll"}
_CHOICES = ("SKULL", "BOTH DOWN", "PUSHBACK", "PUSHBACK", "POW/PUSH", "POW")
_TYPES = {"block": "block", "foul": "foul", "fall": "dropDodge", "crowd": "crowdpush"}
_STATES = {None: 3, "stunned": 4, "ko": 5, "casualty": 6}


def replay(game, edition="2020"):
    return pack(document(game, edition))


def pack(fields):
    return gzip.compress(json.dumps(fields).encode(), mtime=0)


def document(game, edition="2020"):
    options = (
        []
        if edition == "2016"
        else [{"gameOptionId": "rulesVersion", "gameOptionValue": f"BB{edition}"}]
    )
    state = {
        "started": game.date.isoformat(),
        "gameOptions": {"gameOptionArray": options},
        "gameResult": {},
    }
    for side, which in enumerate(("Home", "Away")):
        state["gameResult"][f"teamResult{which}"] = {"score": game.score[side]}
        state[f"team{which}"] = {
            "teamId": which,
            "teamName": game.teams[side],
            "coach": game.coaches[side],
            "race": ("Orc", "Wood Elf")[side],
            "playerArray": [_player(p, edition) for p in game.players if p.side == side],
        }
    return {"game": state, "gameLog": {"commandArray": list(_commands(game.events, edition))}}


def command(*reports, **changes):
    listed = [
        {"modelChangeId": name, "modelChangeKey": key, "modelChangeValue": value}
        for name, (key, value) in changes.items()
    ]
    return {
        "modelChangeList": {"modelChangeArray": listed},
        "reportList": {"reports": list(reports)},
    }


def report(name, **fields):
    return {"reportId": name, **fields}


def _commands(events, edition):
    scores, recoveries, block = [0, 0], [], None
    for event in events:
        if isinstance(event, Turn):
            yield command(
                gameSetHalf=(None, event.half),
                gameSetHomePlaying=(None, not event.side),
                turnDataSetTurnNr=(("home", "away")[event.side], (event.number - 1) % 8 + 1),
            )
        elif isinstance(event, TurnEnd):
            changes = {}
            if scorer := event.scorer:
                scores[scorer.side] += 1
                changes["teamResultSetScore"] = (("home", "away")[scorer.side], scores[scorer.side])
            end = report(
                "turnEnd",
                playerIdTouchdown=scorer and str(scorer.id),
                knockoutRecoveryArray=recoveries,
            )
            yield command(end, **changes)
            recoveries = []
        elif isinstance(event, Activation):
            yield command(report("playerAction", actingPlayerId=str(event.player.id)))
        elif isinstance(event, Kickoff):
            yield command(gameSetHomePlaying=(None, not event.kicker.side))
            yield command(
                report("kickoffScatter", rollScatterDirection=8, rollScatterDistance=event.distance)
            )
            yield command(report("kickoffResult", kickoffRoll=list(event.table)))
        elif isinstance(event, Check) and event.kind == "ko_recovery":
            recoveries.append(
                {"playerId": str(event.player.id), "roll": event.die, "recovering": event.passed}
            )
        elif isinstance(event, Check):
            yield command(*_check(event))
        elif isinstance(event, Block):
            yield command(*_block(block := event))
        elif isinstance(event, Damage):
            yield command(*_injury(event, block, edition))


def _check(check):
    def written(die):
        return report(
            _REPORTS.get(check.kind, f"{check.kind}Roll"),
            playerId=str(check.player.id),
            roll=die,
            minimumRoll=max(check.target - check.break_tackle * check.rescued(die), 2),
            successful=check.passes(die),
            rollModifiers=["Break Tackle"] * check.rescued(die),
            confusionSkill="Really Stupid",
        )

    yield written(check.die)
    yield from _reroll(check, check.player)
    if check.second:
        yield written(check.second)


def _reroll(event, player):
    if event.loner or event.second:
        source, passed = "Loner" if event.loner else "Team ReRoll", (event.loner or 0) >= 4
        yield report(
            "reRoll",
            playerId=str(player.id),
            reRollSource=source,
            roll=event.loner or 0,
            successful=passed,
        )


def _block(block):
    announced = report("block", defenderId=str(block.defender.id))
    yield from (announced, report("blockRoll", blockRoll=list(block.dice)))
    yield from _reroll(block, block.attacker)
    final = list(block.second or block.dice)
    yield from [announced] * bool(block.second)
    yield from [report("blockRoll", blockRoll=final)] * (
        bool(block.second or block.loner) + block.uphill
    )
    count = len(final) * (-1 if block.uphill else 1)
    yield report(
        "blockChoice", blockRoll=final, nrOfDice=count, blockResult=_CHOICES[block.chosen - 1]
    )


def _injury(hit, block, edition):
    bonus = [_title(hit.bonus_skill)] if hit.bonus_skill else []
    failed_bare = bool(hit.armour_dice) and sum(hit.armour_dice) < hit.bare_target
    attacker = hit.hitter
    if hit.source == "block":
        attacker = block.attacker if hit.victim == block.defender else block.defender
    casualty = [hit.casualty_die, 8] if edition == "2016" else [13, hit.casualty_die]
    fields = report(
        "injury",
        defenderId=str(hit.victim.id),
        attackerId=attacker and str(attacker.id),
        injuryType=_TYPES[hit.source],
        armorRoll=hit.armour_dice and list(hit.armour_dice),
        armorBroken=hit.broken,
        armorModifiers=[f"{hit.assists} Offensive Assists"] * bool(hit.assists)
        + (bonus + ["Claws"] * hit.claws) * failed_bare,
        injuryRoll=list(hit.injury_dice) if hit.broken else None,
        injuryModifiers=bonus * hit.injury_bonus * hit.broken,
        casualtyRoll=casualty if hit.injury == "casualty" else None,
        injury=_STATES[hit.injury],
    )
    if edition == "2025":
        return [fields | {"skipInjuryParts": part} for part in ("CAS", "EVERYTHING_BUT_CAS")]
    return [fields]


def _player(player, edition):
    return {
        "playerId": str(player.id),
        "playerNr": player.id % 36,
        "playerName": player.name,
        "strength": player.strength,
        "agility": 3,
        "armour": player.armour - (edition == "2016"),
        "skillArray": sorted(map(_title, player.skills)),
    }


def _title(skill):
    return skill.replace("_", " ").title()
