"""Running a method on a light field. TensorFlow is imported only when a network is opened."""
