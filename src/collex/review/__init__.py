"""Judging candidates: the label store, the learner, the server and its page."""
