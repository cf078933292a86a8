"""What one input may cost. docs/limits.md sets each beside real use."""

from luckstats.errors import TooLargeError

MIB = 2**20

FILE_BYTES = 200 * MIB
INFLATED_BYTES = 200 * MIB
TEXT_BYTES = 64 * MIB  # JSON and logs, which are held whole as Python objects
JSON_VALUES = 5_000_000
XML_TAGS = 15_000_000
XML_TAGS_PER_STEP = 500_000
NESTING = 100
ZIP_MEMBERS = 50_000
ROLLS = 250_000
EVENTS = 250_000
DICE_A_ROLL = 32
NAME_LENGTH = 500
LOG_LINES = 1_100_000  # a whole worksheet
LOG_CELLS = 10_000_000
WORKBOOK_TAGS = 4_000_000
PACK_BYTES = MIB
PACK_SCORE = 20


def enforce(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooLargeError(f"too large: over the limit of {limit:,} {unit}")


def enforce_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooLargeError(f"too large: over the limit of {limit // MIB} MiB for {what}")
