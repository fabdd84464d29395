"""Sizes past which input is refused. docs/limits.md lists them."""

MAX_LINE_BYTES = 64 * 2**20
MAX_TOKEN_CHARACTERS = 10_000
MAX_SENTENCE_TOKENS = 100_000
MAX_CANDIDATE_WORDS = 10
# For files that are read whole: a document, table, list or workbook. Corpus files stream.
MAX_UNPACKED_BYTES = 2 * 2**30
# One judgement with its note, or any other request of the review page.
MAX_REVIEW_REQUEST_BYTES = 2**20
