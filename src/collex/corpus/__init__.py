"""Files to batches of tokens."""

from collex.corpus.corpus import Corpus, CorpusLike
from collex.corpus.options import Reading
from collex.corpus.sources import is_corpus

__all__ = ["Corpus", "CorpusLike", "Reading", "is_corpus"]
