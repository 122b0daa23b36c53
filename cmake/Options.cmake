# The compilers that can build the project, and the flags shared by all its targets.

# Kernels are written in the vector types of g++ and clang, and the rest in C++20.
set(oldest_GNU 12)
set(oldest_Clang 14)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}, but mcsim "
    "needs g++ ${oldest_GNU} or later, or clang ${oldest_Clang} or later. Install one or load its "
    "module, remove ${CMAKE_BINARY_DIR}, and name the compiler, as in CXX=g++-${oldest_GNU}.")
elseif(NOT DEFINED oldest_${CMAKE_CXX_COMPILER_ID})
  # The compilers of Intel and NVIDIA take liberties with arithmetic unless told not to.
  message(WARNING "mcsim is tested with g++ and clang, not with ${CMAKE_CXX_COMPILER_ID}. If it "
    "builds, run the test PinnedBits to see whether a seed gives the same bits.")
endif()

add_library(mcsim_options INTERFACE)
target_include_directories(mcsim_options INTERFACE ${PROJECT_SOURCE_DIR})

# The same bits everywhere: a multiply and an add fuse only where the source says fma().
target_compile_options(mcsim_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>")

# `char` has no sign on Arm, unless it is given the one that it has on x86. g++ also notes there that
# releases before 10 passed some small structs in other registers.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(mcsim_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-fsigned-char;-Wno-psabi>")
endif()

# Nothing replaces a function of libmcsim.so, so they can be inlined into each other.
target_compile_options(mcsim_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)

# g++ 12 reports overlaps that cannot happen in `"text" + std::string`.
target_compile_options(mcsim_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

# Collecting garbage takes a tenth of the time of g++. This makes it start at 800 MB, not at 256 MB.
target_compile_options(mcsim_options INTERFACE
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=400000>)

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
