"""A folder for each language, mostly of data. No code outside this package names a language."""

from collex.languages.definition import UNKNOWN, Language
from collex.languages.registry import all_languages, file_words, language_named, register_language

__all__ = ["UNKNOWN", "Language", "all_languages", "file_words", "language_named", "register_language"]
