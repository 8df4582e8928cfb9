import json
import zipfile

import keras
import numpy as np
import pytest
import tensorflow as tf

from data_pipeline.errors import InputError
from lfnets.training.soap import Soap
from lfnets.training.step import make_step
from models.catalogue import locate
from models.lfcnn import INPUT_TYPES, LFCNN, AngularNet, SpatialNet
from models.loading import load_model


def test_parameter_counts_are_the_papers():
    assert SpatialNet().count_params() == 8_129
    assert AngularNet().count_params() == 93_697
    assert load_model(locate("lfcnn")).count_params() == 8_129 + 93_697


def test_initialisation_is_the_papers():
    kernel, bias = AngularNet().conv2.get_weights()
    assert kernel.std() == pytest.approx(1e-3, rel=0.05)
    assert not bias.any()


@pytest.mark.parametrize("optimizer", [keras.optimizers.Adam, Soap])
def test_a_step_moves_the_shared_layers_and_only_its_own_first_layer(optimizer):
    model, optimizer = LFCNN(scale=1), optimizer(1e-4)
    optimizer.build(model.trainable_variables)
    layers = model.angular.layers
    for kind in INPUT_TYPES:  # the later ones meet an optimiser that has momentum
        batch = {
            "inputs": tf.random.uniform((1, 2, len(kind.inputs), 16, 16, 1)),
            "new": tf.random.uniform((1, 2, 1, 16, 16, 1)),
        }
        before = [layer.kernel.numpy() for layer in layers]
        step = make_step(tf.distribute.get_strategy(), model, optimizer, kind.name)
        step(iter(tf.data.Dataset.from_tensor_slices(batch)), tf.constant(1e-4))
        moved = {a.name for a, b in zip(layers, before, strict=True) if np.any(a.kernel != b)}
        assert moved == {f"{kind.name}_conv1", "conv2", "conv3"}


def test_keras_itself_loads_the_shipped_file():
    ours, theirs = load_model(locate("lfcnn")), keras.saving.load_model(locate("lfcnn"))
    views = {"central": np.random.default_rng(0).random((1, 4, 12, 12, 1), np.float32)}
    np.testing.assert_array_equal(ours(views)["central"]["new"], theirs(views)["central"]["new"])


def test_files_name_their_class_by_registration():
    with zipfile.ZipFile(locate("lfcnn")) as archive:
        assert json.loads(archive.read("config.json"))["registered_name"] == "lfnets>LFCNN"


def test_a_foreign_or_damaged_model_is_refused(tmp_path):
    keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)]).save(tmp_path / "foreign.keras")
    (tmp_path / "cut.keras").write_bytes(locate("lfcnn").read_bytes()[:9999])
    for name in "foreign.keras", "cut.keras":
        with pytest.raises(InputError, match=name):
            load_model(tmp_path / name)
