"""The colour and the dashes of each measure, which follow from its name alone."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from itertools import product
from typing import NamedTuple

# From Okabe & Ito's and Paul Tol's colour-blind palettes. The dashes tell lines apart on a grey printer.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072b2", "#d55e00", "#009e73", "#aa4499", "#e69f00", "#56b4e9"
INDIGO, OLIVE, WINE, TEAL, ROSE = "#332288", "#999933", "#882255", "#44aa99", "#cc79a7"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INDIGO, OLIVE, WINE, TEAL, ROSE)
SOLID = (1, 0)
DASHES = (
    (6, 2), (1.5, 1.5), (6, 1.5, 1.5, 1.5), (11, 3), (3, 3), (1, 3),
    (6, 1.5, 1.5, 1.5, 1.5, 1.5), (10, 2, 3, 2), (3, 1), (1.5, 1.5, 1.5, 5), (4, 1.5, 4, 5),
)  # fmt: skip
MOST_LINES = 12


class Style(NamedTuple):
    """How a measure's line is drawn."""

    colour: str
    dashes: tuple[float, ...]


Styles = Mapping[str, Style]

# Those that share a colour seldom share a table.
_BUILT_IN = {
    "frequency": Style("#000000", SOLID),
    "combined": Style(BLUE, SOLID),
    "log_likelihood": Style(VERMILION, DASHES[0]),
    "t_score": Style(GREEN, DASHES[1]),
    "mi": Style(PURPLE, DASHES[2]),
    "chi_squared": Style(ORANGE, DASHES[3]),
    "log_dice": Style(SKY, DASHES[4]),
    "delta_p": Style(INDIGO, DASHES[8]),
    "fisher": Style(OLIVE, DASHES[5]),
    "lsm": Style(WINE, DASHES[7]),
    "lpm": Style(WINE, DASHES[6]),
    "c_value": Style(TEAL, DASHES[7]),
    "rarity": Style(ROSE, DASHES[9]),
    "keyness": Style(INDIGO, DASHES[10]),
    "log_ratio": Style(OLIVE, DASHES[3]),
    "learned": Style(VERMILION, SOLID),
}
_FREE = [style for each in product(COLOURS, DASHES) if (style := Style(*each)) not in _BUILT_IN.values()]


def styles_of(names: Iterable[str]) -> Styles:
    """The styles of the built-in measures, and for each other name a free one that its hash chooses."""
    styles, free = dict(_BUILT_IN), set(_FREE)
    for name in sorted(set(names) - set(styles)):
        start = zlib.crc32(name.encode("utf-8", "replace")) % len(_FREE)
        styles[name] = next((style for style in _FREE[start:] + _FREE if style in free), _FREE[start])
        free.discard(styles[name])
    return styles
