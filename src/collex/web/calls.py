"""What the page can ask of one project, beside the review of its terms."""

from __future__ import annotations

import hashlib
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from collex.core.errors import CollexError
from collex.core.paths import readable
from collex.corpus.index.manifest import NAME as MANIFEST
from collex.labels.sources import annotator_name
from collex.termbases.reading import read_termbase
from collex.web.forms import accepted
from collex.web.opened import OpenProject
from collex.web.projects import entries
from collex.web.projects.facts import automatic_options, index_facts, offers
from collex.web.projects.project import DOCUMENTS, FINDINGS, INDEX, LISTS, REPORT, SAMPLE, SHOWN, TABLE, Json
from collex.web.projects.uploads import file_named, files_in, remove_file
from collex.web.wording import PageWording
from collex.web.work.call import Call
from collex.web.work.performing import SHOWN_FINDINGS, SHOWN_REPORT
from collex.web.work.questions import Questions

_DOCUMENTS_SHOWN = 200
_SECONDS_OF_PATIENCE = 0.2  # after which a question's answer is its progress
_DOWNLOADS = {
    "profile": ("html", "xlsx"),
    "similar": ("html", "xlsx"),
    "kwic": ("xlsx",),
    "export": ("xlsx", "csv", "tbx", "txt"),
}
_OUTPUTS = {"check": FINDINGS, "evaluate": REPORT}
_SHOWN = {"check": SHOWN_FINDINGS, "evaluate": SHOWN_REPORT}


class Calls:
    """Each method without an underscore is one call, with JSON values in and out. A download gives bytes."""

    def __init__(self, opened: OpenProject, questions: Questions) -> None:
        self._opened, self._project, self._job = opened, opened.project, opened.job
        self._questions = questions

    def state(self) -> Json:
        """All that the page shows of the project as a whole."""
        project, record = self._project, self._project.record
        job = self._job.status()  # first, so that no result is older than it
        facts = index_facts(project)
        results = {step: each for step, each in dict(record.results).items() if self._is_there(step, each)}
        return {
            "id": record.id,
            "name": readable(project.name),
            "place": readable(project.place),
            "is_lasting": project.is_lasting,
            "owns_corpus": record.owns_corpus,
            "annotator": self._opened.annotator,
            "index": facts,
            "has_corpus": self._has_corpus(),
            "table": self._opened.table_stamp,
            "job": job,
            "offers": offers(project),
            "options": record.options,
            "automatic": automatic_options(facts),
            "lists": list(files_in(project, LISTS)),
            "termbase": record.termbase,
            "results": results,
        }

    def _is_there(self, step: str, result: Json) -> bool:
        """Whether a step's files are still those that its recorded result describes."""
        project = self._project
        if step in _SHOWN and not project.stamp_of(_SHOWN[step]):
            return False
        output = project.table if step == "extract" else _OUTPUTS.get(step)
        return output is None or (project.stamp_of(output) or "").startswith(f"{result.get('size')}-")

    def _has_corpus(self) -> bool:
        return bool(index_facts(self._project) if self._project.is_lasting else self._project.corpus)

    # Documents and settings

    def documents(self, search: str = "") -> Json:
        """The first of the documents whose names hold a text, each with its size."""
        files = files_in(self._project, DOCUMENTS) if self._project.record.owns_corpus else {}
        found = [name for name in files if search.casefold() in name.casefold()]
        sizes = {
            name: (self._project.folder / files[name]).stat().st_size for name in found[:_DOCUMENTS_SHOWN]
        }
        return {"total": len(files), "found": len(found), "files": list(sizes.items())}

    def remove_document(self, name: str) -> Json:
        """Delete a document, and the cached text, which does not say whose it is. The decisions stay."""
        project = self._project
        self._project.require_own_corpus()
        path = file_named(project, DOCUMENTS, name)
        self._job.plan("index")
        try:
            remove_file(project, path)
        except OSError:
            self._job.resume()
            raise
        project.forget_tagged_text()
        if files_in(project, DOCUMENTS):
            self._job.start("index")
        else:
            self._job.dismiss()
            self._opened.close_table()
            self._questions.close(project)
            with project.changing() as record:
                record.results = {}
                project.remove(INDEX, TABLE, SHOWN)
        return self.state()

    def start(self, step: str, options: Json | None = None) -> Json:
        """Read the documents or find the terms anew, with these options or else with the present ones."""
        if step not in ("index", "extract") or not self._project.is_lasting:
            raise ValueError("that is no step")
        if step == "index":
            self._project.require_own_corpus()
        if options is not None:
            accepted(step, options, self._project)
            with self._project.changing() as record:
                record.options[step] = options
        self._job.start(step)
        return self.state()

    def job(self, action: str) -> Json:
        """Cancel the job, resume it, or dismiss it."""
        has_failed = (self._project.record.job or {}).get("state") == "failed"
        {"cancel": self._job.cancel, "resume": self._job.resume, "dismiss": self._job.dismiss}[action]()
        if action == "dismiss" and has_failed:
            self._restore_options()
        return self.state()

    def _restore_options(self) -> None:
        """Go back to the settings that made the terms, and read the documents so again if need be."""
        results = self._project.record.results
        if "extract" not in results:
            return
        earlier = {step: results["extract"]["options"].get(step, {}) for step in ("index", "extract")}
        with self._project.changing() as record:
            record.options |= earlier
        if "index" in results and results["index"]["options"].get("index", {}) != earlier["index"]:
            self._job.start("index")

    def _is_due(self, step: str) -> bool:
        return step in (self._project.record.job or {}).get("steps", ())

    def pipeline(self, code: str | None) -> Json:
        """Fetch a pipeline that was offered, or with None go on without."""
        if code is None:
            with self._project.changing() as record:
                record.without_pipeline = True
            self._job.start("extract")
        elif code in (each["code"] for each in offers(self._project)):
            self._job.start("language", language=code)
        return self.state()

    def annotator(self, name: str) -> Json:
        """Judge under this name from now on."""
        checked = annotator_name(name)
        with self._project.changing() as record:
            record.annotator = checked
        return self.state()

    # The termbase, and trust

    def termbase(self, name: str | None) -> Json:
        """Mark the terms of this list, and check the documents against it. None does without."""
        if name is not None:
            self._check_termbase(name)
        self._job.stop()
        with self._project.changing() as record:
            record.termbase = name
            record.results.pop("check", None)
            self._project.remove(SHOWN_FINDINGS)
        if (self._has_corpus() or self._is_due("extract")) and (name or self._project.is_lasting):
            self._job.start("extract" if self._project.is_lasting else "check")
        else:
            self._job.resume()
        return self.state()

    def _check_termbase(self, name: str) -> None:
        """A wrong file must not take the place of a good one."""
        project = self._project
        path, facts = project.folder / file_named(project, LISTS, name), index_facts(project) or {}
        try:
            if not read_termbase(path, lang=facts.get("lang"), target_lang=facts.get("target_lang")).concepts:
                raise CollexError("{name} has no terms.", name=name)
        except CollexError as error:
            in_use = [
                project.record.termbase,
                *(each for own in project.record.options.values() for each in own.values()),
            ]
            if name not in in_use:
                project.remove(path)
            cause = PageWording(folder=path.parent).word(error.message)
            raise CollexError("That is no termbase. {cause}", cause=cause) from None

    def findings(self) -> Json:
        """The first findings of the last check, and how many there are of each kind."""
        with suppress(FileNotFoundError):
            return dict(json.loads((self._project.folder / SHOWN_FINDINGS).read_bytes()))
        return {"counts": {}, "rows": []}

    def evaluate(self, options: Json, sample: str | None = None) -> Json:
        """Make the report against the gold list that `options` name, or against the sample with this id."""
        accepted("evaluate", options, self._project)
        if (sample is None) == ("gold" not in options):
            raise CollexError("Choose a gold list, or a sample that you have judged.")
        if self._is_due("extract") or (self._project.record.job or {}).get("state") == "running":
            raise CollexError("First let the work above finish, or dismiss it.")
        if sample is not None:
            with self._opened.workbench() as bench:
                bench.write_sample(sample, self._project.folder / SAMPLE)
        self._job.dismiss()
        with self._project.changing() as record:
            record.options["evaluate"] = options
        self._job.start("evaluate")
        return self.state()

    def output(self, step: str) -> bytes:
        """The file that the check or the evaluation wrote."""
        return (self._project.folder / _OUTPUTS[step]).read_bytes()

    # Questions

    def _call(self, verb: str, query: str, options: Json, save: str | None) -> Call:
        project = self._project
        if (
            (save and save not in _DOWNLOADS[verb])
            or verb not in (*_DOWNLOADS, "subcorpora")
            or not isinstance(query, str)
        ):
            raise ValueError("that is no question")
        has_corpus = self._has_corpus()
        chosen = {} if verb == "subcorpora" else accepted(verb, options, project)
        if verb == "export":
            chosen = ({} if chosen.get("unvetted") else {"labels": [project.store]}) | chosen
            chosen |= {"corpus": project.corpus} if has_corpus else {}
            return Call(
                verb, (project.table,), chosen | project.language, Path(f"glossary.{save}"), is_download=True
            )
        if not has_corpus:
            raise CollexError("There is no corpus to search yet.")
        arguments = (project.corpus,) if verb == "subcorpora" else (project.corpus, query)
        output = Path(f"{'lines' if verb == 'kwic' else verb}.{save}") if save else None
        return Call(verb, arguments, project.reading | chosen, output, is_download=bool(save))

    def ask(
        self, verb: str, query: str = "", options: Json | None = None, save: str | None = None, turn: str = ""
    ) -> Json:
        """The `result` or `error` of a verb, or its progress if it takes a while: ask again then.

        With `save`, the result is a file of that kind, for `download`. Another `turn` is another question.
        """
        project, call = self._project, self._call(verb, query, options or {}, save)
        identity = (project.folder, project.stamp_of(INDEX / MANIFEST), call, turn)
        key = hashlib.sha256(ascii(identity).encode()).hexdigest()
        task = self._questions.task(key, project, call)
        # Whoever asks again for a task that an earlier question has stopped gets a new one.
        if not task.ended.wait(_SECONDS_OF_PATIENCE) or task.was_stopped:
            return {"id": key, "label": task.label, "share": task.share}
        answer = {"id": key, "notes": task.notes, "command": call.command(project)}
        if task.result is None:
            self._questions.forget(key)
            return answer | {"error": task.error or "The search was ended, perhaps for lack of memory."}
        return answer | {"result": {name: value for name, value in task.result.items() if name != "content"}}

    def prepare(self) -> Json:
        """Get ready for questions."""
        self._questions.warm_up()
        return {}

    def cancel(self, id: str) -> Json:
        """Stop the work on a question."""
        self._questions.forget(id)
        return {}

    def download(self, id: str) -> bytes:
        """The file that a question has made. It is given once."""
        if not ((task := self._questions.forget(id)) and task.result and "content" in task.result):
            raise CollexError("The file is no longer there. Try again.")
        return bytes(task.result["content"])

    # Dictionary entries

    def entries(self, item: Json | None = None, is_ticked: bool = True, with_counts: bool = False) -> Json:
        """All ticked collocations and examples, after this one is ticked or unticked. Counts take a while."""
        read = entries.counted_items if with_counts else entries.items_of
        items = entries.tick(self._project, item, is_ticked) if item else read(self._project)
        return {"items": [each._asdict() for each in items]}

    def entries_file(self, kind: str) -> bytes:
        """All entries as a file of that kind."""
        if kind not in entries.KINDS:
            raise ValueError("that is no kind of file")
        facts = index_facts(self._project)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"entries.{kind}")
            entries.write_entries(
                entries.counted_items(self._project), path, facts["lang"] if facts else None
            )
            return path.read_bytes()
