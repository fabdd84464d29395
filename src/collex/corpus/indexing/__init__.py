"""Making an index of a corpus: first its shards, and from those its lookup files."""
