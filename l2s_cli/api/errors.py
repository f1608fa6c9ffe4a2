"""The failures that only Python callers meet."""

from l2s_cli.errors import L2sError, OptionError


class NotFittedError(L2sError, ValueError, AttributeError):
    """The estimator has no model yet."""


class UnavailableError(OptionError, AttributeError):
    """The estimator's options give it no such method, so `hasattr` is false."""
