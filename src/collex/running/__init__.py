"""Who runs the tasks: threads, processes or a cluster. Also their temporary files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from collex.running.runner import Resources, Runner

__all__ = ["Resources", "Runner", "running"]


@contextmanager
def running(resources: Resources) -> Iterator[Runner]:
    """A runner that leaves no worker and no temporary file behind, however the block ends."""
    with ExitStack() as cleanup:
        if resources.scheduler is None:
            yield Runner(resources, cleanup)
        else:
            from collex.running.cluster import ClusterRunner

            yield ClusterRunner(resources, cleanup)
