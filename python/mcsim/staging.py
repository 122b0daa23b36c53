"""Puts files in place only once all of them are whole."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mcsim.errors import InputError


@contextmanager
def staged(
    *paths: Path, inputs: Sequence[Path | None] = (), extensions: Sequence[str] = ()
) -> Iterator[list[Path]]:
    """Gives a draft to write for each path, after refusing any that leads to one of `inputs`."""
    for path in paths:
        if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
            raise InputError(f"{path} is an input; choose another output")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device; name a file")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if extensions and path.suffix.lower() not in extensions:
            raise InputError(f"{path} must end in {' or '.join(extensions)}")
    targets = [path.resolve() for path in paths]
    with ExitStack() as folders:
        drafts = []
        for path, target in zip(paths, targets, strict=True):
            try:
                folder = TemporaryDirectory(prefix=".mcsim-", dir=target.parent)
            except OSError as error:  # It would name a folder that the user never heard of.
                raise OSError(error.errno, error.strerror, str(path)) from None
            drafts.append(Path(folders.enter_context(folder), target.name))
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            draft.replace(target)
