"""The geometry of a scenario or a result: what lies where, and its sources and detectors.

The program answers from the kernels' own geometry (`locator`). A result whose geometry came from
voxels or meshes holds a copy instead (`stored`), since those files may have gone.
"""

from mcsim.anatomy.scene import Anatomy, Beam, Camera, Detector, Panel, Samples, TallyBounds
from mcsim.anatomy.studies import Study, anatomy_of

__all__ = [
    "Anatomy",
    "Beam",
    "Camera",
    "Detector",
    "Panel",
    "Samples",
    "Study",
    "TallyBounds",
    "anatomy_of",
]
