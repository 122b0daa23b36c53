"""The rules of the command that the package has to know for itself.

Results are read on machines that lack the command, so the package cannot ask it. Each rule is
stated here once, and a test holds it to the command.
"""

# Its exit statuses.
DONE, FAILURE, BAD_INPUT, STOPPED_EARLY = 0, 1, 2, 75

# The length of each unit of `units.length`, in mm.
MM_IN = {"nm": 1e-6, "um": 1e-3, "mm": 1.0, "cm": 10.0, "m": 1e3}

JOULES_PER_KEV = 1.602176634e-16

# The keys whose text names a file, wherever they stand in a scenario.
FILE_KEYS = {"file", "path", "image", "map", "spectrum", "library", "sweep"}


def fewest_batches(*, has_until: bool) -> int:
    """How many batches a finished case has at least, if its `batch_size` was the default."""
    return 20 if has_until else 50
