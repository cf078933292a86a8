"""What every page shares: templates that escape by default, and the scripts and styles."""

import importlib.util
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from luckstats import wording
from luckstats.luck.figure import Rarity
from luckstats.report import sentences, tooltips

_FOLDER = Path(__file__).parent
_PLOTLY_SLOT = b"<script id=plotly type=text/plain>"


class _TemplateCache(jinja2.FileSystemBytecodeCache):
    """A cache that is damaged or can't be written costs time, and never the page."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except Exception:  # unpickling a damaged file can raise anything
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def keep_compiled(release: str) -> None:
    """Caches compiled templates on disk. Compiling adds a fifth to a run that makes one page.

    Jinja keeps them in a temporary folder that is private to the user, and notices any change.
    """
    pattern = f"luckstats-{release}-{jinja2.__version__}-%s.cache"
    with suppress(OSError, RuntimeError):
        _environment().bytecode_cache = _TemplateCache(pattern=pattern)


def with_plotly(page: str) -> bytes:
    """The page with plotly.js put in as bytes: as text, its 5 MB would be copied several times."""
    before, slot, after = page.encode().partition(_PLOTLY_SLOT)
    return b"".join((before, slot, plotly_js(), after)) if slot else before


@cache
def static(name: str) -> Markup:
    return Markup((_FOLDER / "static" / name).read_text("utf-8"))


@cache
def plotly_js() -> bytes:
    """The plotly.js that the plotly package ships, found without importing the package."""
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
