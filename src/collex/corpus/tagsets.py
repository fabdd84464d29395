"""Which tagset a file has, and those that users define. The built-in ones lie in the languages' folders."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from unicodedata import normalize

from collex.core.errors import CollexError, unknown_name
from collex.core.paths import PathLike
from collex.files.access import read_bytes
from collex.files.decoding import decode
from collex.languages import UNKNOWN
from collex.languages.tagsets import UPOS, Rule, Tagset, known_tagsets

_MAPPING_LINE = re.compile(r'\s*"?(\S+?)"?[\s,;]+"?(\w+)"?(?:[\s,;]+"?(\w+)"?)?(?:[\s,;].*)?')


def best_tagset(tags: Counter[str], among: Iterable[Tagset] | None = None) -> tuple[Tagset, float]:
    """The tagset that knows most of these tags, and the share that it knows."""
    choices = known_tagsets().values() if among is None else among
    return max(((tagset, tagset.coverage(tags)) for tagset in choices), key=lambda pair: pair[1])


def named_tagset(name: PathLike | Mapping[str, str]) -> Tagset:
    """A built-in tagset, or a user's file with a tag, its UPOS class and perhaps a role on each line.

    A dict such as {"Sp+D": "ADP fused"} says the same as a file.
    """
    if isinstance(name, Mapping):
        return _mapped_tagset([f"{tag} {meaning}" for tag, meaning in name.items()], Path("your own"))
    if known := known_tagsets().get(str(name).lower()):
        return known
    if not (path := Path(name)).exists():
        raise unknown_name("tagset or mapping file", str(name), known_tagsets())
    return _mapped_tagset(decode(read_bytes(path), path).splitlines(), path)


def recorded_tagset(name: PathLike | Mapping[str, str]) -> str | dict[str, str]:
    """A tagset as settings hold it: a built-in one by its name, and another whole, to need no file."""
    if str(name).lower() in known_tagsets():
        return str(name)
    return {rule.tag: f"{rule.upos} {rule.role}".strip() for rule in named_tagset(name).rules}


def _mapped_tagset(lines: list[str], path: Path) -> Tagset:
    rules: dict[str, Rule] = {}
    roles = {rule.role for known in known_tagsets().values() for rule in known.rules}
    for number, line in enumerate(lines, 1):
        match = _MAPPING_LINE.fullmatch(normalize("NFC", line[:1000]))
        if match and match[2].upper() in UPOS:
            role = (match[3] or "").lower()
            rule = Rule(match[1].upper(), match[2].upper(), role if role in roles else "")
            if rules.setdefault(rule.tag, rule) != rule:
                raise CollexError(
                    "{path}, line {number}: the tag {match} is mapped twice. Keep one line.",
                    path=path,
                    number=number,
                    match=match[1],
                )
        elif rules and line.strip(" \t,;\xa0") and not line.startswith("#"):  # before the first rule: a title
            raise CollexError(
                "{path}, line {number}: expected a tag and one of {upos}.",
                path=path,
                number=number,
                upos=", ".join(UPOS),
            )
    if not rules:
        raise CollexError(
            "{path} maps no tag. Give a tag and its UPOS class on each line, such as: NN1 NOUN", path=path
        )
    return Tagset(path.name, UNKNOWN, tuple(rules.values()))
