"""The errors that a user can mend."""


class InputError(Exception):
    """A file, model or setting cannot be used. The message names it and the remedy."""
