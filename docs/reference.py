"""Writes the reference pages from the declarations in the code. Usage: python docs/reference.py"""

import inspect
import re
from pathlib import Path

import collex
from collex.cli import COMMANDS, command_group
from collex.patterns import PATTERNS

NOTE = "<!-- Written by docs/reference.py. Change the code, and run that. -->"
# These read alike in many commands, so they stand once.
SHARED_GROUPS = ("Candidates", "Reading the corpus", "Resources")
OWN_LINE = ("pattern", "block_size")  # the second has no flag, so the page of commands lacks it


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _table(header: str, rows: list[tuple[str, str]]) -> list[str]:
    lines = [f"| `{_cell(name)}` | {_cell(text)} |" for name, text in rows]
    return [f"| {header} | Meaning |", "|---|---|", *lines, ""] if rows else []


def _option_row(option) -> tuple[str, str]:
    name = " ".join(filter(None, [", ".join(option.opts + option.secondary_opts), option.metavar]))
    has_default = option.default is not None and not option.is_flag
    return name, (option.help or "") + (f" Default: {option.default}." if has_default else "")


def _anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def commands_page() -> str:
    """Every command with its arguments and options."""
    lines = [
        "# Commands",
        "",
        NOTE,
        "",
        "A mistake in the input or the options ends with a message and exit code 2.",
        "",
    ]
    shared: dict[str, dict[str, tuple[str, str]]] = {title: {} for title in SHARED_GROUPS}
    for name in COMMANDS:
        command = command_group().commands[name]
        shown = [each for each in command.params if not each.hidden]
        arguments = [each for each in shown if each.param_type_name == "argument"]
        rows = [(each.metavar or each.name.upper(), each.help or "") for each in arguments]
        lines += [f"## collex {name}", "", command.help, ""]
        for option in (each for each in shown if each not in arguments):
            if option.rich_help_panel in shared:
                shared[option.rich_help_panel][option.name] = _option_row(option)
            else:
                rows.append(_option_row(option))
        lines += _table("Argument or option", rows)
        if groups := [title for title in shared if title in {each.rich_help_panel for each in shown}]:
            lines += [
                "Also: " + ", ".join(f"[{title.lower()}](#{_anchor(title)})" for title in groups) + ".",
                "",
            ]
    for title, rows in shared.items():
        lines += [f"## {title}", "", *_table("Option", list(rows.values()))]
    lines += [
        "## Patterns",
        "",
        *_table("Pattern", [(name, each.summary) for name, each in PATTERNS.items()]),
    ]
    return "\n".join(lines)


def _parts(documented) -> tuple[str, dict[str, str]]:
    """A docstring's text, and what it says of each parameter."""
    text, _, arguments = (inspect.getdoc(documented) or "").partition("\nArgs:\n")
    return text.strip(), dict(re.findall(r"(?m)^    (\*{0,2}\w+): (.*(?:\n        .*)*)", arguments))


def _entry(title: str, documented, heading: str = "##") -> list[str]:
    from collex.options.verbs import options_of

    text, arguments = _parts(documented)
    if not callable(documented) or documented in (collex.CollexError, collex.Table):
        return [f"{heading} {title}", "", text, ""]
    options = (
        {each.name: each for each in options_of(documented)} if hasattr(documented, "__wrapped__") else {}
    )
    shared = [name for name, each in options.items() if each.group in SHARED_GROUPS and name not in OWN_LINE]
    parameters = inspect.signature(documented).parameters.values()
    rows = [
        (
            each.name if each.default is each.empty else f"{each.name}={_default(each.default)}",
            arguments[each.name],
        )
        for each in parameters
        if each.name in arguments and each.name not in shared
    ]
    also = ["Also: " + ", ".join(f"`{name}`" for name in shared) + ".", ""] if shared else []
    return [f"{heading} {title}", "", text, "", *_table("Parameter", rows), *also]


def _default(value: object) -> str:
    return value.__name__ if callable(value) else repr(value)


def python_page() -> str:
    """Every public name of the library."""
    lines = ["# The Python library", "", NOTE, ""]
    lines += [
        "Each command has a twin here. An option is a keyword argument: `--min-freq 3` is `min_freq=3`, and "
        "one that"
    ]
    lines += [
        "is repeated takes a list. [Commands](commands.md#candidates) explains those that several verbs "
        "share."
    ]
    lines += ['Notes and warnings go to the logger `"collex"`.', ""]
    for name in sorted(set(collex.__all__) - {"__version__"}, key=lambda name: (name[0].isupper(), name)):
        public = getattr(collex, name)
        lines += _entry(f"collex.{name}", public)
        # A private base class has no entry of its own.
        bases = [each for each in getattr(public, "__bases__", ()) if each.__name__[0] == "_"]
        owners = [public, *bases] if inspect.isclass(public) else []
        for member, value in (item for each in owners for item in vars(each).items()):
            is_own = inspect.isfunction(value) and not hasattr(value, "__wrapped__")
            if member[0] != "_" and (is_own or isinstance(value, property)):
                called = f"({', '.join(list(inspect.signature(value).parameters)[1:])})" if is_own else ""
                lines += _entry(f"{name}.{member}{called}", value, "###")
    return "\n".join(lines)


PAGES = {"commands.md": commands_page, "python.md": python_page}

if __name__ == "__main__":
    for file_name, page in PAGES.items():
        Path(__file__).with_name(file_name).write_text(page(), "utf-8")
