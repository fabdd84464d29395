"""Concepts and their terms: the formats that they come in, and the checks of texts against them."""
