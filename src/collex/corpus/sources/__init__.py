"""The kinds of thing that a corpus is made of. `base.Source` says what each of them provides."""
