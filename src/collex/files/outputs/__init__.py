"""The one guard on writing: collex replaces only what it wrote and nobody has edited."""

from collex.files.outputs.destination import Destination, OutputOptions, destination_for, paths_among
from collex.files.outputs.figures import FigureFolder

__all__ = ["Destination", "FigureFolder", "OutputOptions", "destination_for", "paths_among"]
