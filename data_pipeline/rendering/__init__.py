"""Rendered scenes with exact disparity, for the demo, the tests and training without data."""

from data_pipeline.rendering.scene import render_scene, rendered_set

__all__ = ["render_scene", "rendered_set"]
