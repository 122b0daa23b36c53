# Flags shared by every target of the project.
add_library(mcsim_options INTERFACE)
target_include_directories(mcsim_options INTERFACE ${PROJECT_SOURCE_DIR})

# The same bits everywhere: a multiply and an add fuse only where the source says fma().
target_compile_options(mcsim_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>")

# Nothing replaces a function of libmcsim.so, so they can be inlined into each other.
target_compile_options(mcsim_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)

# g++ 12 reports overlaps that cannot happen in `"text" + std::string`.
target_compile_options(mcsim_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

if(MCSIM_WERROR)
  target_compile_options(mcsim_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

if(MCSIM_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "MCSIM_FUZZ needs clang, for libFuzzer. scripts/fuzz sets it up.")
  endif()
  # ASan sees no index that is past a container's size but within its capacity.
  target_compile_definitions(mcsim_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_compile_options(mcsim_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()

if(MCSIM_SANITIZE OR MCSIM_FUZZ)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_options(mcsim_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  target_link_options(mcsim_options INTERFACE ${sanitizers})
endif()
