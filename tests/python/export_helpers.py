"""A study with awkward names and axes, and the usual reader of each format."""

import pandas as pd
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

STUDY = """
histories: 300
materials: {"=1+1": {mua: 0.2, mus: 2}, 'é, "b"': {}}
geometry: {layers: [{material: "=1+1", thickness: 2}]}
sources: {left: {}, "-right": {position: [0.5, 0, 0]}}
detectors: {"@top": {position: [0, 0, 0], radius: 1}}
records: true
tallies:
  film:
    score: fluence
    bins:
      t: {from: 0, to: 0.012, count: 3}
      z: {from: 0, to: 2, count: 4}
      y: {from: -1, to: 1, count: 1}
      x: {from: -1, to: 2, count: 5}
  face: {score: reflectance, bins: {x: {edges: [-1, 0, 1, 2]}, y: {from: -1, to: 1, count: 4}}}
  paths: {score: jacobian, bins: {x: {from: -1, to: 1, count: 2}, z: {from: 0, to: 2, count: 3}}}
  rings: {score: absorption, bins: {r: {from: 0, to: 1, count: 2}, z: {from: 0, to: 2, count: 2}}}
  uneven: {score: absorption, bins: {x: {edges: [0, 1]}, z: {edges: [0, 0.5, 2]}}}
  summary: {score: absorption, bins: {material: all}}
sweep:
  rows: [{colour: 700 nm, materials.=1+1.g: 0.1}, {colour: 800.5 nm, materials.=1+1.g: 0.2}]
"""


def read_csv(path):
    # The default parser of older pandas can miss a float's last bit.
    return pd.read_csv(path, dtype=str).apply(as_numbers)


def as_numbers(column):
    try:
        return column.map(float)
    except ValueError:
        return column


def vtk_reader(path):
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader


def cell_array(image, name):
    shape = [points - 1 for points in reversed(image.GetDimensions())]
    return vtk_to_numpy(image.GetCellData().GetArray(name)).reshape(shape)
