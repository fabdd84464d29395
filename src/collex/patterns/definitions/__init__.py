"""Where a text defines its terms. The table, the export and the page all get their definitions here."""

from collex.patterns.definitions.finding import definitions_in, descriptions_in

__all__ = ["definitions_in", "descriptions_in"]
