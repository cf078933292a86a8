"""A simulated match as FUMBBL writes it, under any of its three rule sets."""

import gzip
import json
from itertools import groupby

from tests.support.simulator.events import (
    Activation,
    Block,
    Check,
    DriveEnd,
    Kickoff,
    Turn,
    TurnEnd,
)
from tests.support.simulator.staging import scenes

_REPORTS = {"rush": "goForItRoll", "pickup": "pickUpRoll", "really_stupid": "confusionRoll"}
_CHOICES = ("SKULL", "BOTH DOWN", "PUSHBACK", "PUSHBACK", "POW/PUSH", "POW")
_TYPES = {"block": "block", "foul": "foul", "fall": "dropDodge", "crowd": "crowdpush"}
_STATES = {"standing": 1, "prone": 3, "stunned": 4, "ko": 5, "casualty": 6, "reserves": 9}
_MAY_ACT, _MOVING = 0x100, 2
_ACTIONS = {"blitz": "blitzMove", "pass": "passMove", "foul": "foulMove"}
_AFTER_THE_DICE = ("push", "follow_up")
_KEYS = ("home", "away")
EDITIONS = ("2016", "2020", "2025")


def replay(game, edition="2020"):
    return pack(document(game, edition))


def pack(fields):
    return gzip.compress(json.dumps(fields).encode(), compresslevel=1, mtime=0)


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
        players = [player for player in game.players if player.side == side]
        state[f"team{which}"] = {
            "teamId": which,
            "teamName": game.teams[side],
            "coach": game.coaches[side],
            "race": ("Orc", "Wood Elf")[side],
            "playerArray": [_player(player, edition) for player in players],
        }
        if game.pitch_seed is not None:
            state[f"team{which}"]["roster"] = {"positionArray": list(map(_position, players))}
    return {"game": state, "gameLog": {"commandArray": list(_Commands(edition).of(scenes(game)))}}


def command(*reports, changes=(), **named):
    """`changes` are (id, key, value), and `named` are id=(key, value)."""
    listed = [
        {"modelChangeId": name, "modelChangeKey": key, "modelChangeValue": value}
        for name, key, value in (*changes, *((name, *change) for name, change in named.items()))
    ]
    return {
        "modelChangeList": {"modelChangeArray": listed},
        "reportList": {"reports": list(reports)},
    }


def report(name, **fields):
    return {"reportId": name, **fields}


class _Commands:
    """A command's changes are what its dice did."""

    def __init__(self, edition):
        self.edition, self.board, self.block = edition, None, None
        self.scores, self.recoveries = [0, 0], []
        self.drive_ended = False
        self.movement_used = 0

    def of(self, scenes):
        for scene in scenes:
            event = scene.event
            if isinstance(event, Check) and event.kind == "ko_recovery":
                self.recoveries.append(
                    {
                        "playerId": str(event.player.id),
                        "roll": event.die,
                        "recovering": event.passed,
                    }
                )
                continue
            # The game empties the pitch only with the turn's end, which also holds the KO rolls.
            ready = scene.thrown[0] if scene.thrown else scene.before
            if not self.drive_ended:
                yield from self.moves(scene.approach)
                yield from self.settle(scene.before)
                if not isinstance(event, Activation):
                    yield from self.moves([m for m in scene.moves if m.how not in _AFTER_THE_DICE])
                yield from self.settle(ready)
            self.drive_ended = isinstance(event, DriveEnd)
            if not self.drive_ended:
                yield from self.commands(scene)

    def settle(self, board):
        if changes := self.changes_to(board):
            yield command(changes=changes)

    def moves(self, moves):
        """To keep the file small, a whole walk is one command."""
        for (how, player), group in groupby(moves, lambda move: (move.how, str(move.player.id))):
            states = (_STATES["prone"], _MOVING) if how == "stand_up" else ()  # if stunned, too
            changes = [("fieldModelSetPlayerState", player, state) for state in states]
            for move in group:
                if not changes and not self.board.spots[move.player].square:  # back from the crowd
                    changes.append(("fieldModelSetPlayerCoordinate", player, list(move.start)))
                if move.squares:
                    self.movement_used += move.squares
                    changes.append(("actingPlayerSetCurrentMove", None, self.movement_used))
                if move.to != move.start:
                    changes.append(("fieldModelSetPlayerCoordinate", player, list(move.to)))
            changes += self.changes_to(move.board)
            if how == "free":  # as for a star's skill that moves a team-mate
                changes = [_mode("raidingParty"), *changes, _mode("regular")]
            yield command(changes=changes)

    def commands(self, scene):
        event, after = scene.event, scene.after
        if isinstance(event, Turn):
            yield command(
                changes=self.changes_to(after),
                gameSetHalf=(None, event.half),
                gameSetHomePlaying=(None, not event.side),
                gameSetTurnMode=(None, "regular"),
                turnDataSetTurnNr=(_KEYS[event.side], (event.number - 1) % 8 + 1),
            )
        elif isinstance(event, TurnEnd):
            yield self.turn_end(event, after)
        elif isinstance(event, Kickoff):
            yield command(gameSetHomePlaying=(None, not event.kicker.side))
            yield command(
                report("kickoffScatter", rollScatterDirection=8, rollScatterDistance=event.distance)
            )
            table = report("kickoffResult", kickoffRoll=list(event.table))
            yield command(table, changes=self.changes_to(after))
        elif isinstance(event, Activation):
            player, action = str(event.player.id), _ACTIONS.get(event.action, event.action)
            self.movement_used = 0
            yield command(
                report("playerAction", actingPlayerId=player, playerAction=action),
                actingPlayerSetPlayerId=(None, player),
                actingPlayerSetHasMoved=(None, True),
            )
            yield from self.moves(scene.moves)
            yield from self.settle(after)
        else:
            pushes = [move for move in scene.moves if move.how in _AFTER_THE_DICE]
            changes = self.changes_to(scene.thrown[-1] if pushes else after)
            yield command(*self.reports(event), changes=changes + _declined_offer(event))
            yield from self.moves(pushes)
            yield from self.settle(after)

    def reports(self, event):
        if isinstance(event, Check):
            return _check(event)
        if isinstance(event, Block):
            self.block = event
            return _block(event)
        return _injury(event, self.block, self.edition)

    def turn_end(self, end, after):
        changes, scorer = [], end.scorer
        if scorer:
            scorer = self.board.carrier if self.board else scorer
            self.scores[scorer.side] += 1
            changes.append(("teamResultSetScore", _KEYS[scorer.side], self.scores[scorer.side]))
        if after and (scorer or end.ends_half):
            changes.append(("gameSetTurnMode", None, "setup"))
        if after and after.half != self.board.half:
            changes.append(("gameSetHalf", None, after.half))
            changes += [("turnDataSetTurnNr", key, 0) for key in _KEYS]
        written = report(
            "turnEnd",
            playerIdTouchdown=scorer and str(scorer.id),
            knockoutRecoveryArray=self.recoveries,
        )
        self.recoveries = []
        return command(written, changes=changes + self.changes_to(after))

    def changes_to(self, board):
        if board is None:
            return []
        before, self.board = self.board, board
        changes = []
        for player, spot in board.spots.items():
            if before is None or spot != before.spots[player]:
                state = _STATES[spot.state] | (_MAY_ACT if spot.can_act else 0)
                square = list(spot.square or (30 if player.side else -1, 0))
                changes.append(("fieldModelSetPlayerCoordinate", str(player.id), square))
                changes.append(("fieldModelSetPlayerState", str(player.id), state))
        known = _figures(before, self.edition) if before else []
        return changes + [change for change in _figures(board, self.edition) if change not in known]


def _mode(name):
    return "gameSetTurnMode", None, name


def _declined_offer(event):
    if not isinstance(event, Check) or all(choice.used for choice in event.choices()):
        return []
    offer = {"dialogId": "reRoll", "playerId": str(event.player.id), "teamReRollOption": True}
    return [("gameSetDialogParameter", None, offer)]


def _figures(board, edition):
    """The changes that would set all of a board but its players."""
    changes = [
        ("fieldModelSetBallCoordinate", None, board.ball and list(board.ball)),
        ("fieldModelSetBallMoving", None, board.carrier is None),
    ]
    for side, key in enumerate(_KEYS):
        changes.append(("turnDataSetReRolls", key, board.rerolls[side]))
        changes.append(("turnDataSetApothecaries", key, board.apothecaries[side]))
        if edition == "2016":
            spent = board.rerolled_this_turn and side == board.active
            changes.append(("turnDataSetReRollUsed", key, spent))
    return changes


def _check(check):
    def written(die):
        rescued = check.rescued(die)
        return report(
            _REPORTS.get(check.kind, f"{check.kind}Roll"),
            playerId=str(check.player.id),
            roll=die,
            minimumRoll=max(check.target - (check.break_tackle if rescued else 0), 2),
            successful=check.passes(die),
            rollModifiers=["Break Tackle"] if rescued else [],
            confusionSkill="Really Stupid",
        )

    yield written(check.die)
    yield from _reroll(check, check.player)
    if check.second:
        yield written(check.second)


def _reroll(event, player):
    if event.loner or event.second:
        source, passed = "Loner" if event.loner else "Team ReRoll", (event.loner or 0) >= 4
        if isinstance(event, Check) and not event.asked:
            source = "Dodge"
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
    if block.second:
        yield announced
    if block.second or block.loner:
        yield report("blockRoll", blockRoll=final)
    if block.uphill:  # shown again to the defender
        yield report("blockRoll", blockRoll=final)
    count = -len(final) if block.uphill else len(final)
    yield report(
        "blockChoice", blockRoll=final, nrOfDice=count, blockResult=_CHOICES[block.chosen - 1]
    )


def _injury(hit, block, edition):
    bonus = [_title(hit.bonus_skill)] if hit.bonus_skill else []
    on_armour = [f"{hit.assists} Offensive Assists"] if hit.assists else []
    if hit.armour_dice and sum(hit.armour_dice) < hit.bare_target:
        on_armour += [*bonus, "Claws"] if hit.claws else bonus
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
        armorModifiers=on_armour,
        injuryRoll=list(hit.injury_dice) if hit.broken else None,
        injuryModifiers=bonus if hit.injury_bonus and hit.broken else [],
        casualtyRoll=casualty if hit.injury == "casualty" else None,
        injury=_STATES[hit.injury or "prone"],
    )
    if edition == "2025":
        return [fields | {"skipInjuryParts": part} for part in ("CAS", "EVERYTHING_BUT_CAS")]
    return [fields]


def _player(player, edition):
    return {
        "playerId": str(player.id),
        "playerNr": player.id % 36,
        "playerName": player.name,
        "positionId": str(player.id),
        "movement": player.movement,
        "strength": player.strength,
        "agility": player.agility,
        "passing": 0 if edition == "2016" else player.passing,
        "armour": player.armour - 1 if edition == "2016" else player.armour,
        "skillArray": sorted(map(_title, player.skills)),
    }


def _position(player):
    """Each player has a position of their own, whose price covers all their skills."""
    skills = sorted(map(_title, player.skills))
    return {"positionId": str(player.id), "cost": 1000 * player.value, "skillArray": skills}


def _title(skill):
    return skill.replace("_", " ").title()
