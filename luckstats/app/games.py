"""The games that the page offers, each with a roll log to start from."""

from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.games.packs import Pack

_HEADER = "coach,kind,dice,target"
_BLOOD_BOWL_TEMPLATE = f"""\
{_HEADER},reroll,skills,opponent_skills,modifier
Home Coach,dodge,2,3+,,,,
Home Coach,dodge,5,3+,yes,,,
Home Coach,block,stumble push,,,block tackle,dodge,
Home Coach,armour,5 4,9+,,,,
Home Coach,injury,3 4,,,,stunty,1
Away Coach,rush,4,2+,,,,
"""


def describe(pack: Pack | None) -> dict[str, str]:
    """None stands for Blood Bowl."""
    if pack is None:
        return {
            "name": BLOOD_BOWL.name,
            "title": BLOOD_BOWL.title,
            "template": _BLOOD_BOWL_TEMPLATE,
        }
    rows = [
        f"Home Coach,{chart.name},{' '.join('3452'[: chart.dice])},"
        for chart in pack.charts.values()
        if not chart.parameters
    ]
    template = "\n".join([f"game: {pack.name}", _HEADER, *rows, ""])
    return {"name": pack.name, "title": pack.title, "template": template}
