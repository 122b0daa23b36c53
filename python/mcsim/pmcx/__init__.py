"""Takes what pmcx takes and returns what it returns, with standard errors beside the arrays.

Write `from mcsim import pmcx` in place of `import pmcx`. A key that cannot be honoured raises
`InputError`.
"""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from mcsim.errors import InputError, RunWarning
from mcsim.pmcx.engine import gpuinfo
from mcsim.pmcx.photons import detphoton, dettime, detweight, meanpath, meanscat
from mcsim.pmcx.settings import Settings
from mcsim.pmcx.simulating import Output, simulate
from mcsim.running import version

__all__ = [
    "detphoton",
    "dettime",
    "detweight",
    "gpuinfo",
    "mcxlab",
    "meanpath",
    "meanscat",
    "run",
    "version",
]


def run(cfg: Mapping[str, Any] | None = None, /, **keys: Any) -> dict[str, Any]:
    """Runs pmcx's dict, or its keys given by name.

    The result has `flux` and `stat`, and `detp`, `dref`, `seeds` and `vol` if they are asked for.
    With `polprop` it has `prop` too, with a column for each medium.
    `flux_errors` and `dref_errors` are standard errors.
    """
    return _simulated(Settings({**_one_dict(cfg or {}), **keys})).arrays


def mcxlab(cfg: Mapping[str, Any] | str, option: str = "cuda") -> Any:
    """As `run`, but `detp` is a dict of named columns, and patterns have a last axis of their own.

    `cfg` may also be "gpuinfo" or "version".
    """
    if option not in ("cuda", "opencl"):
        raise InputError(f"the option '{option}' is not supported")
    if isinstance(cfg, str):
        if cfg not in ("gpuinfo", "version"):
            raise InputError(f"expected a dict, 'gpuinfo' or 'version', and got '{cfg}'")
        return gpuinfo() if cfg == "gpuinfo" else version()
    settings = Settings(_one_dict(cfg))
    output = _simulated(settings)
    result = output.arrays
    if settings.patterns > 1:
        for name in result.keys() & {"flux", "flux_errors", "dref", "dref_errors"}:
            shape = (settings.patterns, -1, *result[name].shape[1:])
            result[name] = np.moveaxis(result[name].reshape(shape, order="F"), 0, -1)
    if "detp" in result:
        media = np.array(output.media if settings.is_polarised else cfg["prop"], float)
        result["detp"] = {
            **detphoton(result["detp"], len(media) - 1, output.columns),
            "prop": media,
            "unitinmm": output.grid.unit,
            "data": result["detp"],
        }
    return result


def _one_dict(cfg: object) -> Mapping[str, Any]:
    if not isinstance(cfg, Mapping):
        raise InputError(f"expected one dict for each call, and got a {type(cfg).__name__}")
    return cfg


def _simulated(settings: Settings) -> Output:
    output = simulate(settings)
    for message in output.warnings:
        warnings.warn(message, RunWarning, stacklevel=3)
    return output


if TYPE_CHECKING:
    __version__: str
else:  # Else a type checker would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return version()
        raise AttributeError(
            f"mcsim.pmcx has no {name!r}; helpers that do not simulate, such as bench, mcxcreate "
            "and cwdref, still come from pmcx itself"
        )
