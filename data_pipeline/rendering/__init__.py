"""Rendered scenes with exact disparity, for the demo, the tests and training without data."""

from data_pipeline.rendering.scene import SceneKind, render_scene, rendered_set

__all__ = ["SceneKind", "render_scene", "rendered_set"]
