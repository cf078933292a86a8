"""FUMBBL's links, as people paste them. This module only reads text: it fetches nothing."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from luckstats.errors import ReadError
from luckstats.text import decode_text

FUMBBL = "https://fumbbl.com"
MOST_REPLAYS = 200
"""How many new replays one run may fetch without --bulk."""

_LONGEST = 2000
_LONGEST_FILE_BYTES = 4096
_ID = re.compile(r"[0-9]{1,12}")
_SHORT = re.compile(r"fumbbl:(\w*)/?(.*)", re.IGNORECASE | re.DOTALL)
_SITE = re.compile(r"(?:https?://)?(?:www\.)?fumbbl\.com(?=[/?#]|$)", re.IGNORECASE)


class LinkSubject(StrEnum):
    MATCH = "match"
    REPLAY = "replay"
    TOURNAMENT = "tournament"
    GROUP = "group"
    TEAM = "team"
    COACH = "coach"


# A web page, and the query field that holds the id. The first that fits is taken: a tournament
# is shown on its group's page.
_PAGES = (
    ("match", "id", LinkSubject.MATCH),
    ("ffblive.jnlp", "replay", LinkSubject.REPLAY),
    ("group", "show", LinkSubject.TOURNAMENT),
    ("group", "group", LinkSubject.GROUP),
    ("team", "team_id", LinkSubject.TEAM),
    ("team", "id", LinkSubject.TEAM),
    ("yearbook", "team_id", LinkSubject.TEAM),
    ("teamoptions", "id", LinkSubject.TEAM),
)
_PATHS = (
    (r"/api/match/get/([^/]+)", LinkSubject.MATCH),
    (r"/api/replay/get/([^/]+)(?:/gz)?", LinkSubject.REPLAY),
    (r"/api/tournament/(?:get|schedule)/([^/]+)", LinkSubject.TOURNAMENT),
    (r"/api/group/tournaments/([^/]+)", LinkSubject.GROUP),
    (r"/(?:t|api/team/(?:get|matches))/([^/]+)", LinkSubject.TEAM),
    (r"/(?:~|%7[Ee]|api/coach/teams/)([^/]+)", LinkSubject.COACH),
)


@dataclass(frozen=True)
class Link:
    subject: LinkSubject
    id: str
    """Digits, or a coach's name. Each subject has its own numbering: match 5 is not replay 5."""

    def __str__(self) -> str:
        return f"fumbbl:{self.subject}/{self.id}"

    @property
    def is_one_match(self) -> bool:
        return self.subject in (LinkSubject.MATCH, LinkSubject.REPLAY)


class Advice(NamedTuple):
    text: str
    address: str | None
    """The URL that the text says to open, if it names one."""


def is_link(text: str) -> bool:
    """Whether the text is meant as a link to FUMBBL, well formed or not."""
    text = _bare(text)
    one_line = len(text) <= _LONGEST and "\n" not in text
    return one_line and bool(_SHORT.match(text) or _SITE.match(text))


def parse(text: str) -> Link:
    """What a link is to. Raises `ReadError`, with the cause alone."""
    text = _bare(text)
    if short := _SHORT.match(text):
        if short[1].lower() not in tuple(LinkSubject):
            raise ReadError(f'after "fumbbl:" comes one of {", ".join(LinkSubject)}, a / and an id')
        return _checked(LinkSubject(short[1].lower()), short[2].rstrip("/"))
    if site := _SITE.match(text):
        rest = text[site.end() :]
        if rest.startswith("/p/") and "?" not in rest:  # the site writes /p/group&group=9
            rest = rest.replace("&", "?", 1)
        address = urlsplit(FUMBBL + rest)
        path, query = address.path.rstrip("/"), dict(parse_qsl(address.query))
        page = query.get("page") or path.rpartition("/")[2]
        for name, field, subject in _PAGES:
            if page == name and field in query:
                return _checked(subject, query[field])
        for pattern, subject in _PATHS:
            if found := re.fullmatch(pattern, path):
                return _checked(subject, unquote_plus(found[1]))
        if re.fullmatch(r"/(?:~|%7[Ee])[^/]+/.+", path):
            raise ReadError(
                "this link has a team's name but not its id. Use a link with team_id= in it, such "
                "as the team's yearbook, or fumbbl:team/ID; or fumbbl:coach/NAME for all its "
                "coach's teams"
            )
    raise ReadError(f"this link is to no match that we can tell; one is like {match_page(4407782)}")


def of_ids(match_id: int | None, replay_id: int | None) -> list[Link]:
    """The links to one match, by whichever of its ids are known."""
    ids = {LinkSubject.MATCH: match_id, LinkSubject.REPLAY: replay_id}
    return [Link(subject, str(number)) for subject, number in ids.items() if number]


def match_page(match_id: int) -> str:
    return f"{FUMBBL}/p/match?id={match_id}"


def replay_page(replay_id: int) -> str:
    return f"{FUMBBL}/ffblive.jnlp?replay={replay_id}"


def how_to_save(text: str) -> Advice | None:
    """What a page that fetches nothing says to a FUMBBL link. None if the text is not one."""
    if not is_link(text):
        return None
    try:
        link = parse(text)
    except ReadError:
        link = None
    if link and link.subject is LinkSubject.REPLAY:
        address = f"{FUMBBL}/api/replay/get/{link.id}/gz"
        steps = f"Open {address} to download it. Then use that file here."
    else:
        address = None
        steps = (
            "On the match's page, copy the link to its replay, which ends in replay=NUMBER. "
            "Use that link here, and you will get the address to download."
        )
    return Advice(
        f"Nothing is fetched from FUMBBL here, so save the replay first. {steps}", address
    )


def how_to_save_from_file(data: bytes) -> Advice | None:
    """`how_to_save` for an upload, which may be a link that was pasted or saved as text."""
    return how_to_save(decode_text(data)) if len(data) <= _LONGEST_FILE_BYTES else None


def _bare(text: str) -> str:
    """The text without the brackets or quotes that a chat or a shell leaves round a link."""
    return text.strip().strip("<>\"'").replace("&amp;", "&")


def _checked(subject: LinkSubject, typed: str) -> Link:
    if subject is LinkSubject.COACH:
        if not typed.strip(". "):  # dots alone would climb the address's path
            raise ReadError("the link has no coach's name")
        return Link(subject, typed)
    if not _ID.fullmatch(typed) or not int(typed):
        raise ReadError(f"the id of a {subject} is a whole number above 0")
    return Link(subject, str(int(typed)))
