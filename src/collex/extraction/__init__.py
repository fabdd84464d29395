"""From a corpus to a ranked table: counting, scoring and filtering, joined."""
