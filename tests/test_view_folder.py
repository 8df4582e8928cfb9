from dataclasses import replace

import cv2
import numpy as np
import pytest

import lfnets
from data_pipeline.errors import InputError
from data_pipeline.formats import Destination, find_scenes


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 3])
def test_round_trip_keeps_every_bit(tmp_path, dtype, channels):
    white = np.iinfo(dtype).max
    array = np.random.default_rng(0).integers(white + 1, size=(2, 3, 8, 9, channels), dtype=dtype)
    out = tmp_path / "größe 光" / "views"
    lfnets.write(out, array)
    field = lfnets.read(out)
    assert field.bit_depth == 8 * array.itemsize
    np.testing.assert_array_equal(np.rint(np.asarray(field) * white), array)


def test_files_are_named_row_first_and_hold_rgb(tmp_path):
    array = np.zeros((2, 3, 8, 8, 3), np.uint8)
    array[1, 2, ..., 0] = 255
    lfnets.write(tmp_path / "out", array)
    assert cv2.imread(tmp_path / "out" / "01_02.png")[0, 0].tolist() == [0, 0, 255]  # BGR


def test_an_untidy_folder_reads_as_a_clean_one(tmp_path, folder, scene):
    untidy = tmp_path / "untidy"
    untidy.mkdir()
    for row, column in scene.positions():
        image = cv2.imread(folder / f"{row:02d}_{column:02d}.png")
        name = f"{row + 1}_{column + 1}.{'PNG' if row else 'tif'}"
        cv2.imwrite(untidy / name, cv2.cvtColor(image, cv2.COLOR_BGR2BGRA))
    for litter in "._1_1.PNG", "Thumbs.db", ".DS_Store", "mask_1_1.png", "depth_1_1.png":
        (untidy / litter).write_text("not a view")
    np.testing.assert_array_equal(lfnets.read(untidy), scene)


def test_views_load_on_demand(folder, scene):
    (folder / "04_04.png").write_text("damaged")
    field = lfnets.read(folder)
    np.testing.assert_array_equal(field.view(2, 3), scene.view(2, 3))
    with pytest.raises(InputError, match=r"04_04\.png"):
        field.view(4, 4)


def test_a_field_knows_its_gaps(folder, tmp_path):
    (folder / "01_02.png").unlink()
    field = lfnets.read(folder)
    with pytest.raises(InputError, match="01_02"):
        np.asarray(field)
    lfnets.write(tmp_path / "copy", field)
    assert lfnets.read(tmp_path / "copy").missing() == [(1, 2)]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".bmp", ".tif"])
def test_a_truncated_view_is_refused(tmp_path, scene, suffix):
    data = cv2.imencode(suffix, (255 * scene.view(0, 0)).astype(np.uint8))[1].tobytes()
    (tmp_path / f"00_00{suffix}").write_bytes(data[: len(data) * 3 // 4])
    with pytest.raises(InputError, match="00_00"):
        lfnets.read(tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"), [("0_0.png", "same view"), ("20270105_093000.png", "at most")]
)
def test_a_confusing_name_is_refused(folder, name, cause):
    (folder / name).write_bytes((folder / "00_00.png").read_bytes())
    with pytest.raises(InputError, match=cause):
        lfnets.read(folder)


def test_a_folder_of_scenes(folder, tmp_path, scene):
    lfnets.write(tmp_path / "more", scene)
    (tmp_path / "notes").mkdir()
    assert find_scenes([tmp_path, folder], "test") == [folder, tmp_path / "more", folder]


def test_overwrite_leaves_no_stale_views(folder, scene):
    lfnets.write(folder, scene.select(range(2), range(2)), overwrite=True)
    assert lfnets.read(folder).grid == (2, 2)


def test_an_interrupted_write_changes_nothing(folder, scene):
    def views():
        yield (0, 0), np.zeros_like(scene.view(0, 0))
        raise KeyboardInterrupt

    for out in folder, folder.parent / "new" / "deeper":
        destination = Destination(out, scene.shape, None, True, folder.parent / "elsewhere")
        with pytest.raises(KeyboardInterrupt):
            destination.write(replace(scene.stream(), views=views()))
    np.testing.assert_array_equal(lfnets.read(folder), scene)
    assert list(folder.parent.iterdir()) == [folder]
