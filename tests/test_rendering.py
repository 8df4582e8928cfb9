import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_pipeline.rendering import SceneKind, relief, render_scene, rendered_set
from data_pipeline.rendering.layer import STEEPEST_RELIEF, Layer


@given(st.integers(0, 10**6), st.integers(1, 17), st.integers(1, 17), st.integers(8, 40))
def test_any_grid_renders_the_same_twice(seed, rows, columns, side):
    first, second = (render_scene(seed, (rows, columns), (side, side + 3)) for _ in range(2))
    corner = first.view(rows - 1, 0)
    assert corner.shape == (side, side + 3, 3)
    assert 0 <= corner.min() < corner.max() <= 1
    assert np.abs(first.disparity).max() <= 1.5 + 1e-4
    np.testing.assert_array_equal(corner, second.view(rows - 1, 0))


def test_a_flat_plane_moves_by_its_disparity():
    field = render_scene(3, (3, 5), (32, 32), disparity=(2, 2), objects=0)
    # One row down and two columns right: points move 2 px up and 4 px left.
    np.testing.assert_allclose(field.view(2, 4)[:-2, :-4], field.view(1, 2)[2:, 4:], atol=2 / 255)


@pytest.mark.parametrize("varied", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_disparity_map_aligns_views_better_than_any_offset_from_it(seed, varied):
    photo = render_scene(9, (1, 1), (64, 64)).view(0, 0)
    field = render_scene(seed, (5, 5), (128, 128), varied=varied, photos=[photo, photo[..., :1]])
    y, x = np.mgrid[:128, :128].astype(np.float32)

    def error(disparity):
        warped = [
            cv2.remap(field.view(2 + r, 2 + c), x - c * disparity, y - r * disparity, 4)
            for r, c in [(-2, 0), (2, 0), (0, -2), (0, 2)]
        ]
        return np.median(np.abs(np.array(warped) - field.view(2, 2)).mean(axis=(0, 3)))

    assert error(field.disparity) < min(error(field.disparity + off) for off in (-0.05, 0.05))


@pytest.mark.parametrize("seed", range(3))
def test_a_curved_surface_moves_by_its_disparity(seed):
    rng, y, x = np.random.default_rng(seed), *np.mgrid[:96, :96].astype(np.float32)
    heights = relief.surface(rng, np.ones((192, 192), np.float32))
    heights *= STEEPEST_RELIEF / (4 * np.abs(relief.slopes(heights)).max())
    ramp = np.broadcast_to(np.arange(192, dtype=np.uint8)[:, None], (192, 192, 4)).copy()
    ramp[..., 3] = 255  # each texel's value is its x
    layer = Layer(ramp, np.zeros(2), 0.0, np.zeros(2), heights)
    canvas, disparity = np.zeros((192, 192, 4), np.uint8), np.zeros((96, 96), np.float32)
    layer.paint(canvas, np.array([4.0, 0.0]), cv2.INTER_LINEAR)
    layer.paint_disparity(disparity)
    moved = 2 * (x - 4 * disparity) + 0.5
    seen = cv2.remap(canvas[..., 0].astype(np.float32), moved, 2 * y + 0.5, cv2.INTER_LINEAR)
    inside = (moved > 2) & (moved < 189) & (x > 2) & (x < 93)
    assert np.ptp(disparity) > 0.2
    assert np.abs(seen - (2 * x + 0.5))[inside].max() < 1


def test_splits_share_no_scene():
    splits = [
        rendered_set(split, 3, SceneKind((1, 1), (8, 8)))
        for split in ("train", "validation", "test")
    ]
    assert len({field.view(0, 0).tobytes() for split in splits for field in split}) == 9
