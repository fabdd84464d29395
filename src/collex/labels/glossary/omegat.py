"""Terms as a glossary for OmegaT."""

from __future__ import annotations

import polars as pl

from collex.files.outputs import Destination
from collex.tables import records
from collex.termbases.concepts import Languages
from collex.termbases.formats.glossaries import glossary_concept
from collex.termbases.formats.omegat import omegat_lines
from collex.termbases.statuses import StatusReader


def write_omegat(terms: pl.DataFrame, destination: Destination, languages: Languages) -> None:
    """Write the lines in UTF-8. The format has no place for languages, so they stand in a file beside it."""
    statuses = StatusReader(str(destination.path))
    concepts = (glossary_concept(row, languages, statuses) for row in terms.iter_rows(named=True))
    content = "".join(line for concept in concepts for line in omegat_lines(concept)).encode()
    with destination.draft() as draft:
        draft.write_bytes(content)
    records.write_sidecar(destination.path, records.record_of(terms) | {"crc32": records.checksum(content)})
