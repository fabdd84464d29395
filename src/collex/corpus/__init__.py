"""Files to batches of tokens."""

from collex.corpus.corpus import Corpus
from collex.corpus.finding import is_corpus
from collex.corpus.opening import CorpusLike
from collex.corpus.options import Reading

__all__ = ["Corpus", "CorpusLike", "Reading", "is_corpus"]
