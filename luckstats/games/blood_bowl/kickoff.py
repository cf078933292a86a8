"""The kickoff table, and the rules of what its results call for."""

from collections import Counter
from itertools import product

from luckstats.model import LENGTH, WIDTH, KickoffEvent, Piece, Position, Square, Weather

_2016 = {
    2: KickoffEvent.GET_THE_REF, 3: KickoffEvent.RIOT, 4: KickoffEvent.PERFECT_DEFENCE,
    5: KickoffEvent.HIGH_KICK, 6: KickoffEvent.CHEERING_FANS, 7: KickoffEvent.CHANGING_WEATHER,
    8: KickoffEvent.BRILLIANT_COACHING, 9: KickoffEvent.QUICK_SNAP, 10: KickoffEvent.BLITZ,
    11: KickoffEvent.THROW_A_ROCK, 12: KickoffEvent.PITCH_INVASION,
}  # fmt: skip
_2020 = _2016 | {
    3: KickoffEvent.TIME_OUT, 4: KickoffEvent.SOLID_DEFENCE, 7: KickoffEvent.BRILLIANT_COACHING,
    8: KickoffEvent.CHANGING_WEATHER, 11: KickoffEvent.OFFICIOUS_REF,
}  # fmt: skip
TABLES = {"2016": _2016, "2020": _2020, "2025": _2020 | {11: KickoffEvent.DODGY_SNACK}}
"""The kickoff's result by edition, and then by the total of two dice."""
WEATHER_WAYS = {
    Weather.HEAT: 1, Weather.SUNNY: 2, Weather.NICE: 30, Weather.RAIN: 2, Weather.BLIZZARD: 1,
}  # fmt: skip
FOR_THE_WINNER = frozenset({KickoffEvent.CHEERING_FANS, KickoffEvent.BRILLIANT_COACHING})
"""The roll-offs that reward their winner. The others hurt their loser."""

_WIDE_ZONE = 4


def depth(square: Square, side: int) -> int:
    """How far into the side's own half: 1 on its line of scrimmage, and 0 or less outside it."""
    return square.x - LENGTH // 2 + 1 if side else LENGTH // 2 - square.x


def is_wide(square: Square) -> bool:
    return not _WIDE_ZONE <= square.y < WIDTH - _WIDE_ZONE


def is_touchback(square: Square | None, receiving: int) -> bool:
    return square is None or depth(square, receiving) < 1


def can_shorten_the_kick(piece: Piece, kicking: int) -> bool:
    square = piece.square
    if piece.side != kicking or "kick" not in piece.skills or square is None:
        return False
    return depth(square, kicking) > 1 and not is_wide(square)


def fan_favourites(position: Position, side: int) -> int:
    """The side's Fan Favourites on the pitch. In 2016, each adds 1 to FAME at a kickoff."""
    return sum(
        piece.side == side and piece.square is not None and "fan_favourite" in piece.skills
        for piece in position.pieces
    )


def fans_count(result: KickoffEvent, edition: str) -> bool:
    """Whether each side adds its fans to this result's roll-off."""
    return edition == "2016" or result in (KickoffEvent.OFFICIOUS_REF, KickoffEvent.PITCH_INVASION)


def roll_off_winner(dice: tuple[int, ...], bonuses: tuple[int, ...]) -> int | None:
    """The side that wins, or None for a tie."""
    home, away = dice[0] + bonuses[0], dice[1] + bonuses[1]
    return None if home == away else int(away > home)


def roll_off_ways(
    result: KickoffEvent, edition: str, bonuses: tuple[int, ...]
) -> Counter[int | None]:
    """How many of the equally likely throws each side wins. The key None counts the ties."""
    faces = range(1, 4 if edition == "2016" and result in FOR_THE_WINNER else 7)
    return Counter(roll_off_winner(dice, bonuses) for dice in product(faces, faces))


def invasion_target(fame: int) -> int:
    """In 2016, the face that stuns a player, given the other side's FAME. A 1 never does."""
    return min(max(6 - fame, 2), 6)


def clock_moves(position: Position, result: KickoffEvent, kicking: int) -> tuple[int, ...]:
    """How a Riot or a Time-out moves both turn markers. A die picks between two answers."""
    if result == KickoffEvent.TIME_OUT:
        return (-1,) if position.turns[kicking] >= 6 else (1,)
    taken = position.turns[1 - kicking]
    return (1,) if taken == 0 else (-1,) if taken >= 7 else (1, -1)
