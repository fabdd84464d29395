"""The files of an index: its manifest, its shards of tokens, and what finds a word without a scan."""
