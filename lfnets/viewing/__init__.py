"""Pictures of a light field: refocused stills, animations and a page. No TensorFlow."""
