"""A zip archive among the dropped documents stands for the folder that it holds."""

from __future__ import annotations

import shutil
import zipfile
import zlib
from pathlib import Path

from collex.core import limits
from collex.core.errors import CollexError
from collex.web.projects.project import DOCUMENTS, Project
from collex.web.projects.uploads import put_in_place, require_room


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    parts = member.filename.replace("\\", "/").split("/")
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) and part not in (".", "..") for part in parts)
    return not (member.is_dir() or is_hidden)


def _open_archive(archive: Path) -> zipfile.ZipFile:
    """macOS and Linux write names in UTF-8 without saying so, and Windows in its old code page."""
    try:
        return zipfile.ZipFile(archive, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(archive, metadata_encoding="cp850")


def unpack(project: Project, archive: Path, name: str) -> tuple[str, str]:
    """Put its files into a folder of the archive's `name`.

    Gives that, and how they came, as `put_in_place` does. The archive must be alone in a temporary folder.
    """
    folder, drafts = name[: -len(".zip")], list[tuple[Path, str]]()
    try:
        with _open_archive(archive) as opened:
            members = list(filter(_is_wanted, opened.infolist()))
            size = sum(member.file_size for member in members)
            if not members or len(members) > limits.MAX_UPLOADED_AT_ONCE or size > limits.MAX_UPLOAD_BYTES:
                raise CollexError(
                    "An archive must hold 1 to {limit:,} files, and at most {gigabytes:g} GB.",
                    limit=limits.MAX_UPLOADED_AT_ONCE,
                    gigabytes=limits.MAX_UPLOAD_BYTES / 2**30,
                )
            require_room(project, size)
            for number, member in enumerate(members):
                own_name = member.filename.replace("\\", "/").removeprefix(f"{folder.rpartition('/')[2]}/")
                drafts.append((archive.with_name(str(number)), f"{folder}/{own_name}"))
                with opened.open(member) as source, drafts[-1][0].open("wb") as target:
                    shutil.copyfileobj(source, target)
        # Only now, so that a damaged archive leaves nothing.
        outcomes = {put_in_place(project, draft, DOCUMENTS, place)[1] for draft, place in drafts}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise CollexError(
            "The archive is damaged or has a password. Unpack it, and drop its folder."
        ) from None
    return folder, next(how for how in ("beside", "new", "known") if how in outcomes)
