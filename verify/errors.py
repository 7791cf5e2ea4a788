"""The error that users see when their input cannot be run."""


class BadInput(ValueError):
    """A claim or an option that cannot be run as it stands. Nothing was run."""
