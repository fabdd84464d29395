"""Figures to charts and a page."""
