import h5py
import numpy as np
import pytest
import scipy.io

import lfnets
from data_pipeline.errors import InputError

VIEWS = np.random.default_rng(0).random((2, 3, 8, 9, 3))


def save_hdf5(path, variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.update({name: value.T for name, value in variables.items()})


@pytest.mark.parametrize("save", [scipy.io.savemat, save_hdf5])
@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (VIEWS, VIEWS),
        (VIEWS[..., 0], VIEWS[..., :1]),
        (np.rint(65535 * VIEWS[..., [0, 1, 2, 0]]).astype(np.uint16), VIEWS),
    ],
    ids=["double", "grey", "with weights"],
)
def test_both_versions_read_alike(tmp_path, save, stored, expected):
    save(tmp_path / "scene.mat", {"LF": stored})
    np.testing.assert_allclose(lfnets.read(tmp_path / "scene.mat"), expected, atol=1e-5)


@pytest.mark.parametrize("save", [scipy.io.savemat, save_hdf5])
def test_mistakes_are_named(tmp_path, save):
    path = tmp_path / "scene.mat"
    for variables, cause in (
        ({"views": VIEWS}, "only: views"),
        ({"LF": VIEWS[0, 0, 0]}, "has shape"),
    ):
        save(path, variables)
        with pytest.raises(InputError, match=cause):
            lfnets.read(path)
    save(path, {"LF": VIEWS})
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(InputError, match="cannot read"):
        lfnets.read(path)


def test_an_absurd_size_is_refused_unread(tmp_path):
    with h5py.File(tmp_path / "huge.mat", "w") as file:
        file.create_dataset("LF", (3, 10**5, 10**5, 9, 9), float, chunks=(1, 8, 8, 1, 1))
    with pytest.raises(InputError, match="limit"):
        lfnets.read(tmp_path / "huge.mat")
