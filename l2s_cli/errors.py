"""The failures that a user can mend. The command prints each as one line; Python callers catch `L2sError`."""


class L2sError(Exception):
    """Something is wrong with the options, the data, a model file or a task."""


class OptionError(L2sError, ValueError):
    """An option is unknown, out of range, or has no effect beside the others."""


class DataError(L2sError, ValueError):
    """The input cannot be read as what it should be."""

    @classmethod
    def at(cls, source: str, line: int, cause: str) -> "DataError":
        return cls(f"{source}:{line}: {cause}")


class ModelError(L2sError):
    """A model file is damaged, or is not one of ours."""


class TaskError(L2sError):
    """A search task cannot be found, or has a bug."""
