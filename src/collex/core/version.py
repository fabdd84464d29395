"""The version of collex."""

__version__ = "0.2.0"
