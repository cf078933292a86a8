"""What a player is worth. A replay gives a position's cost, but not that of the skills gained."""

from collections.abc import Iterable

_ROOKIE, _PRIMARY = 50, 20
_SECONDARY = {"2016": 30, "2020": 40, "2025": 40}
_INCREASES = {
    "2016": {"+MA": 30, "+AV": 30, "+AG": 40, "+ST": 50},
    "2020": {"+MA": 20, "+AV": 10, "+PA": 20, "+AG": 40, "+ST": 80},
    "2025": {"+MA": 20, "+AV": 10, "+PA": 20, "+AG": 30, "+ST": 60},
}
_CATEGORIES = {
    "General": """block dauntless dirty_player fend frenzy kick kick_off_return pass_block pro
        shadowing strip_ball sure_hands tackle wrestle steady_footing taunt""",
    "Agility": """catch defensive diving_catch diving_tackle dodge jump_up leap sidestep sneaky_git
        sprint sure_feet safe_pair_of_hands hit_and_run""",
    "Strength": """arm_bar brawler break_tackle grab guard juggernaut mighty_blow multiple_block
        piling_on pile_driver stand_firm strong_arm thick_skull bullseye""",
    "Passing": """accurate cannoneer cloud_burster dump_off fumblerooskie hail_mary_pass leader
        nerves_of_steel on_the_ball pass running_pass safe_pass safe_throw give_and_go punt""",
    "Mutation": """big_hand claws disturbing_presence extra_arms foul_appearance horns
        iron_hard_skin monstrous_mouth prehensile_tail tentacles two_heads very_long_legs""",
}
_CATEGORY_OF = {skill: name for name, skills in _CATEGORIES.items() for skill in skills.split()}
_FREE = frozenset({"loner", "hatred"})
"""A journeyman's or a mercenary's trait, and one that an injury leaves."""


def player_value(
    edition: str, cost: int, gained: Iterable[str], increases: Iterable[str], primary: list[str]
) -> int:
    """In thousands. `primary` names the categories in which the position learns skills cheaply."""
    value = cost // 1000 or _ROOKIE
    for skill in gained:
        category = _CATEGORY_OF.get(skill)
        if category and primary and category not in primary:
            value += _SECONDARY[edition]
        elif skill not in _FREE:
            value += _PRIMARY
    return value + sum(_INCREASES[edition].get(increase, 0) for increase in increases)
