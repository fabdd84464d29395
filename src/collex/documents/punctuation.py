"""The marks that end sentences and open the items of a list."""

from __future__ import annotations

import regex

BULLETS = "•◦▪▫■□●○‣⁃►▶➢➤✓✔"
STOPS = ".!?…।॥。！？؟۔։።"
COUNTER = r"(?:\d{1,3}[a-z]?|[a-zA-Z]|aa|bb|cc|dd|[ivx]{2,5})"
LIST_MARKER = regex.compile(
    rf"\({COUNTER}\)|{COUNTER}\)|(?:\d{{1,3}}[a-z]?|[a-z]|[IVX]{{2,5}})\.|(?:\d+\.){{2,6}}"
)
