"""When two places cannot be the same.

Different words prove little: a robbery in "Paris" is also in "France", on "Place Vendôme" and at
"the store". Only two names of the same rank conflict. The network weighs all other differences.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

#: Countries whose states and provinces the news names as it does countries.
_FEDERATIONS = ("US", "CA", "AU")
_CONTINENTS = ("africa", "antarctica", "asia", "europe", "oceania")
#: Everyday names that ISO 3166 lacks.
_COUNTRIES = {
    **dict.fromkeys(["us", "usa", "america"], "US"),
    **dict.fromkeys(["uk", "britain", "great britain"], "GB"),
    "uae": "AE",
    "russia": "RU",
    "turkey": "TR",
    "holland": "NL",
    "burma": "MM",
}
_NATIONS = ("england", "scotland", "wales", "northern ireland")
#: "Baytown, a suburb of Houston" puts one name inside another; "Baytown and Houston" does not.
_TIE_WORDS = 5
_SEPARATORS = frozenset({".", ";", "and", "or", "but", "to", "than", "while", "another", "then"})


class Rank(Enum):
    CONTINENT = auto()
    COUNTRY = auto()
    STATE = auto()
    TOWN = auto()  # any other name of one word


class Place(NamedTuple):
    rank: Rank
    key: str


def place_of(words: Sequence[str]) -> Place | None:
    """None unless the words are a bare name, or one such as "southern Iran"."""
    words = words[1:] if len(words) > 1 and words[0].islower() else words
    if not words[0][:1].isupper():
        return None
    name = " ".join(words).casefold().replace(".", "").strip()
    return _regions().get(name) or (Place(Rank.TOWN, name) if name.isalpha() else None)


class Places:
    """Compares the places of one document's events."""

    def __init__(self, words: Sequence[str], places: Iterable[Place]) -> None:
        towns = {place.key for place in places if place.rank is Rank.TOWN}
        self._tied: set[frozenset[str]] = set()
        if len(towns) < 2:
            return
        folded = [word.casefold() for word in words]
        for i, word in enumerate(folded):
            for later in folded[i + 1 : i + _TIE_WORDS + 2] if word in towns else ():
                if later in _SEPARATORS:
                    break
                if later in towns:
                    self._tied.add(frozenset((word, later)))

    def conflict(self, first: frozenset[Place], second: frozenset[Place]) -> bool:
        """Whether each place of one mention rules out each place of the other."""
        return bool(first and second) and all(
            a.rank is b.rank and a.key != b.key and frozenset((a.key, b.key)) not in self._tied
            for a in first
            for b in second
        )


@cache
def _regions() -> dict[str, Place]:
    import pycountry

    regions = {name: Place(Rank.CONTINENT, name) for name in _CONTINENTS}
    regions |= {name: Place(Rank.STATE, name) for name in _NATIONS}
    entry: Any
    for entry in pycountry.subdivisions:
        if entry.country_code in _FEDERATIONS:
            regions[entry.name.casefold()] = Place(Rank.STATE, entry.code)
    for entry in pycountry.countries:
        for name in filter(None, (entry.name, getattr(entry, "common_name", None))):
            regions[name.partition(",")[0].casefold()] = Place(Rank.COUNTRY, entry.alpha_2)
    return regions | {name: Place(Rank.COUNTRY, code) for name, code in _COUNTRIES.items()}
