import errno

import pytest

from data_pipeline.output import staged


def test_a_full_disk_is_named_and_the_earlier_file_kept(tmp_path):
    path = tmp_path / "result.npy"
    path.write_text("earlier")

    def fill_the_disk():
        with staged(path) as partial:
            partial.write_text("half")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match=r"No space left.*result\.npy"):
        fill_the_disk()
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]
