import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import uniform_filter

import lfnets
from lfnets.evaluation.protocols import TABLE_ONE, Trial
from lfnets.inference.compiled import CompiledStack
from lfnets.inference.lfcnn import LFCNNMethod
from lfnets.inference.tiling import run_tiled
from models.catalogue import locate
from models.compute import Compute
from models.loading import load_model


@pytest.fixture(scope="module")
def model():
    return load_model(locate("lfcnn"))


@given(st.integers(1, 70), st.integers(1, 70), st.integers(0, 5), st.integers(1, 30))
def test_tiled_equals_whole(height, width, halo, inner):
    images = np.random.default_rng(0).random((2, height, width, 1), np.float32)

    def network(rows, columns):
        blurred = uniform_filter(
            images[:, rows, columns], 2 * halo + 1, mode="constant", axes=(1, 2)
        )
        return blurred.repeat(2, axis=1).repeat(2, axis=2)

    def limited(rows, columns):
        assert max(rows.stop - rows.start, columns.stop - columns.start) <= 2 * halo + inner
        return network(rows, columns)

    tiled = run_tiled(limited, (height, width), halo, 2 * halo + inner)
    np.testing.assert_allclose(tiled, network(slice(None), slice(None)), atol=1e-6)


@pytest.mark.parametrize(("kind", "views"), [("single", 1), ("vertical", 2), ("central", 4)])
def test_the_compiled_tiled_graph_equals_the_keras_model(model, scene, kind, views):
    stack = CompiledStack(model.stack(kind), "float32", tile=30)
    for height, width in (47, 53), (8, 9):
        planes = np.asarray(scene)[0, :views, :height, :width].swapaxes(0, 3).copy()
        expected = model.spatial(planes) if views == 1 else model.angular({kind: planes})[kind]
        np.testing.assert_allclose(stack(planes), expected, atol=2e-5)


@pytest.mark.parametrize("brightness", [1, 0.1])
def test_bfloat16_scores_as_float32_does(brightness):
    scene = lfnets.render_scene(2, (9, 9), (48, 48)).map(lambda view: brightness * view)
    trial = Trial(TABLE_ONE, scene)
    models = (load_model(locate("lfcnn"), Compute(dtype)) for dtype in ("float32", "bfloat16"))
    exact, fast = (
        trial.score(LFCNNMethod(m, "")(trial.given, 2, (9, 9))).psnr.mean for m in models
    )
    assert fast == pytest.approx(exact, abs=0.05)
