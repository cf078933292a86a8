"""Armour, injury and casualty dice, each counted once however often it is reported."""

from luckstats.model import PlayerState
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks, injury_type
from luckstats.readers.fumbbl.hits import Hit
from luckstats.readers.fumbbl.scene import Scene
from luckstats.readers.fumbbl.stream import Report

_SHOWS_NEW_DICE = ("", "NONE", "CAS", "INJURY")
_REPEATS_THE_ARMOUR = ("ARMOUR", "ARMOUR_AND_CAS")
"""Values of `skipInjuryParts`."""


class Damage:
    def __init__(self, scene: Scene, blocks: Blocks) -> None:
        self._scene, self._recorder, self._blocks = scene, scene.recorder, blocks
        self._armour_shown: set[str | None] = set()
        """Victims whose next report repeats their armour dice."""
        self._casualty_taken: set[str | None] = set()
        self._armour_rerolled = self._injury_rerolled = False
        # Whether bombs add one depends on the rules and an option, so ask the whole match.
        self._spells_with_bonus = {"fireball", "lightning"} | {
            injury_type(report)
            for report in scene.stream.reports
            if report.name == "injury"
            and "Bomb" in report.items("armorModifiers") + report.items("injuryModifiers")
        }

    def expect_new_armour_dice(self) -> None:
        self._armour_rerolled = True

    def expect_new_injury_dice(self) -> None:
        self._injury_rerolled = True

    def injury(self, report: Report) -> None:
        hit, skipped = Hit(self._scene, report, self._blocks.on), report.text("skipInjuryParts")
        victim = hit.victim
        new_armour, self._armour_rerolled = self._armour_rerolled, False
        new_injury, self._injury_rerolled = self._injury_rerolled, False
        continues = victim in self._armour_shown
        self._armour_shown.discard(victim)
        for name in hit.unknown_modifiers():
            self._recorder.notices.append(
                f'An armour or injury roll has a modifier that luckstats does not know, "{name}". '
                "The odds leave it out, and the game's own result stands."
            )
        fresh = skipped in _SHOWS_NEW_DICE or new_armour
        if new_armour or (fresh and not continues):
            self._armour(hit, reroll=new_armour or hit.how == "pilingOnArmor")
        if skipped == "INJURY":
            self._armour_shown.add(victim)
            return
        if fresh or (skipped in _REPEATS_THE_ARMOUR and (continues or new_injury)):
            self._casualty_taken.discard(victim)
            self._injury(hit, reroll=new_injury or hit.how == "pilingOnInjury")
        if report.flag("casualtyRoll") and victim not in self._casualty_taken:
            self._casualty_taken.add(victim)
            self._casualty(victim, report.numbers("casualtyRoll"))
            self._casualty(victim, report.numbers("casualtyRollDecay"))

    def apothecary(self, report: Report) -> None:
        if report.flag("casualtyRoll"):
            self._scene.turns.spend_apothecary(report)
            self._casualty(report.id("playerId"), report.numbers("casualtyRoll"))

    def apothecary_choice(self, report: Report) -> None:
        player = report.id("playerId")
        state = spec.PLAYER_STATES.get(report.number("playerState") & spec.STATE)
        if state in (PlayerState.RESERVES, PlayerState.STUNNED):
            self._recorder.patched_up(player)
        if state:
            self._scene.pitch.put(player, state)

    def _casualty(self, victim: str | None, pair: list[int]) -> None:
        """A d6 and a d8 in 2016, and since then a d16 and a d6."""
        d6 = pair[:1] if self._recorder.edition.name == "2016" else pair[1:2]
        if any(d6):
            self._recorder.casualty(victim, d6)

    def _armour(self, hit: Hit, *, reroll: bool) -> None:
        if thrown := hit.report.dice("armorRoll"):
            if not hit.how.startswith(spec.HITS_A_STANDING_PLAYER):
                self._scene.pitch.knock_down(hit.victim)
            cause, hitter = hit.source()
            self._recorder.armour(
                hit.victim,
                thrown,
                hit.armour_target(self._spells_with_bonus),
                broken=hit.report.flag("armorBroken"),
                player=hitter,
                cause=cause,
                reroll=reroll,
                why=hit.why_it_may_differ("armorModifiers"),
                left_out=hit.left_out("armorModifiers"),
            )

    def _injury(self, hit: Hit, *, reroll: bool) -> None:
        if thrown := hit.report.dice("injuryRoll"):
            pitch, code = self._scene.pitch, hit.report.number("injury") & spec.STATE
            pitch.knock_down(hit.victim)
            cause, hitter = hit.source()
            self._recorder.injury(
                hit.victim,
                thrown,
                hit.injury_modifier(),
                result=spec.INJURY_RESULTS.get(code, ""),
                skills=hit.injury_table(),
                player=hitter,
                cause=cause,
                reroll=reroll,
                why=hit.why_it_may_differ("injuryModifiers"),
                left_out=hit.left_out("injuryModifiers"),
            )
            if code in spec.PLAYER_STATES:
                pitch.put(hit.victim, spec.PLAYER_STATES[code])
