import numpy as np
import pytest
import tensorflow as tf
from scipy.ndimage import gaussian_filter

from data_pipeline.colour import luma
from data_pipeline.light_field import as_light_field
from data_pipeline.parallax import estimate_parallax
from data_pipeline.rendering import render_scene
from lfnets.inference.remap import remap
from models.alignment import find_disparity
from models.warping import sample


def plane(disparity, grid=(5, 5), side=128):
    return render_scene(3, grid, (side, side), (disparity, disparity), objects=0)


@pytest.mark.parametrize("disparity", [-0.4, 1.5, 12])
@pytest.mark.parametrize(
    ("rows", "baseline"),
    [(range(5), (1, 1)), (range(4, -1, -1), (-1, 1)), (range(2, 3), (0, 1))],
    ids=["standard", "reversed", "one row"],
)
def test_parallax_of_a_plane(disparity, rows, baseline):
    found = estimate_parallax(plane(disparity).select(rows, range(5)))
    assert found.baseline == baseline
    assert found.typical == pytest.approx(abs(disparity), abs=0.15)
    assert disparity - 2 < found.low < disparity + 0.1
    assert disparity - 0.1 < found.high < disparity + 2


def test_parallax_of_unequal_baselines():
    found = estimate_parallax(plane(2).select(range(0, 5, 2), range(5)))
    assert found.baseline == pytest.approx((1, 0.5), abs=0.05)
    assert found.reach == pytest.approx(4, abs=0.5)


def test_a_blank_field_has_no_parallax():
    assert estimate_parallax(as_light_field(np.zeros((2, 2, 8, 8, 1)))).reach == 0


@pytest.mark.parametrize("disparity", [-1.3, 0.3])
def test_alignment_finds_a_planes_disparity(disparity):
    lumas = np.asarray(plane(disparity, side=48).map(luma)).reshape(1, 25, 48, 48)
    found = find_disparity(tf.constant(lumas), tf.range(-16.0, 17) / 8)
    assert np.median(found) == pytest.approx(disparity, abs=0.05)


@pytest.mark.parametrize("cubic", [True, False])
def test_opencv_samples_and_differentiates_as_the_keras_ops_do(cubic):
    rng = np.random.default_rng(0)
    images = tf.constant(gaussian_filter(rng.random((2, 20, 24, 3), np.float32), 2, axes=(1, 2)))
    places = [tf.Variable(rng.uniform(-2, 25, (2, 5, 6, 4)).astype(np.float32)) for _ in "yx"]
    results = []
    for function in sample, remap:
        with tf.GradientTape() as tape:
            values = function(images, *map(tf.convert_to_tensor, places), cubic)
        results.append((values, np.ravel(tape.gradient(values, places))))
    np.testing.assert_allclose(results[0][0], results[1][0], atol=1e-3)
    assert np.corrcoef(results[0][1], results[1][1])[0, 1] > 0.9
