"""Alpha-expansion (Boykov, Veksler and Zabih 2001) on a 4-connected grid, by SciPy's max-flow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger[Any]]

_PAIRS: tuple[Any, ...] = (
    (np.s_[:-1], np.s_[1:]),
    (np.s_[:, :-1], np.s_[:, 1:]),
)  # down, then across


def expand(data: Integers, weights: Sequence[Integers], cap: int) -> Integers:
    """One round over the labels of (labels, height, width) costs, from the cheapest of each pixel.

    Neighbours cost their weight, down or across, times their labels' difference up to `cap`.
    """
    labels, own = data.argmin(0).astype(np.int32), data.min(0).astype(np.int32)
    stakes = np.zeros_like(labels)
    for (first, second), weight in zip(_PAIRS, weights, strict=True):
        stakes[first] += weight
        stakes[second] += weight
    for label, costs in enumerate(data):
        distance = np.minimum(np.abs(labels - label), cap)
        # A pixel whose own cost would rise by more than its pairs could fall need not take part.
        free = costs - own < stakes * distance
        if free.any():
            moves = _best_move(costs - own, labels, distance, free, weights, cap)
            labels[moves], own[moves] = label, costs[moves]
    return labels


def _best_move(
    rise: Integers,
    labels: Integers,
    distance: Integers,
    free: NDArray[np.bool_],
    weights: Sequence[Integers],
    cap: int,
) -> NDArray[np.bool_]:
    """Which pixels take the new label. Capacities are doubled, to stay whole."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    count = int(free.sum())
    node, unary, edges = (free.cumsum() - 1).reshape(free.shape), 2 * rise, []
    for (p, q), weight in zip(_PAIRS, weights, strict=True):
        neither = weight * np.minimum(np.abs(labels[p] - labels[q]), cap)
        only_p, only_q = weight * distance[q], weight * distance[p]
        shared = np.where(free[p] & free[q], only_p + only_q - neither, 0)
        unary[p] += 2 * (only_p - neither) - shared
        unary[q] += 2 * (only_q - neither) - shared
        first, second, capacity = (part[shared > 0] for part in (node[p], node[q], shared))
        edges += [(first, second, capacity), (second, first, capacity)]
    source, sink, nodes, unary = count, count + 1, np.arange(count), unary[free]
    edges.append((np.where(unary > 0, source, nodes), np.where(unary > 0, nodes, sink), abs(unary)))
    tails, heads, capacities = (np.concatenate(p, dtype=np.int32) for p in zip(*edges, strict=True))
    graph = coo_array((capacities, (tails, heads)), shape=(count + 2,) * 2).tocsr()
    residual = graph - maximum_flow(graph, source, sink).flow
    moves = np.ones(count + 2, bool)
    moves[breadth_first_order(residual > 0, source, return_predecessors=False)] = False
    return free & moves[node]
