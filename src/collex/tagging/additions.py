"""What it takes to add a language, known before anything is fetched."""

from __future__ import annotations

import sys
from dataclasses import dataclass

from collex.languages import Language
from collex.languages.releases import Release, release_of
from collex.tagging.fetching import address_of
from collex.tagging.installed import folder_of, installed_pipeline, is_fetched, package_folder
from collex.tagging.packages import missing_packages, package_name


@dataclass(frozen=True)
class Addition:
    """What a language lacks: its pipeline, the packages that run it, or both."""

    language: Language
    release: Release
    needs_download: bool
    packages: list[str]  # as pip takes them

    @property
    def licence(self) -> str:
        """The pipeline's licence, with what it forbids or demands."""
        terms = [f"{self.release.licence}."]
        if self.release.non_commercial:
            terms.append("NON-COMMERCIAL: it may not be used for commercial purposes, such as paid work.")
        if self.release.copyleft:
            terms.append("Copyleft: whoever passes it on, changed or not, must do so under the same licence.")
        return " ".join(terms)

    def facts(self) -> dict[str, str]:
        """What to show before asking the user, by its labels."""
        facts = {"Pipeline": f"{self.release.name} {self.release.version}, by the makers of spaCy"}
        if self.needs_download:
            facts["From"] = address_of(self.release)
            facts["To"] = str(folder_of(self.release))
            facts["Size"] = f"{self.release.megabytes} MB"
            if other := installed_pipeline(self.language):
                facts["Instead of"] = f"{other}, which stays installed"
        facts["Licence"] = self.licence
        if self.packages:
            names = ", ".join(map(package_name, self.packages))
            facts["Packages"] = f"{names}, from the Python package index, to be installed in {sys.prefix}"
        return facts


def addition_for(language: Language) -> Addition | None:
    """What adding a language would do. None if it has all that collex can fetch. This uses no network."""
    if language.has_parser or not (release := release_of(language)):
        return None
    needs_download = not (is_fetched(release) or package_folder(release.name))
    packages = missing_packages(release.requirements)
    return Addition(language, release, needs_download, packages) if needs_download or packages else None
