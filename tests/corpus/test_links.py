"""Links among a corpus's files and folders."""

import os

import pytest
from corpora import saved

from collex.corpus.opening import find_sources
from collex.corpus.options import Reading


@pytest.mark.skipif(os.name != "posix", reason="making a link needs a privilege")
def test_a_file_is_found_once_under_its_real_path_whatever_links_lead_to_it(tmp_path):
    real = tmp_path.resolve() / "real"
    real.mkdir()
    inside, outside = saved(real, "A horse.", "b.txt"), saved(real.parent, "A rider.", "outside.txt")
    links = {"a.txt": inside, "c.txt": inside, "d.txt": outside, "loop": real, "lost.txt": real / "gone"}
    for name, target in links.items():
        (real / name).symlink_to(target)
    (tmp_path / "linked").symlink_to(real)
    sources = find_sources([tmp_path / "linked", inside], Reading(lang="en"))
    assert [source.file.path for source in sources.sources] == [inside, outside]
    assert list(map(str, sources.skipped)) == [f"{tmp_path / 'linked' / 'lost.txt'} (not a file)"]
