"""Test files are made by each format's own library, never by our writers."""

import struct
import zlib

import cv2
import h5py
import numpy as np
import pytest
import scipy.io
from PIL import Image

import lfnets
from data_pipeline.errors import InputError

VIEWS = np.random.default_rng(0).integers(256, size=(3, 3, 10, 12, 3), dtype=np.uint8)
CFG = """[intrinsics]
focal_length_mm = 100.0
image_resolution_x_px = 12
image_resolution_y_px = 10
sensor_size_mm = 35.0
[extrinsics]
num_cams_x = 3
num_cams_y = 3
baseline_mm = 60.0
focus_distance_m = 6.9
[meta]
authors = Jürgen, 100%
"""


def check(field, expected=VIEWS):
    np.testing.assert_allclose(field, expected / np.iinfo(expected.dtype).max, atol=1e-6)


def save_views(folder, name):
    for row, column in np.ndindex(3, 3):
        path = folder / name(row, column)
        path.parent.mkdir(exist_ok=True)
        Image.fromarray(VIEWS[row, column]).save(path)


NAMINGS = {
    "HCI 2016": lambda r, c: f"input_Cam{3 * r + c:03d}.png",
    "gantry": lambda r, c: f"out_{2 - r:02d}_{c:02d}_{-800 + 9.5 * r:f}_{10 + 9.5 * c:f}_.png",
    "Tarot": lambda r, c: f"out_{2 - r:02d}_{2 - c:02d}_{9.5 * r:f}_{-30 + 9.5 * c:f}.png",
    "MIT": lambda r, c: f"dice-{3 * r + c + 1:02d}.png",
    "JPEG Pleno": lambda r, c: f"{c:03d}_{r:03d}.ppm",
    "DistgSSR": lambda r, c: f"view_{r + 1:02d}_{c + 1:02d}.png",
    "BasicLFSR": lambda r, c: f"View_{r}_{c}.bmp",
    "BasicLFSR test": lambda r, c: f"views/ISO_Chart_1__Decoded_{r}_{c}.bmp",
    "PlenoptiCam": lambda r, c: f"viewpoints_3px/{r:02d}_{c:02d}.png",
    "sequence": lambda r, c: f"Bild ä {3 * r + c + 7}.TIF",
}


@pytest.mark.parametrize("naming", NAMINGS)
def test_each_naming_gives_the_standard_order(tmp_path, naming):
    save_views(tmp_path, NAMINGS[naming])
    check(lfnets.read(tmp_path))


def test_ten_bits_and_palettes_fill_the_range(tmp_path):
    for column in 0, 1:
        pixels = np.full((8, 8, 3), 1023 * column, ">u2").tobytes()
        (tmp_path / f"{column:03d}_000.ppm").write_bytes(b"P6\n8 8\n1023\n" + pixels)
    assert np.asarray(lfnets.read(tmp_path))[0, :, 0, 0, 0].tolist() == [0, 1]
    (tmp_path / "palette").mkdir()
    indexed = Image.fromarray(VIEWS[0, 0]).quantize(16)
    indexed.save(tmp_path / "palette" / "0_0.png")
    check(lfnets.read(tmp_path / "palette").view(0, 0), np.asarray(indexed.convert("RGB")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_camera_and_truth_come_along(tmp_path, encoding):
    save_views(tmp_path, NAMINGS["HCI 2016"])
    (tmp_path / "parameters.cfg").write_text(CFG, encoding, newline="\r\n")
    truth = np.arange(120, dtype="<f4").reshape(10, 12) / 100
    (tmp_path / "gt_disp_lowres.pfm").write_bytes(b"Pf\n12 10\n-1\n" + truth[::-1].tobytes())
    field = lfnets.read(tmp_path)
    np.testing.assert_array_equal(field.disparity, truth)
    metres = 1 / (1000 * 35 * truth / (60 * 100 * 12) + 1 / 6.9)
    np.testing.assert_allclose(field.camera.depth(truth), metres, rtol=1e-5)


def test_hci_2013(tmp_path):
    with h5py.File(tmp_path / "lf.h5", "w") as file:
        file["LF"], file["GT_DEPTH"] = VIEWS[:, ::-1], np.full((3, 3, 10, 12), 4.0)
        file.attrs.update(dH=[2.0], focalLength=[10.0], shift=[4.5])
    check(lfnets.read(tmp_path))
    assert (lfnets.read(tmp_path / "lf.h5").disparity == 0.5).all()


def test_hcis_struct_and_basiclfsrs_mosaic(tmp_path):
    scipy.io.savemat(tmp_path / "LF.mat", {"LF": {"LF": VIEWS, "parameters": {"scene": "x"}}})
    check(lfnets.read(tmp_path / "LF.mat"))
    (tmp_path / "SR_3x3_2x").mkdir()
    with h5py.File(tmp_path / "SR_3x3_2x" / "a.h5", "w") as file:
        file["Hr_SAI_y"] = (np.block([list(row) for row in VIEWS[..., 0]]).T / 255 * 219 + 16) / 255
    check(lfnets.read(tmp_path / "SR_3x3_2x" / "a.h5"), VIEWS[..., :1])


def test_eslf_keeps_16_bits_and_its_dark_rim_is_left_out(tmp_path, command):
    image = np.random.default_rng(0).integers(9000, 65536, (14 * 8, 14 * 9, 4), np.uint16)
    for rim in 0, 1, 12, 13:
        image[rim::14] = image[:, rim::14] = 0
    path = tmp_path / "IMG_1_eslf.png"
    cv2.imwrite(path, image)
    check(lfnets.read(path).view(3, 5), image[3::14, 5::14, 2::-1])
    assert lfnets.upscale(lfnets.read(path), 1, (19, 19), "bilinear").view(0, 0).min() > 0.1
    assert lfnets.read(path).grid == (14, 14)


def test_an_image_that_does_not_tell(tmp_path, refused):
    Image.fromarray(np.vstack([np.hstack(row) for row in VIEWS])).save(tmp_path / "a.png")
    assert "--grid" in refused("info", tmp_path / "a.png")
    check(lfnets.read(tmp_path / "a.png", grid=(3, 3), layout="mosaic"))
    assert "divide" in refused("info", tmp_path / "a.png", "--grid=7x7", "--layout=lenslet")


def test_a_quilt_starts_at_the_bottom_left(tmp_path, command, folder, scene):
    tiles = [[VIEWS[1, 0], VIEWS[1, 1], 0 * VIEWS[0, 0]], list(VIEWS[0])]
    Image.fromarray(np.vstack(list(map(np.hstack, tiles)))).save(tmp_path / "a_qs3x2a1.2.png")
    check(lfnets.read(tmp_path / "a_qs3x2a1.2.png"), VIEWS.reshape(1, 9, 10, 12, 3)[:, :5])
    command("convert", folder, tmp_path / "b.png", "--to", "quilt")
    np.testing.assert_array_equal(
        lfnets.read(tmp_path / "b_qs5x1a1.1667.png"), np.asarray(scene)[2:3]
    )


@pytest.mark.parametrize(
    "stored", [VIEWS, VIEWS.transpose(2, 3, 0, 1, 4), VIEWS.reshape(9, 10, 12, 3)]
)
def test_numpy_axes(tmp_path, stored):
    np.save(tmp_path / "a.npy", stored)
    np.savez(tmp_path / "a.npz", views=stored.astype(float))
    check(lfnets.read(tmp_path / "a.npy"))
    check(lfnets.read(tmp_path / "a.npz", white=255))


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (np.zeros((9, 9, 9, 9, 3)), "ambiguous"),
        (np.zeros((7, 16, 16, 3)), "7 views"),
        (np.full(VIEWS.shape, np.nan), "NaN"),
        (VIEWS.astype(float), "--white"),
        (np.array([{}]), "pickled"),
    ],
)
def test_bad_arrays_are_refused(tmp_path, refused, stored, cause):
    np.save(tmp_path / "a.npy", stored)
    assert cause in refused("info", tmp_path / "a.npy")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("name", ["a.mat", "a.npy", "a_mosaic_3x3.png", "a_lenslet_3x3.tif"])
def test_convert_loses_nothing(tmp_path, command, name, dtype):
    views = np.random.default_rng(0).integers(np.iinfo(dtype).max, size=VIEWS.shape, dtype=dtype)
    lfnets.write(tmp_path / "in", views)
    assert command("convert", tmp_path / "in", tmp_path / name)[0] == 0
    assert command("convert", tmp_path / name, tmp_path / "back")[0] == 0
    back = lfnets.read(tmp_path / "back")
    check(back, views)
    assert back.bit_depth == 8 * views.itemsize


def test_options_choose_a_part(command, folder, tmp_path, scene):
    options = "--reverse-columns", "--central", "1x3", "--crop", "4,2,20,10"
    assert command("convert", folder, tmp_path / "a.npy", *options)[0] == 0
    expected = np.asarray(scene)[2:3, 3:0:-1, 2:12, 4:24]
    np.testing.assert_allclose(np.load(tmp_path / "a.npy") / 255, expected, atol=1e-6)


def test_absurd_sizes_are_refused_unread(tmp_path, refused):
    header = b"IHDR" + struct.pack(">2I5B", 10**5, 10**5, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "00_00.png").write_bytes(png)
    assert "limit" in refused("info", tmp_path)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("LF", (9, 9, 10**5, 10**5, 3), "u1", chunks=(1, 1, 8, 8, 3))
    assert "limit" in refused("info", tmp_path / "a.h5")
    with pytest.raises(InputError, match="memory"):
        lfnets.upscale(np.broadcast_to(np.uint8(0), (99, 99, 1000, 1000, 3)), 4, model="bicubic")


def test_a_lytro_file_names_its_decoders(tmp_path, refused):
    (tmp_path / "IMG_1.LFR").write_bytes(b"\x89LFP\r\n\x1a\n")
    assert "PlenoptiCam" in refused("info", tmp_path / "IMG_1.LFR")
