"""A large archive, made in minutes: the real season's matches again and again under new names."""

import json
import random
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256
from unittest.mock import patch

import luckstats
from luckstats.league import tallies
from luckstats.league.archive.cache import Tallied
from luckstats.league.archive.database import FILE_NAME, open_archive
from luckstats.league.archive.register import ReaderVersion, Upload
from luckstats.league.archive.store import Archive
from luckstats.league.intake.reading import prepare
from luckstats.league.listener import Listener
from luckstats.league.publish import jobs
from luckstats.league.site import batch
from luckstats.luck.audit.evidence import Evidence
from luckstats.model.identity import Identity
from luckstats.workers import workers
from tests.support.helpers import REAL

FIRST_DAY = datetime(2010, 1, 1)
MATCHES_A_COACH = 20
REGULAR = "Regular"
"""A coach who plays one match in twenty."""


@cache
def originals():
    return [prepare(luckstats.read(path)) for path in sorted((REAL / "season").iterdir())]


def make(site, size):
    """It is one table, which is the most work for `batch`: one result can move every row."""
    site.mkdir(parents=True)
    (site / "league.toml").write_text("match_pages = false", "utf-8")
    _fill(site, size)
    with (
        patch.object(Archive, "rows", lambda *_: None),
        patch.object(jobs, "run", _copier()),
        workers(1) as pool,
    ):
        batch([], site, pool, Listener())


def _copier():
    """Stands in for rendering. A coach's pages are made in earnest when they next play."""
    first = {}

    def run(job):
        if job.page.number:
            return jobs.Rendered({job.path: b""})
        if job.page.name == REGULAR:
            return job.run()
        if not first:
            first.update(name=job.page.name, lines=job.run().lines)
        old, new = first["name"], job.page.name
        lines = [
            line._replace(
                tie=line.tie.replace(old, new), text=line.text.replace(old.encode(), new.encode())
            )
            for line in first["lines"]
        ]
        return jobs.Rendered({job.path: b""}, lines)

    return run


def _fill(site, size):
    rng = random.Random(size)
    coaches = [f"Coach {number}" for number in range(2 * size // MATCHES_A_COACH)]
    with open_archive(site / FILE_NAME, write=True) as archive:
        tallies.expire(archive)
        with archive.transaction():
            for number in range(size):
                original = originals()[number % len(originals())]
                date = (FIRST_DAY + timedelta(hours=number)).isoformat()
                names = rng.sample(coaches, 2)
                if number % 20 == 19:
                    names[0] = REGULAR
                _add(archive, number, original, names, date, rng)


def _add(archive, number, original, names, date, rng):
    identity, rows, tallied, _ = original
    digest = sha256(b"%d" % number).hexdigest()
    throws = identity.played.split(";")[:-1]
    rng.shuffle(throws)
    sides = [
        (name, f"{name}'s team", *side[2:]) for name, side in zip(names, rows.sides, strict=True)
    ]
    rows = rows._replace(match=(*rows.match[:4], date, *rows.match[5:]), sides=sides)
    people = [(*side, None) for side in sides]  # with no count of casualties
    tally = json.loads(tallied.tally) | {"people": people, "date": date}

    match_id, file = digest[:12], Upload(digest, f"{number}.gz", ReaderVersion("made up"))
    archive.register.enter(match_id, file, Identity(digest, digest, ";".join([*throws, ""])))
    archive.register.note_file(match_id, file)
    archive.store(match_id, rows)
    evidence = _renamed(Evidence.from_bytes(tallied.evidence), names)
    archive.cache.set_tallied(match_id, Tallied(json.dumps(tally).encode(), evidence.to_bytes()))


def _renamed(evidence, names):
    new = dict(zip(evidence.coaches, names, strict=True))
    questions = [q._replace(subject=new.get(q.subject, q.subject)) for q in evidence.questions]
    return evidence._replace(coaches=names, questions=questions)
