"""The comparison methods that are not networks."""
