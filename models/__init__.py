"""Keras models, their losses and the shipped weights. Only `catalogue` works without Keras."""
