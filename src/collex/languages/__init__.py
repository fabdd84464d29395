"""A folder for each language, mostly of data. No code outside this package names a language."""

from collex.languages.definition import Language, all_languages, language, register_language

__all__ = ["Language", "all_languages", "language", "register_language"]
