add_library(mcsim_scenario_io STATIC
  ct.cpp
  detectors.cpp
  document.cpp
  fields.cpp
  geometry.cpp
  grid_files.cpp
  head.cpp
  identity.cpp
  instruments.cpp
  lattice.cpp
  map_writer.cpp
  materials.cpp
  neutron_checks.cpp
  neutron_material.cpp
  node.cpp
  numbers.cpp
  optical_material.cpp
  optical_spectrum.cpp
  probe.cpp
  probe_layout.cpp
  probe_placement.cpp
  probe_snapping.cpp
  regions.cpp
  series.cpp
  shapes.cpp
  solids.cpp
  source.cpp
  source_forms.cpp
  spectrum.cpp
  spectrum_file.cpp
  spelling.cpp
  sweep.cpp
  sweep_table.cpp
  tallies.cpp
  targets.cpp
  tetrahedra.cpp
  top_level.cpp
  units.cpp
  voxel_cuts.cpp
  voxels.cpp
  xray_material.cpp
  xray_source.cpp)
target_link_libraries(mcsim_scenario_io
  PUBLIC mcsim_model
  PRIVATE mcsim_io_common mcsim_mesh_io mcsim_mgxs mcsim_probe_io mcsim_volume_io
    yaml-cpp::yaml-cpp ZLIB::ZLIB)
