"""What lets an index answer without a scan: from a word to its places, and any sentences at once.

    lookup = corpus.lookup(runner)  # None unless the corpus is one whole index: scan it then
    types = lookup.vocabulary.of_words(["hope"])  # with this form or lemma, in lower case
    types = lookup.vocabulary.where(has_class("NOUN"), among=types)
    sentences = np.unique(lookup.sentences_at(lookup.positions(types)))
    batch = lookup.batch(sentences[:100], with_parse=True)

For many sentences, `corpus.with_blocks(lookup.blocks(sentences, runner))` is a corpus that can be scanned.

Everything has a number that stays the same until the index's files change:

- A *position* counts the tokens of the whole index from 0, and a *sentence* its sentences. A scan
  knows the same numbers, as `Place.sentence_numbers`, also under `--where`.
- A *document* counts from 1, as `Place.first_document` does. `Lookup.documents` has their ids and metadata.
- A *type* is a distinct row of `Batch.types`. The commonest is 0.

Under `--where`, `positions` gives only what lies in the subcorpus.

The files are mapped into memory, so a call costs what it reads, whatever the size of the corpus. All that is
read is checked first, and damage raises `CollexError`. docs/corpora.md describes the files.
"""

from collex.corpus.index.lookup.reading import Lookup

__all__ = ["Lookup"]
