add_library(mcsim_mesh_io STATIC element_file.cpp gmsh.cpp ply.cpp surface_file.cpp)
target_link_libraries(mcsim_mesh_io PUBLIC mcsim_model PRIVATE mcsim_io_common mcsim_volume_io)

target_compile_definitions(mcsim_mesh_io PRIVATE MCSIM_HAS_ASSIMP=$<TARGET_EXISTS:assimp::assimp>)
if(TARGET assimp::assimp)
  target_link_libraries(mcsim_mesh_io PRIVATE assimp::assimp)
endif()
