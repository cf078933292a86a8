"""The schema in openapi.json, against the JSON that is really written."""

import jsonschema_rs
import pytest

from luckstats.server.app import create_app
from luckstats.server.guard import ServerOptions
from tests.support.helpers import REAL, ROOT, figures, needs_shared


@pytest.fixture(scope="module")
def validator():
    """The published schema, made to refuse any field that it doesn't describe."""
    described = create_app(ServerOptions(workers=1, queue=0, upload_mib=1, seconds=1)).openapi()
    for part in described["components"]["schemas"].values():
        part.setdefault("additionalProperties", False)  # `overall` describes its further pools
    success = described["paths"]["/v1/score"]["post"]["responses"]["200"]
    schema = success["content"]["application/json"]["schema"]
    checker = jsonschema_rs.Draft202012Validator({**schema, "components": described["components"]})
    assert not checker.is_valid({"schema": 1})
    return checker


@pytest.mark.parametrize(
    "source",
    [
        *(path for path in sorted((ROOT / "replays").glob("*.*")) if path.suffix != ".md"),
        *(
            pytest.param(REAL / name, marks=[needs_shared, pytest.mark.slow])
            for name in ("bb3/bb3-1.bbr", "bb2/bb2-4.bbrz", "fumbbl/2025-1-brawler.gz")
        ),
        "coach,kind,dice,target\n" + "Solo,rush,6,6\n" * 500,
    ],
    ids=lambda source: getattr(source, "name", "beyond a float"),
)
def test_the_schema_describes_every_field(validator, source):
    assert [
        (e.instance_path, e.message[:200]) for e in validator.iter_errors(figures(source))
    ] == []
