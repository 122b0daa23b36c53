"""One array of a result, by the path that users give for it."""

from dataclasses import dataclass

import xarray as xr

from mcsim.errors import InputError
from mcsim.words import listed


@dataclass(frozen=True)
class Readout:
    group: str  # summary, or tallies/NAME
    array: str

    @classmethod
    def of(cls, path: str, tree: xr.DataTree) -> "Readout":
        """From `summary/NAME`, `tallies/NAME` or `tallies/NAME/ARRAY`, or without the group."""
        groups = [tree.children["summary"], *tree.children["tallies"].children.values()]
        readouts = [
            cls(group.path[1:], name)
            for group in groups
            for name in map(str, group.data_vars)
            if f"{name}_errors" in group.data_vars
        ]
        for prefix in ("", "tallies/", "summary/"):
            for wanted in (prefix + path.strip("/"), prefix + path.replace(".", "/", 1)):
                for each in readouts:
                    if wanted in (each.path, f"{each.group}/{each.array}"):
                        return each
        known = listed(each.path for each in reversed(readouts))
        raise InputError(f"there is no {path!r}; there are {known}")

    @property
    def path(self) -> str:
        return self.group if self.array == "value" else f"{self.group}/{self.array}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def values(self, tree: xr.DataTree) -> xr.DataArray:
        return tree[self.group].to_dataset()[self.array]

    def errors(self, tree: xr.DataTree) -> xr.DataArray:
        return tree[self.group].to_dataset()[f"{self.array}_errors"]
