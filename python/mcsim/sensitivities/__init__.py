"""The sensitivity of each channel to absorption, on a surface or in voxels."""

from mcsim.sensitivities.matrix import sensitivity

__all__ = ["sensitivity"]
