"""Where the views of a denser grid lie among the given ones. The two grids share their corners."""

Cell = tuple[tuple[int, int], dict[int, float]]


def coinciding(before: int, after: int) -> dict[int, int]:
    """Along one axis of views: for each output index that falls on an input, that input's."""
    places = (divmod(index * (before - 1), max(after - 1, 1)) for index in range(after))
    return {index: source for index, (source, between) in enumerate(places) if not between}


def cells(before: int, after: int, baseline: float) -> list[Cell]:
    """Along one axis: each pair of input views, and how far between them its output views lie."""
    found: list[Cell] = [((i, min(i + 1, before - 1)), {}) for i in range(max(before - 1, 1))]
    for index in range(after):
        place = index * (before - 1) / max(after - 1, 1)
        (first, _), outputs = found[min(int(place), len(found) - 1)]
        outputs[index] = place - first
    if baseline < 0:  # a reversed axis
        return [(pair[::-1], {i: 1 - t for i, t in outputs.items()}) for pair, outputs in found]
    return found
