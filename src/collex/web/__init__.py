"""The browser application: its server, and in `page/` what the browser runs.

`projects` has what is kept on disk and says what is out of date, `work` runs the library's verbs in other
processes, and `judging` holds one annotator's review of a table. `calls` is all that the page can ask for.
"""
