"""What every page shares: templates that escape by default, and the scripts and styles."""

import importlib.util
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from luckstats import wording
from luckstats.luck.figure import Rarity
from luckstats.report import sentences, tooltips
from luckstats.report.compiled import template_cache

_FOLDER = Path(__file__).parent


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def keep_compiled(release: str) -> None:
    """For a process that makes one page and ends."""
    _environment().bytecode_cache = template_cache(release)


@cache
def static(name: str) -> Markup:
    return Markup((_FOLDER / "static" / name).read_text("utf-8"))


@cache
def plotly_js() -> bytes:
    """The copy that plotly ships, found without importing it."""
    spec = importlib.util.find_spec("plotly")
    assert spec is not None
    assert spec.origin is not None
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        optimized=False,  # folding constants takes longer than it saves on one page
    )
    helpers: dict[str, Callable[..., Any]] = {
        "isolated": wording.isolated,
        "label": wording.label,
        "plural": wording.plural,
        "amount": sentences.amount,
        "figure_text": sentences.figure_text,
        "one_in": Rarity.__str__,
        "rank": tooltips.rank,
    }
    environment.filters.update(helpers)
    environment.globals.update(static=static)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
