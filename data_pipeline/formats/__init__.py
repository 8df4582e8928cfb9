"""`read` and `write`: the one way in and out for light fields on disk."""

from data_pipeline.formats.reading import find_scenes, read, scene_name
from data_pipeline.formats.writing import Destination, write

__all__ = ["Destination", "find_scenes", "read", "scene_name", "write"]
