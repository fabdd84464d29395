"""collex's own tagger and dependency parser: a small network that runs in ONNX Runtime.

    words → features → vectors → two bidirectional LSTM layers → tags, heads and labels → trees

docs/parser.md describes it, and `train/` makes its models.
"""
