import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import uniform_filter

import lfnets
from lfnets.evaluation.protocols import TableOne
from lfnets.inference.compiled import CompiledStack
from lfnets.inference.lfcnn import LFCNNMethod
from lfnets.inference.tiling import run_tiled
from models.catalogue import locate
from models.loading import load_model


@pytest.fixture(scope="module")
def model():
    return load_model(locate("lfcnn"))


@given(st.integers(1, 70), st.integers(1, 70), st.integers(0, 5), st.integers(1, 30))
def test_tiled_equals_whole(height, width, halo, inner):
    def network(tiles):
        assert max(tiles.shape[1:3]) <= 2 * halo + inner
        return uniform_filter(tiles, 2 * halo + 1, mode="constant", axes=(1, 2))

    images = np.random.default_rng(0).random((2, height, width, 1), np.float32)
    whole = uniform_filter(images, 2 * halo + 1, mode="constant", axes=(1, 2))
    tiled = run_tiled(network, images, halo, 2 * halo + inner, batch_pixels=2000)
    np.testing.assert_allclose(tiled, whole, atol=1e-6)


@pytest.mark.parametrize(("kind", "views"), [("single", 1), ("vertical", 2), ("central", 4)])
def test_the_compiled_tiled_graph_equals_the_keras_model(model, scene, kind, views):
    stack = CompiledStack(model.stack(kind), "float32", tile=30)
    for height, width in (47, 53), (8, 9):
        planes = np.asarray(scene)[0, :views, :height, :width].swapaxes(0, 3).copy()
        expected = model.spatial(planes) if views == 1 else model.angular({kind: planes})[kind]
        np.testing.assert_allclose(stack(planes), expected, atol=2e-5)


@pytest.mark.parametrize("brightness", [1, 0.1])
def test_bfloat16_scores_as_float32_does(model, brightness):
    job = TableOne(lfnets.render_scene(2, (9, 9), (48, 48)).map(lambda view: brightness * view))
    exact, fast = (
        job.score(LFCNNMethod(model, "lfcnn", dtype)(job.given, 2, (9, 9))).psnr.mean
        for dtype in ("float32", "bfloat16")
    )
    assert fast == pytest.approx(exact, abs=0.05)
