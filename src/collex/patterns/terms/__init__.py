"""How the pattern `terms` reads a text.

    tokens → whole words → word classes → keys → variants → phrases → candidates

Most steps follow the `Usage` of the corpus, which `learning` gathers by running those same steps on it.
"""
