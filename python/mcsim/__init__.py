"""Runs mcsim and analyses its results."""

from importlib import import_module
from typing import TYPE_CHECKING

from mcsim.errors import InputError, McsimError, RunError, RunWarning

if TYPE_CHECKING:
    from mcsim import pmcx
    from mcsim.anatomy.amounts import volumes
    from mcsim.anatomy.bins import labels, maps, on_axes
    from mcsim.comparison import Comparison, compare
    from mcsim.detected import records
    from mcsim.dose_volumes import dose_volume
    from mcsim.exports import export
    from mcsim.fitting import Fit, fit
    from mcsim.inverting import invert
    from mcsim.meshes import Mesh, read_mesh
    from mcsim.pictures import plot
    from mcsim.pictures.scenes import view
    from mcsim.polarisation import apply_mueller, degree_of_polarization, mueller_matrix
    from mcsim.radiographs import radiograph
    from mcsim.reporting import report
    from mcsim.results import open
    from mcsim.reweighting import reweight
    from mcsim.running import run
    from mcsim.scalp import scalp_positions
    from mcsim.sensitivities import sensitivity
    from mcsim.speckle import speckle_contrast

    __version__: str

__all__ = [
    "Comparison",
    "Fit",
    "InputError",
    "McsimError",
    "Mesh",
    "RunError",
    "RunWarning",
    "apply_mueller",
    "compare",
    "degree_of_polarization",
    "dose_volume",
    "export",
    "fit",
    "invert",
    "labels",
    "maps",
    "mueller_matrix",
    "on_axes",
    "open",
    "plot",
    "pmcx",
    "radiograph",
    "read_mesh",
    "records",
    "report",
    "reweight",
    "run",
    "scalp_positions",
    "sensitivity",
    "speckle_contrast",
    "view",
    "volumes",
]

# The `mcsim` command starts through this package, and must not wait for xarray to load.
_MODULES = {
    "Comparison": "comparison",
    "Fit": "fitting",
    "Mesh": "meshes",
    "apply_mueller": "polarisation",
    "compare": "comparison",
    "degree_of_polarization": "polarisation",
    "dose_volume": "dose_volumes",
    "export": "exports",
    "fit": "fitting",
    "invert": "inverting",
    "labels": "anatomy.bins",
    "maps": "anatomy.bins",
    "mueller_matrix": "polarisation",
    "on_axes": "anatomy.bins",
    "open": "results",
    "plot": "pictures",
    "radiograph": "radiographs",
    "read_mesh": "meshes",
    "records": "detected",
    "report": "reporting",
    "reweight": "reweighting",
    "run": "running",
    "scalp_positions": "scalp",
    "sensitivity": "sensitivities",
    "speckle_contrast": "speckle",
    "view": "pictures.scenes",
    "volumes": "anatomy.amounts",
}

if not TYPE_CHECKING:  # Else a type checker would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("mcsim.running").version()
        if name == "pmcx":
            return import_module("mcsim.pmcx")
        if name not in _MODULES:
            raise AttributeError(f"module 'mcsim' has no attribute {name!r}")
        return getattr(import_module(f"mcsim.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
