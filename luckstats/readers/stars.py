"""Star players' names. Blood Bowl 2 and 3 write a key for their translators in place of one."""

import re

from luckstats.wording import key

_KEY = re.compile(r"(?:PLAYER_NAMES_CHAMPION|name_sp)_(\w+?)(?:_FALLBACK)?", re.IGNORECASE)

_STARS = """
    Akhorne the Squirrel, Barik Farblast, Bertha Bigfist, Bilerot Vomitflesh, Bomber Dribblesnot,
    Boomer Eziasson, Brick Far'th, Bryce Cambuel, Cindy Piewhistle, Count Luthor von Drakenborg,
    Crazy Igor, Deeproot Strongbranch, Dolfar Longstride, Eldril Sidewinder, Fezglitch,
    Flint Churnblade, Fungus the Loon, Glart Smashrip, Gloriel Summerbloom, Grashnak Blackhoof,
    Gretchen Wächter, Griff Oberwald, Grim Ironjaw, Grombrindal, Grotty, Hack Enslash,
    Hakflem Skuttlespike, Headsplitter, Helmut Wulf, Hemlock, Horkon Heartripper,
    Hthark the Unstoppable, Hubris Rakarth, Humerus Carpal, Icepelt Hammerblow, Ithaca Benoin,
    Ivan Deathshroud, J Earlice, Jordel Freshbreeze, Karla von Kill, Kreek Rustgouger,
    Lewdgrip Whiparm, Lord Borak the Despoiler, Lottabottol, Max Spleenripper, Mighty Zug,
    Morg 'n' Thorg, Nobbla Blackwart, Prince Moranion, Puggy Baconbreath, Quetzal Leap, Ramtut III,
    Rashnak Backstabber, Ripper, Roxanna Darknail, Rumbelow Sheepskin, Scrappa Sorehead,
    Scyla Anfingrimm, Setekh, Sinnedbad, Skitter Stab-Stab, Skrull Halfheight, Slibli,
    Soaren Hightower, Ugroth Bolgrot, Varag Ghoul-Chewer, Wilhelm Chaney, Willow Rosebark,
    Zara the Slayer, Zolcath the Zoat, Zzharg Madeye
"""
_BY_RACE = {
    "chaos": "Grashnak Blackhoof",
    "darkelf": "Horkon Heartripper",
    "elfesylvain": "Jordel Freshbreeze",
    "gobelin": "Ripper",
    "hommelezard": "Slibli",
    "humain": "Griff Oberwald",
    "nain": "Grim Ironjaw",
    "nekbrekerekh": "Setekh",
    "orc": "Varag Ghoul-Chewer",
    "skaven": "Headsplitter",
    "undead": "Count Luthor von Drakenborg",
}
"""Blood Bowl 2's oldest keys say nothing of the star's name, and some are in French."""


def star_name(written: str) -> str:
    """The star's name for a key, which is a race, a name or a word of one. A plain name is kept."""
    found = _KEY.fullmatch(written)
    if not found:
        return written
    code = key(found[1])
    if code in _BY_RACE:
        return _BY_RACE[code]
    names = [name.strip() for name in _STARS.split(",")]
    fitting = [name for name in names if code in map(key, (name, *name.split()))]
    return fitting[0] if len(fitting) == 1 else found[1].replace("_", " ").title()
