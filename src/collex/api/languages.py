"""What each language has, and adding or removing its pipeline."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import polars as pl

from collex.core.errors import CollexError, add_python_note
from collex.core.messages import either, note, progress
from collex.languages import Language, all_languages, language_named
from collex.languages.frequencies import word_list_of
from collex.languages.releases import is_non_commercial, release_of
from collex.tagging.additions import Addition, addition_for
from collex.tagging.fetching import MEGABYTE, fetch_pipeline, remove_pipeline
from collex.tagging.installed import folder_of, installed_pipeline, pipeline_description, pipeline_name
from collex.tagging.packages import install_packages, missing_packages, package_name

_COLUMNS = {
    "code": pl.String,
    "name": pl.String,
    "tagger": pl.String,
    "pipeline": pl.String,
    "version": pl.String,
    "megabytes": pl.Int64,
    "licence": pl.String,
    "non_commercial": pl.Boolean,
    "term_grammar": pl.Boolean,
    "word_order": pl.Boolean,
    "word_frequencies": pl.Boolean,
}


def list_languages() -> pl.DataFrame:
    """A row for each language, with what collex has for it. This uses no network.

    `tagger` is "built in", "installed", "can be added" or "none". For a pipeline there are its `version`, its
    `licence`, whether that is `non_commercial`, and the `megabytes` of one that can be added. `term_grammar`,
    `word_order` (for relations) and `word_frequencies` (of general language) are true or false.
    """
    rows = [
        {
            "code": language.code,
            "name": language.name,
            **_tagger_columns(language),
            "term_grammar": language.noun_phrases is not None,
            "word_order": language.clauses is not None,
            "word_frequencies": word_list_of(language) is not None,
        }
        for language in all_languages()
    ]
    return pl.DataFrame(rows, schema=_COLUMNS)


def _tagger_columns(language: Language) -> dict[str, object]:
    if language.has_parser:
        return {"tagger": "built in"}
    if source := installed_pipeline(language):
        described = pipeline_description(source)
        licence = described.get("license")
        return {
            "tagger": "installed",
            "pipeline": pipeline_name(source),
            "version": described.get("version"),
            "licence": licence,
            "non_commercial": is_non_commercial(licence) if licence else None,
        }
    if release := release_of(language):
        return {
            "tagger": "can be added",
            "pipeline": release.name,
            "version": release.version,
            "megabytes": release.megabytes,
            "licence": release.licence,
            "non_commercial": release.non_commercial,
        }
    return {"tagger": "none"}


def add_language(*languages: str, yes: bool = False, ask: Callable[[], bool] | None = None) -> None:
    """Fetch the spaCy pipeline of each language from its makers, and install the packages that it needs.

    The source, size and licence go to the logger first. What is already there is not fetched again.

    Args:
        languages: Codes or names, such as "fr" or "Polish".
        yes: Agree to a non-commercial licence, and to installing packages into this Python environment.
            Without it or `ask`, either is an error, and nothing is fetched.
        ask: Called once all is shown, unless `yes` is given. Nothing is fetched if it returns False.
    """
    additions = _additions_needed(_languages_named(languages))
    for addition in additions:
        lines = "".join(f"\n  {label + ':':12}{text}" for label, text in addition.facts().items())
        note("{language}{lines}", language=addition.language.name, lines=lines)
    if additions and not yes:
        if ask is None:
            _check_no_consent_is_needed(additions)
        elif not ask():
            raise CollexError("Nothing was fetched, as you did not agree.")
    for addition in additions:
        _add(addition)


def _languages_named(names: tuple[str, ...]) -> list[Language]:
    if not names:
        raise CollexError("Name at least one language, by its code or its name.")
    return list(dict.fromkeys(map(_language, names)))


def _language(name: str) -> Language:
    with suppress(CollexError):  # its message is about --lang
        if language := language_named(name):
            return language
    raise CollexError(
        "{name!r} is no language's code or name. See them all with: collex languages", name=name
    )


def _additions_needed(languages: list[Language]) -> list[Addition]:
    """What there is to add. It says why a language needs nothing, and stops if one cannot be added."""
    if without := [each.name for each in languages if not (each.has_parser or release_of(each))]:
        raise CollexError(
            "collex knows no pipeline for {without}, so nothing was fetched. The patterns ngrams and window "
            "need none.",
            either(
                terminal="For the others, give tagged files, or a pipeline of your own with {--model}.",
                page="For the others, give tagged files.",
            ),
            without=", ".join(without),
        )
    additions = []
    for language in languages:
        if addition := addition_for(language):
            additions.append(addition)
        elif language.has_parser:
            note("{language} needs no download: its tagger is built in.", language=language.name)
        else:
            note(
                "{language} already has its pipeline, {pipeline}.",
                language=language.name,
                pipeline=language.pipeline,
            )
    return additions


def _check_no_consent_is_needed(additions: list[Addition]) -> None:
    reasons = [
        f"{each.release.name} is for non-commercial use only ({each.release.licence})"
        for each in additions
        if each.release.non_commercial
    ]
    if packages := dict.fromkeys(package_name(name) for each in additions for name in each.packages):
        reasons.append(f"{', '.join(packages)} must be installed into this Python environment")
    if reasons:
        error = CollexError(
            "Nothing was fetched: {reasons}.", "To agree, add {--yes}.", reasons=", and ".join(reasons)
        )
        add_python_note(error, {"--yes": "yes"})
        raise error


def _add(addition: Addition) -> None:
    release, language = addition.release, addition.language
    if addition.needs_download:
        with progress(f"Fetching {release.name}", release.megabytes * MEGABYTE) as advance:
            fetch_pipeline(release, advance)
    if packages := missing_packages(addition.packages):  # an earlier language may have brought spaCy
        note(
            "Installing {packages}. This may take some minutes.",
            packages=", ".join(map(package_name, packages)),
        )
        install_packages(packages)
    note(
        "{language} is ready: {--lang:{other_language}} now tags with {release}.",
        language=language.name,
        other_language=language,
        release=release.name,
    )


def remove_language(*languages: str) -> None:
    """Remove the pipelines that `add_language` fetched for these languages. Python packages stay."""
    for language in _languages_named(languages):
        release = release_of(language)
        if release and folder_of(release).exists():
            remove_pipeline(release)
            note("Removed {release}.", release=release.name)
        else:
            note("collex has fetched nothing for {language}.", language=language.name)
        if package := installed_pipeline(language):
            note("{package} is a Python package, and stays. pip or uv can uninstall it.", package=package)
