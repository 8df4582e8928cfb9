import numpy as np
import pytest

from data_pipeline.errors import InputError
from data_pipeline.light_field import as_light_field


@pytest.mark.parametrize(
    ("dtype", "white", "bits"),
    [("uint8", 255, 8), ("uint16", 65535, 16), ("float32", 1, 32), ("float64", 1, 32)],
)
def test_arrays_become_float32_in_the_unit_range(dtype, white, bits):
    array = np.zeros((2, 3, 8, 9, 1), dtype)
    array[1, 2] = white
    field = as_light_field(array)
    assert (field.bit_depth, field.grid, field.centre) == (bits, (2, 3), (1, 1))
    assert np.asarray(field).dtype == np.float32
    np.testing.assert_array_equal(field, array / white)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((5, 5, 8, 8)), "shape"),
        (np.zeros((5, 5, 8, 8, 4)), "shape"),
        (np.zeros((0, 5, 8, 8, 3)), "shape"),
        (np.zeros((1, 1, 8, 8, 3), int), "int"),
        (np.full((1, 1, 8, 8, 3), np.nan, np.float32), "NaN"),
        (np.full((1, 1, 8, 8, 3), 255, np.float32), "255"),
    ],
)
def test_bad_arrays_are_refused(array, cause):
    with pytest.raises(InputError, match=cause):
        np.asarray(as_light_field(array))


def test_select_and_map(scene):
    part = scene.select(range(0, 5, 2), range(1, 3)).map(lambda view: view[:10, :, :1])
    np.testing.assert_array_equal(part, np.asarray(scene)[::2, 1:3, :10, :, :1])


def test_a_view_off_the_grid_is_refused(scene):
    with pytest.raises(InputError, match="05_00"):
        scene.view(5, 0)
