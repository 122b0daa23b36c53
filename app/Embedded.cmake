# Compiles the examples into the program, so that it needs no file beside it.
set(configs ${PROJECT_SOURCE_DIR}/configs)
file(GLOB examples CONFIGURE_DEPENDS ${configs}/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})

set(example_rows "")
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  file(READ ${example} text)
  string(APPEND example_rows "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()

configure_file(embedded.hpp.in app/embedded.hpp @ONLY)
target_include_directories(mcsim_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
