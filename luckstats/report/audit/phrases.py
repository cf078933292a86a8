"""What is asked and said of each topic of an audit."""

from typing import NamedTuple

from luckstats.luck.audit.questions import Topic


class Phrases(NamedTuple):
    """Templates, whose fields `findings.py` fills in."""

    name: str
    """What programs know the test by. It never changes."""
    question: str
    measured: str
    """{often} stands for "19.5% of the time"."""
    too_high: str
    too_low: str
    """These two open the finding of a flagged test."""


PHRASES = {
    Topic.D6_FACES: Phrases(
        "d6 faces",
        "How evenly does the d6 fall?",
        "{faces} were furthest out, and came up {often}",
        "The faces of the d6 are uneven",
        "The faces of the d6 are uneven",
    ),
    Topic.ONE_FACE: Phrases(
        "d6 shows {number}",
        "How often do {faces} come up?",
        "{faces} came up {often}",
        "There are too many {faces}",
        "There are too few {faces}",
    ),
    Topic.BLOCK_FACES: Phrases(
        "Block faces",
        "How evenly do the block dice fall?",
        "{faces} were furthest out, and came up {often}",
        "The faces of the block dice are uneven",
        "The faces of the block dice are uneven",
    ),
    Topic.TOTALS: Phrases(
        "2d6 totals",
        "Do two dice add up as they should?",
        "{faces} were furthest out, and came up {often}",
        "The totals of two dice are off",
        "The totals of two dice are off",
    ),
    Topic.ACTIONS: Phrases(
        "All actions",
        "How often do actions succeed?",
        "actions succeeded {often}",
        "Actions succeed too often",
        "Actions fail too often",
    ),
    Topic.KIND: Phrases(
        "{kind}{pack}",
        "How often do {kind} rolls{pack} succeed?",
        "{kind} rolls{pack} succeeded {often}{partly}",
        "One kind of roll succeeds too often",
        "One kind of roll fails too often",
    ),
    Topic.ARMOUR_TARGET: Phrases(
        "Armour needing {number}+",
        "How often does armour break on {number}+?",
        "armour that needed {number}+ broke {often}",
        "Armour breaks too often",
        "Armour holds too often",
    ),
    Topic.CHECK_TARGET: Phrases(
        "One die needing {number}+",
        "How often does one die make {number}+?",
        "a die that needed {number}+ made it {often}",
        "Rolls of {number}+ succeed too often",
        "Rolls of {number}+ fail too often",
    ),
    Topic.REPEATS: Phrases(
        "Streaks: a die repeats the one before",
        "How often does a die repeat the one before?",
        "a die showed the same face as the one before {often}",
        "Dice repeat too often",
        "Dice repeat too rarely",
    ),
    Topic.RUNS: Phrases(
        "Streaks: high follows high, low follows low",
        "How often do dice stay high, or stay low?",
        "high followed high, or low followed low, {often}",
        "Dice run hot and cold too much",
        "Dice swing between high and low too much",
    ),
    Topic.REROLL_COPIES: Phrases(
        "A reroll repeats the failed die",
        "How often does a reroll repeat the die?",
        "a reroll showed the same face again {often}",
        "Rerolls repeat the failed die too often",
        "Rerolls repeat the failed die too rarely",
    ),
    Topic.BLOCK_REROLL_COPIES: Phrases(
        "A rerolled block repeats its faces",
        "How often does a block's reroll repeat it?",
        "a rerolled block showed the same faces again {often}",
        "Rerolled blocks repeat too often",
        "Rerolled blocks repeat too rarely",
    ),
    Topic.REROLL_SUCCESS: Phrases(
        "Rerolls",
        "How often do rerolls succeed?",
        "rerolls succeeded {often}",
        "Rerolls succeed too often",
        "Rerolls fail too often",
    ),
    Topic.HOME: Phrases(
        "The home side is favoured",
        "How often do rolls go the home side's way?",
        "rolls went {side}'s way {often}",
        "The home side was favoured",
        "The away side was favoured",
    ),
    Topic.LEADER: Phrases(
        "The side that leads is favoured",
        "How often do rolls go the leader's way?",
        "rolls went {side}'s way {often}",
        "The side that led was favoured",
        "The side that trailed was favoured",
    ),
    Topic.COMPUTER: Phrases(
        "The computer is favoured",
        "How often do rolls go the computer's way?",
        "rolls went {side}'s way {often}",
        "The computer was favoured",
        "The computer's opponent was favoured",
    ),
    Topic.HIGH_STAKES: Phrases(
        "Rolls with high stakes",
        "How often do rolls succeed when it matters?",
        "rolls with a tenth of a win or more at stake succeeded {often}",
        "The dice succeed too often when it matters",
        "The dice fail too often when it matters",
    ),
    Topic.CARRIER: Phrases(
        "Rolls by the ball carrier",
        "How often do the ball carrier's rolls succeed?",
        "the ball carrier's rolls succeeded {often}",
        "The ball carrier succeeds too often",
        "The ball carrier fails too often",
    ),
    Topic.COACH: Phrases(
        "Dice dealt to {subject}",
        "How often do {subject}'s rolls succeed?",
        "the rolls of {subject} succeeded {often}",
        "One coach's rolls succeed too often",
        "One coach's rolls fail too often",
    ),
    Topic.COACH_FACES: Phrases(
        "Faces dealt to {subject}",
        "How evenly do {subject}'s dice fall?",
        "on {dice}, {faces} came up {often}",
        "One coach's dice show too many {faces}",
        "One coach's dice show too few {faces}",
    ),
}
