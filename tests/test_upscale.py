import numpy as np
import pytest

import lfnets
from data_pipeline.errors import InputError
from lfnets.evaluation.protocols import reduce

MODELS = ["bilinear", "bicubic", "lfcnn", "default"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("shape", "options", "expected"),
    [
        ((1, 1, 8, 8, 1), {}, (1, 1, 16, 16, 1)),
        ((2, 3, 9, 11, 3), {"scale": 4}, (2, 3, 36, 44, 3)),
        ((2, 3, 9, 11, 3), {"views": (3, 5)}, (3, 5, 9, 11, 3)),
        ((1, 3, 8, 9, 1), {"scale": 2, "views": (1, 9)}, (1, 9, 16, 18, 1)),
        ((2, 2, 8, 9, 3), {"views": (5, 2)}, (5, 2, 8, 9, 3)),
    ],
)
def test_shapes_and_range(model, shape, options, expected):
    array = np.random.default_rng(0).integers(65536, size=shape, dtype=np.uint16)
    result = lfnets.upscale(array, model=model, **options)
    assert (np.asarray(result).shape, result.bit_depth) == (expected, 16)
    assert 0 <= np.min(result) < np.max(result) <= 1


@pytest.mark.parametrize("model", MODELS)
def test_input_views_come_back_untouched(scene, model):
    result = lfnets.upscale(scene.select(range(3), range(2)), views=(5, 5), model=model)
    np.testing.assert_array_equal(np.asarray(result)[::2, ::4], np.asarray(scene)[:3, :2])


def test_bicubic_weights_across_views():
    row = np.array([0.5, 0.3, 0.7, 0.4])
    field = np.broadcast_to(row[None, :, None, None, None], (1, 4, 8, 8, 1))
    result = np.asarray(lfnets.upscale(field, views=(1, 7), model="bicubic"))[0, 1::2, 0, 0, 0]
    expected = np.convolve(np.pad(row, 1, "edge"), np.array([-1, 9, 9, -1]) / 16, "valid")
    np.testing.assert_allclose(result, expected, atol=1e-6)


@pytest.mark.parametrize(("scale", "view_step"), [(2, 1), (4, 1), (1, 2), (2, 2)])
def test_lfcnn_beats_bicubic_on_every_view_it_makes(scale, view_step):
    truth = lfnets.render_scene(5, (5, 3), (96, 96))
    given, new = reduce(truth, scale, view_step)
    ours, bicubic = (
        lfnets.compare(truth, lfnets.upscale(given, scale, truth.grid, model)).psnr.views
        for model in ("lfcnn", "bicubic")
    )
    for row, column in new:
        name = f"{row:02d}_{column:02d}"
        assert ours[name] > bicubic[name] + 0.3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scale": 3}, "1, 2 or 4"),
        ({"views": (1, 3)}, "fewer columns"),
        ({"views": (3, 5)}, "only one"),
        ({"views": "9x9"}, "rows, columns"),
        ({"views": (1, 10**9)}, "at most"),
        ({"views": (1, 7), "model": "lfcnn"}, "ask for 1x9"),
        ({"model": "lfcn"}, "lfcnn"),
    ],
)
def test_impossible_jobs_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        lfnets.upscale(np.zeros((1, 5, 8, 8, 3)), **options)
