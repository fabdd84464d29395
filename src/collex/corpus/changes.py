"""How the files of a corpus have changed since it was indexed."""

from __future__ import annotations

from pathlib import Path

from collex.corpus.finding import files_below, may_be_text
from collex.corpus.manifest import Manifest
from collex.errors import CollexError
from collex.messages import log, some
from collex.outputs.own_files import is_own_output


def _added(manifest: Manifest, folders: list[Path]) -> list[str]:
    known = {*(entry.path for entry in manifest.files), *(manifest.passed_over or ())}
    present = (file for folder in folders for file in files_below(folder, [], set()))
    new = (path for path, real in present if str(path) not in known and str(real) not in known)
    if manifest.passed_over is None:  # format 1 does not list what it skipped, so the time must tell
        latest = max(entry.modified for entry in manifest.files)
        new = (path for path in new if path.stat().st_ctime_ns > latest)
    return [str(path) for path in new if may_be_text(path) and not is_own_output(path)]


def report_changes(manifest: Manifest) -> None:
    """Warn of files that were changed, added or deleted. An index whose whole corpus is gone needs none."""
    try:
        roots = [Path(root.path) for root in manifest.roots]
        folders = [root for root in roots if root.is_dir()]
        missing = [entry.path for entry in manifest.files if not Path(entry.path).exists()]
        changes = {
            "Changed": [entry.path for entry in manifest.files if entry.has_changed()],
            "Added": _added(manifest, folders),
            "Deleted": missing if any(root.exists() for root in roots) else [],
        }
    except (CollexError, OSError, ValueError):  # someone else's originals may be closed to this user
        return
    for what, paths in changes.items():
        if paths:
            log.warning(f"{what} since it was indexed: {some(paths)}. Run `collex index` again.")
