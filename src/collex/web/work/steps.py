"""The steps of a project's jobs: the call that each makes, and what the project keeps of it."""

from __future__ import annotations

from collex.core.errors import CollexError
from collex.corpus.index.manifest import is_index, read_manifest
from collex.web.forms import accepted
from collex.web.projects.facts import automatic_options, index_facts, offers
from collex.web.projects.project import DOCUMENTS, FINDINGS, INDEX, LISTS, REPORT, SAMPLE, Json, Project
from collex.web.projects.uploads import file_named
from collex.web.work.call import Call
from collex.web.work.performing import SHOWN_REPORT
from collex.web.work.worker import Task

TITLES = {
    "language": "Fetching the pipeline",
    "index": "Reading the documents",
    "extract": "Finding the terms",
    "check": "Checking against the termbase",
    "evaluate": "Comparing the rankings",
}
_OTHER_LANGUAGES = (
    "The languages have changed. Your decisions for the earlier ones are kept, and come back with them."
)


def steps_from(first: str, project: Project) -> list[str]:
    """A step with all those whose results it outdates."""
    chain = ["language", "index", "extract", *["check"] * bool(project.record.termbase)]
    return chain[chain.index(first) :] if first in chain else [first]


def call_for(step: str, project: Project) -> Call:
    """By the project's present settings. Raises `CollexError` where the user has to decide first."""
    record = project.record
    chosen = accepted(step, record.options[step], project) if step in record.options else {}
    if step == "language":
        return Call("add_language", ((record.job or {})["language"],), {"yes": True})
    if step == "index":
        # A choice on the page is meant, even if it leaves the text without tags.
        is_tagged = (facts := index_facts(project)) and facts["tagged"]
        overwrite = {"overwrite": True} if is_tagged and chosen.keys() & {"lang", "format"} else {}
        return Call("index", (DOCUMENTS,), _staying_a_memory(project, chosen) | chosen | overwrite, INDEX)
    termbase = record.termbase and file_named(project, LISTS, record.termbase)
    if step == "check":
        return Call("check", (project.corpus,), {"termbase": termbase, **project.reading}, FINDINGS)
    if step == "evaluate":
        labels = {} if "gold" in chosen else {"labels": [SAMPLE]}
        # A project's own index lies beside its table, where it is found unasked.
        is_elsewhere = "gold" in chosen and not project.is_lasting and len(project.corpus) == 1
        corpus = {"corpus": project.corpus[0]} if is_elsewhere else {}
        return Call("evaluate", (project.table,), labels | chosen | corpus | project.language, REPORT)
    known = {"known": termbase, "mark_known": True} if termbase else {}
    return Call("extract", (project.corpus,), _automatic(project, chosen) | known | chosen, project.table)


def _staying_a_memory(project: Project, chosen: Json) -> Json:
    """Documents that are added to a memory are left out. Otherwise they could take its place."""
    if not is_index(project.folder / INDEX):
        return {}
    manifest = read_manifest(project.folder / INDEX)  # which an interrupted run has left incomplete
    target, is_reversed = (
        manifest.settings.get("target_lang"),
        chosen.get("lang", manifest.lang) != manifest.lang,
    )
    is_still_there = any((project.folder / file.title).exists() for file in manifest.files)
    return {"target_lang": target} if target and is_still_there and not is_reversed else {}


def _automatic(project: Project, chosen: Json) -> Json:
    facts = index_facts(project)
    if facts and not facts["tagged"] and "pattern" not in chosen and not project.record.without_pipeline:
        if any(each["code"] == facts["lang"] for each in offers(project)):
            raise CollexError(
                "To find whole terms in {language}, collex needs that language's pipeline.",
                language=facts["language"],
            )
        if not facts["lang"]:
            raise CollexError("collex cannot tell the language of these documents.", "Choose it as {--lang}.")
    automatic = automatic_options(facts)
    return {name: value for name, value in automatic.items() if name != "length" or "pattern" not in chosen}


def _skipped_before(project: Project, task: Task) -> list[str]:
    """A file that is unchanged is not read again, so what was left out of it is not said again."""
    before = project.record.results.get("index", {})
    if before.get("command") != task.call.command(project):
        return []
    titles = {file.title for file in read_manifest(project.folder / INDEX).files}

    def names_a_file(note: str) -> bool:
        return any(note[:at] in titles for at in range(len(note)) if note[at : at + 2] in (" (", ", "))

    return list(filter(names_a_file, before.get("skipped", ())))


def keep_result(step: str, task: Task) -> None:
    """Record how a step's result was made, and drop what it has outdated."""
    project = task.project
    result = {"command": task.call.command(project), "notes": task.notes, **(task.result or {})}
    result["options"] = dict(project.record.options)
    if step == "index":
        result["skipped"] = sorted({*task.skipped, *_skipped_before(project, task)})
    elif task.call.output:  # so that a file which was made again by hand is not explained wrongly
        result["size"] = (project.folder / task.call.output).stat().st_size
    if step == "extract":
        if (facts := index_facts(project)) and project.choose_store(facts["lang"], facts["target_tag"]):
            result["notes"] = [*task.notes, {"text": _OTHER_LANGUAGES, "is_warning": True}]
        project.record.results.pop("evaluate", None)
        project.remove(SHOWN_REPORT)
    project.record.results[step] = result
