# A toolchain file that builds for 64-bit Arm on another processor, with Debian's cross compiler.
# Give CMAKE_SYSROOT a folder that holds the arm64 libraries, as scripts/check_arm does.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# Programs run during the build, so they are this machine's. All else must be Arm's.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# These programs would name this machine's libraries.
set(HDF5_C_COMPILER_EXECUTABLE "" CACHE FILEPATH "")
set(MCSIM_MPI OFF CACHE STRING "")
set(MCSIM_CUDA OFF CACHE STRING "")
set(MCSIM_HIP OFF CACHE STRING "")

# The core of Graviton 2. Grace and later Gravitons have all of its instructions.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1 -L "${CMAKE_SYSROOT}")
