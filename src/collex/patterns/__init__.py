"""Batches of tokens to occurrences. Counts, concordances and evidence all come from that one stream."""

import pkgutil
from importlib import import_module

from collex.patterns import library
from collex.patterns.choice import PatternChoice
from collex.patterns.declaration import (
    PATTERNS,
    Group,
    Pattern,
    PatternOptions,
    Query,
    Ranking,
    register_pattern,
)

for _module in pkgutil.iter_modules(library.__path__, f"{library.__name__}."):
    import_module(_module.name)

BUILT_IN = frozenset(PATTERNS)

__all__ = [
    "BUILT_IN",
    "PATTERNS",
    "Group",
    "Pattern",
    "PatternChoice",
    "PatternOptions",
    "Query",
    "Ranking",
    "register_pattern",
]
