"""What the package raises and warns of."""


class McsimError(Exception):
    """The base of this package's own errors."""


class InputError(McsimError, ValueError):
    """A scenario, an option or a result file cannot be used. Nothing was written."""


class RunError(McsimError, RuntimeError):
    """The command failed for another reason than its input, such as a full disk."""


class RunWarning(UserWarning):
    """A warning of the command, or word that a run stopped early."""
