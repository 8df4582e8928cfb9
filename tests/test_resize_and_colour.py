import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from skimage.color import rgb2ycbcr

from data_pipeline.colour import from_ycbcr, luma, to_ycbcr
from data_pipeline.resize import enlarge, linear, shrink

sides = st.integers(2, 12)


def noise(*shape):
    return np.random.default_rng(0).random(shape, np.float32)


def matlab_bicubic(image, factor):
    """An independent version: TensorFlow's antialiased Keys filter, over mirrored edges."""
    padded = np.pad(image, [(16, 16), (16, 16), (0, 0)], "symmetric")
    size, cut = [round(side * factor) for side in padded.shape[:2]], round(16 * factor)
    return tf.image.resize(padded, size, "bicubic", antialias=True)[cut:-cut, cut:-cut]


@given(sides, sides, st.sampled_from([1, 3]), st.sampled_from([2, 4]))
def test_bicubic_is_matlabs(height, width, channels, factor):
    small, large = noise(height, width, channels), noise(factor * height, factor * width, channels)
    np.testing.assert_allclose(enlarge(small, factor), matlab_bicubic(small, factor), atol=1e-5)
    np.testing.assert_allclose(shrink(large, factor), matlab_bicubic(large, 1 / factor), atol=1e-5)


@pytest.mark.parametrize("factor", [2, 4])
def test_bilinear_is_half_pixel_centred(factor):
    image = noise(7, 9, 3)
    expected = tf.image.resize(image, (7 * factor, 9 * factor))
    np.testing.assert_allclose(enlarge(image, factor, linear), expected, atol=1e-6)


def test_ycbcr_is_studio_range():
    image = noise(5, 6, 3)
    np.testing.assert_allclose(to_ycbcr(image), rgb2ycbcr(image) / 255, atol=1e-6)
    np.testing.assert_allclose(luma(image), to_ycbcr(image)[..., :1], atol=1e-6)


@pytest.mark.parametrize("channels", [1, 3])
def test_ycbcr_round_trip(channels):
    image = noise(5, 6, channels)
    np.testing.assert_allclose(from_ycbcr(to_ycbcr(image)), image, atol=1e-6)


def test_grey_has_the_luma_of_equal_channels():
    grey = noise(5, 6, 1)
    np.testing.assert_allclose(luma(grey), luma(grey.repeat(3, axis=2)), atol=1e-6)
