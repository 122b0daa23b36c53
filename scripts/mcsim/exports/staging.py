"""Puts files in place only once all of them are whole."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mcsim.errors import InputError


@contextmanager
def staged(paths: list[Path], keep: list[Path]) -> Iterator[list[Path]]:
    """Gives a draft to write for each path. No path may lead to one of the files in `keep`."""
    for path in paths:
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device; name a file")
        if path.exists() and any(each.exists() and path.samefile(each) for each in keep):
            raise InputError(f"{path} is an input of this export; choose another name")
    targets = [path.resolve() for path in paths]
    with ExitStack() as folders:
        drafts = [
            Path(folders.enter_context(TemporaryDirectory(prefix=".mcsim-", dir=target.parent)))
            / target.name
            for target in targets
        ]
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            draft.replace(target)
