"""NYU Depth v2 (Silberman et al. 2012): single pictures of rooms, with their depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError, reading
from data_pipeline.images import read_image
from data_pipeline.pixels import Image, to_float

OFFICIAL_FILE = "nyu_depth_v2_labeled.mat"

# The official test split, counted from 1. The labelled file does not hold it.
_TEST = """
1-2 9 14-18 21 28-43 46-47 56-57 59-63 76-79 84-91 117-119 125-129 131-134 137 153-155 167-169
171-176 180-202 207-212 220-222 250 264 271-273 279-285 296-302 310-312 315-317 325-335 351-352
355-364 384-390 395-397 411-414 430-435 441-448 462-466 469-477 508-513 515-526 531-533 537-539
549-551 555-571 579-583 591-594 603-607 612-613 617-621 633-638 644-645 650-651 656-658 663-664
668-673 676-681 686-690 693-694 697-699 706-713 717-718 724-728 731-734 743-744 759-787 800-804
810-814 821-823 833-846 850-852 857-862 869-871 906-908 917-919 926-928 932-935 945-947 959-962
965-967 970-977 991-995 1001-1004 1010-1012 1021-1023 1032-1034 1038-1039 1048-1049 1052-1053
1057-1058 1075-1084 1088-1096 1098-1104 1106-1109 1117-1119 1123-1131 1135-1136 1144-1158 1162-1167
1170-1171 1174-1176 1179-1184 1192-1196 1201-1212 1216-1220 1226-1230 1233-1235 1247-1250 1254-1265
1275-1280 1285-1295 1297-1299 1302-1308 1314-1315 1329-1332 1335-1340 1347-1349 1353-1356 1364-1365
1368-1369 1384-1391 1394-1401 1407-1414 1421-1424 1430-1433 1441-1449
"""
_VALIDATE_EVERY = 20  # of the official training pictures, these are held out


@dataclass(frozen=True)
class Room:
    number: int
    pixels: NDArray[Any]  # RGB, as stored
    millimetres: NDArray[np.uint16]  # 0 where unknown

    @property
    def depth(self) -> Image:
        return np.divide(self.millimetres, 1000, dtype=np.float32)

    def picture(self, height: int) -> Image:
        small = cv2.resize(self.pixels, _size(height), interpolation=cv2.INTER_AREA)
        return to_float(small, f"picture {self.number}")

    def reduced_depth(self, height: int) -> Image:
        small = cv2.resize(self.depth, _size(height), interpolation=cv2.INTER_NEAREST_EXACT)
        return np.asarray(small, np.float32)


def read_rooms(path: Path, split: Literal["train", "test"]) -> list[Room]:
    """From the official labelled file, or from a folder whose `train` and `test` hold pairs of
    `0001.jpg` and `0001.png`, the latter in 16-bit millimetres."""
    if path.name in ("train", "test") and path.is_dir():
        path = path.parent
    path = path / OFFICIAL_FILE if (path / OFFICIAL_FILE).is_file() else path
    rooms = _official(path, split) if path.is_file() else _folder(path / split)
    if not rooms:
        raise InputError(
            f"{path} has no {split} pictures of NYU Depth v2: give {OFFICIAL_FILE}, or a folder "
            f"with {split}/0001.jpg and {split}/0001.png"
        )
    return rooms


def hold_out(rooms: list[Room]) -> tuple[list[Room], list[Room]]:
    """(training, validation)."""
    kept = [room for index, room in enumerate(rooms) if index % _VALIDATE_EVERY]
    if not kept:
        raise InputError("training needs at least two pictures")
    return kept, rooms[::_VALIDATE_EVERY]


def mean_depth(rooms: Sequence[Room]) -> Image:
    """At each pixel, over the rooms in which it is known: the map that a model has to beat."""
    total, known = sum(room.depth for room in rooms), sum(room.millimetres > 0 for room in rooms)
    return np.asarray(np.maximum(total / np.maximum(known, 1), 1e-3), np.float32)


def _size(height: int) -> tuple[int, int]:
    """4:3, to the nearest multiple of 16."""
    return 16 * round(height / 12), height


def _folder(folder: Path) -> list[Room]:
    rooms = []
    for path in sorted(folder.glob("[0-9][0-9][0-9][0-9].jpg")):
        depth = read_image(path.with_suffix(".png"))
        if depth.dtype != np.uint16:
            raise InputError(f"{path.with_suffix('.png')} must hold millimetres, in 16 bits")
        rooms.append(Room(int(path.stem), read_image(path), depth[..., 0]))
    return rooms


def _official(path: Path, split: str) -> list[Room]:
    import h5py

    spans = ([int(end) for end in span.split("-")] for span in _TEST.split())
    test = {number for span in spans for number in range(span[0], span[-1] + 1)}
    with reading(path, OFFICIAL_FILE), h5py.File(path) as file:
        images, depths = file["images"], file["depths"]
        if images.shape[1:] != (3, 640, 480) or len(images) > 1449:
            raise InputError(f"the images in {path} are not those of {OFFICIAL_FILE}")
        return [
            Room(index + 1, images[index].T.copy(), np.rint(1000 * depths[index].T).astype("u2"))
            for index in range(len(images))
            if (index + 1 in test) == (split == "test")
        ]
