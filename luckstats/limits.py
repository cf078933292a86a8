"""Size limits on one input. docs/limits.md compares the main ones with real files."""

from luckstats.errors import TooLargeError

MIB = 2**20

FILE_BYTES = 200 * MIB
INFLATED_BYTES = 200 * MIB
TEXT_BYTES = 64 * MIB  # JSON and logs, which are held whole as Python objects
JSON_VALUES = 5_000_000
JSON_NESTING_IN_A_BROWSER = 1000
XML_TAGS = 15_000_000
XML_TAGS_PER_STEP = 500_000
XML_STEP_BYTES = 8 * MIB  # base64 hides the tags of its messages
XML_STEPS = 200_000
XML_ATTRIBUTES = 1_000_000
XML_NAMES = 50_000
XML_TOKEN_BYTES = MIB  # one tag, comment or text
NESTING = 100
ZIP_MEMBERS = 50_000
ZIP_INDEX_BYTES = 16 * MIB
ROLLS = 250_000
EVENTS = 250_000
PLAYERS = 100  # on one board
DICE_A_ROLL = 32
PLAIN_DICE = 2_000_000  # in one log, where a row may be a handful of 200
NAME_LENGTH = 500
LOG_LINES = 1_100_000  # a whole worksheet
LOG_CELLS = 10_000_000
LINE_LENGTH = 100_000
CELL_LENGTH = 1000
DRIVE_LOG_BYTES = MIB
DRIVE_LINE_LENGTH = 5000
WORKBOOK_TAGS = 4_000_000
WORKBOOK_ATTRIBUTES = 4_000_000
WORKBOOK_CELLS = 1_000_000
WORKBOOK_TEXTS = 100_000
WORKBOOK_OTHER_TAGS = 100_000  # styles and the like, which cost far more than a cell
WORKBOOK_TOKEN_LENGTH = 200_000
WORKBOOK_PARTS = 2000
PACK_BYTES = MIB
PACK_SCORE = 20
KEY_PARTS = 16


def past(limit: int, unit: str) -> TooLargeError:
    return TooLargeError(f"too large: over the limit of {limit:,} {unit}")


def enforce(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise past(limit, unit)


def enforce_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooLargeError(f"too large: over the limit of {limit // MIB} MiB for {what}")
