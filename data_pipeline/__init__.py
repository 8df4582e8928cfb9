"""Light fields in memory and on disk, their colour and size, rendered scenes and training patches.

Only `patches` imports TensorFlow.
"""
