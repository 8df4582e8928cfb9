"""SOAP (Vyas et al. 2024): Adam, run in the eigenbasis of each kernel's gradient covariance.

Neighbouring pixels are so alike that a filter's gradient is thousands of times stronger in a few
directions than in the rest. Adam scales each weight alone and cannot undo that; turning to the
eigenbasis first does. A kernel counts as (taps, inputs, outputs), with one basis for each axis.
"""

import math
from collections.abc import Sequence

import keras
from keras import KerasTensor as Tensor
from keras import ops

_MOMENTUM, _MEMORY, _EPSILON = 0.95, 0.99, 1e-12
_REFRESH = 23  # steps between eigenbases; prime, so that it falls on every pattern in turn


class Soap(keras.optimizers.Optimizer):
    def __init__(self, learning_rate: float) -> None:
        super().__init__(learning_rate, name="soap")

    def build(self, variables: Sequence[keras.Variable]) -> None:
        super().build(variables)
        self._slots = []
        for variable in variables:
            shape = _axes(variable)
            turned = shape if len(shape) > 1 else ()  # biases get plain Adam
            self._slots.append(
                (
                    self.add_variable((), name="updates"),
                    self.add_variable(shape, name="mean"),
                    self.add_variable(shape, name="square"),
                    [self.add_variable((n, n), name="covariance") for n in turned],
                    [self.add_variable((n, n), "identity", name="basis") for n in turned],
                )
            )

    def update_step(
        self, gradient: Tensor, variable: keras.Variable, learning_rate: Tensor
    ) -> None:
        updates, mean, square, covariances, bases = self._slots[self._get_variable_index(variable)]
        count = updates + 1
        gradient = ops.reshape(gradient, mean.shape)
        due = ops.logical_or(count < 10, ops.cast(self.iterations, "int32") % _REFRESH == 0)
        turns = []
        for axis, (covariance, basis) in enumerate(zip(covariances, bases, strict=True)):
            rows = ops.reshape(ops.moveaxis(gradient, axis, 0), (mean.shape[axis], -1))
            latest = _MEMORY * covariance + ops.matmul(rows, ops.transpose(rows))
            turns.append(_refreshed(due, latest, basis))
            self.assign(covariance, latest)
            self.assign(basis, turns[-1])

        new_mean = _MOMENTUM * mean + (1 - _MOMENTUM) * gradient
        new_square = _MEMORY * square + (1 - _MEMORY) * ops.square(_turn(gradient, turns))
        turned = _turn(new_mean, turns) / (1 - ops.power(_MOMENTUM, count))
        spread = ops.sqrt(new_square / (1 - ops.power(_MEMORY, count))) + _EPSILON
        # Just after a refresh, `square` may not yet know a direction's size: hence the clip.
        step = _turn(ops.clip(turned / spread, -1, 1), [ops.transpose(turn) for turn in turns])
        self.assign(updates, count)
        self.assign(mean, new_mean)
        self.assign(square, new_square)
        self.assign_sub(variable, learning_rate * ops.reshape(step, variable.shape))


def _axes(variable: keras.Variable) -> tuple[int, ...]:
    shape = tuple(variable.shape)
    if len(shape) > 2:
        shape = (math.prod(shape[:-2]), *shape[-2:])
    return tuple(size for size in shape if size > 1) or (1,)


def _refreshed(due: Tensor, covariance: Tensor, basis: keras.Variable) -> Tensor:
    def eigenvectors() -> Tensor:
        identity = ops.eye(basis.shape[0])
        scaled = ops.nan_to_num(covariance / ops.trace(covariance))
        return ops.eigh(scaled + 1e-9 * identity)[1]

    return ops.cond(due, eigenvectors, lambda: ops.convert_to_tensor(basis))


def _turn(tensor: Tensor, bases: Sequence[Tensor]) -> Tensor:
    """Multiply each axis by its basis. Each product moves the first axis to the end."""
    turned = tensor
    for basis in bases:
        turned = ops.matmul(ops.transpose(ops.reshape(turned, (basis.shape[0], -1))), basis)
    return ops.reshape(turned, tensor.shape)
