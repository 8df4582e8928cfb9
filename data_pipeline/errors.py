"""The exception for mistakes that the user can put right."""


class InputError(ValueError):
    """A file, array or option cannot be used. The command prints the message and exits with 2."""
