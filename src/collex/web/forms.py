"""The page's forms and messages, as they follow from the declared options."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

import collex
from collex.core.errors import CollexError
from collex.corpus import Reading
from collex.languages import all_languages
from collex.languages.tagsets import known_tagsets
from collex.measures import MEASURES
from collex.options import Option
from collex.options.verbs import options_of
from collex.patterns import PATTERNS, PatternChoice
from collex.patterns.choice import patterns_with
from collex.profiles.options import CLASS_NAMES, profile_measures
from collex.web.projects.project import LISTS, Json, Project
from collex.web.projects.uploads import file_named

VERBS = ("index", "extract", "profile", "similar", "kwic", "evaluate", "export")
_KINDS: dict[Any, tuple[str, type]] = {
    bool: ("switch", bool),
    int: ("number", int),
    list[int]: ("numbers", list),
    list[str]: ("texts", list),
    Path: ("file", str),
    list[Path]: ("file", str),
}


def _is_offered(verb: str, option: Option) -> bool:
    """Texts are read once, for the index, and each other verb only chooses among them."""
    if option.group == Reading.title:
        return (verb == "index") != (option.name == "where") and verb != "export"
    return verb != "kwic" or option.group != PatternChoice.title or option.name in ("pattern", "node")


def offered(verb: str) -> dict[str, Option]:
    """The options of a verb that the page may set, by name."""
    return {
        each.name: each
        for each in options_of(getattr(collex, verb))
        if each.label and _is_offered(verb, each)
    }


def _suggestions(name: str, verb: str = "") -> dict[str, str]:
    """Usual values of an option that takes others too, each with a few words."""
    if name in ("lang", "target_lang"):
        return {str(each): each.name for each in sorted(all_languages(), key=lambda each: each.name)}
    if name in ("measure", "measures"):
        usable = profile_measures() if verb == "profile" else MEASURES
        return {
            each.name: each.meaning for each in MEASURES.values() if each.name in usable and not each.part
        }
    known = {
        "pattern": {each.name: each.summary for each in PATTERNS.values()},
        "classes": {"noun,adj,verb": "nouns, adjectives and verbs"},
        "pos": {tag: CLASS_NAMES[tag] for tag in ("NOUN", "VERB", "ADJ", "ADV")},
        "tagset": dict.fromkeys(known_tagsets(), ""),
    }
    return known.get(name, {})


def _help(option: Option) -> str:
    """Without what the control itself shows."""
    text = worded(option.help).replace("`", "").replace("Repeat for more", "Put ; between several")
    listed = ", ".join(_suggestions(option.name))
    return text.replace(listed, "One of the list") if "," in listed and option.name != "classes" else text


def form_of(verb: str) -> list[Json]:
    """A field for each option that the page may set."""
    return [
        {
            "name": name,
            "label": option.label,
            "help": _help(option),
            "kind": _KINDS.get(option.typed_as, ("text", str))[0],
            "default": option.default,
            "least": option.at_least,
            "choices": list(option.choices),
            "suggestions": _suggestions(name, verb),
            "patterns": patterns_with(name),
            "example": option.metavar if re.search(r"\d", option.metavar or "") else None,
        }
        for name, option in offered(verb).items()
    ]


def accepted(verb: str, values: Json, project: Project) -> Json:
    """A form's values as keyword arguments. An option that names a file may name only an uploaded list."""
    options, arguments = offered(verb), {}
    for name, value in dict(values).items():
        if name not in options:
            raise ValueError(f"the page cannot set {name}")
        kind, sent_as = _KINDS.get(options[name].typed_as, ("text", str))
        parts = value if isinstance(value, list) else [value]
        if not isinstance(value, sent_as) or not all(isinstance(each, str | int) for each in parts):
            raise CollexError(f"{options[name].flag} cannot be {value!r}.")
        is_upload = kind == "file" and value not in _suggestions(name)
        arguments[name] = file_named(project, LISTS, value) if is_upload else value
    return arguments


# Advice that names a command, as the page gives it.
_ON_THE_PAGE = {
    r"Run `collex index` again": "Press “Update” under “Documents”",
    r"(See its lines with|try) `collex kwic`": r"\1 “Lines”",
    r"^Reading index: index;": "The corpus is read from its index;",
    r"(?:(?<=\bin )|(?<=\bof ))index\b": "the corpus",
    r"^index(?= has| does| where)": "The corpus",
    r"^documents is empty: .*": "No file has text that collex can read. “Left out” says why.",
    r"Choose one, as in --target-lang \S+\.": "Choose one.",
    r"; --pos \w+": "",
    r" --all shows them": " “Rare rows too” shows them",
    r"(Fetch|Install) [^\n]*collex languages add \S+": "“Documents” offers its pipeline.",
    r"[Ii]ndex (its text|the corpus|the memory) again with": "choose under “Documents” with",
    r"[Rr]un the command again": "Try again",
}
_FLAG = re.compile(r"(?<![^\s(])--[a-z][a-z-]*")
_SENTENCE_END = re.compile(r"(?<=[.?!])(?= +[A-Z`-]|\n)")


@cache
def _labels() -> dict[str, str]:
    return {each.flag: each.label for verb in VERBS[::-1] for each in offered(verb).values() if each.label}


def _is_for_the_terminal(text: str) -> bool:
    return "`collex " in text or any(flag not in _labels() for flag in _FLAG.findall(text))


def worded(message: str, verb: str | None = None) -> str:
    """A message with controls in place of flags. Advice that only a terminal can follow is left out.

    Args:
        message: As the library gives it.
        verb: Whose controls are meant, where several verbs have the same flag.
    """
    for old, new in _ON_THE_PAGE.items():
        message = re.sub(old, new, message)
    message = re.sub(
        r"[,;] (?:or |and )?[^,.;]*(?=[,.;])",
        lambda own: "" if _is_for_the_terminal(own[0]) else own[0],
        message,
    )
    first, *rest = _SENTENCE_END.split(message)
    labels = _labels() | {each.flag: each.label for each in (offered(verb).values() if verb in VERBS else ())}
    kept = "".join([first, *(each for each in rest if not _is_for_the_terminal(each))])
    return _FLAG.sub(lambda flag: f"“{labels.get(flag[0]) or flag[0][2:].replace('-', ' ')}”", kept)
