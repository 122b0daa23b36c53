# A project of its own, built against an installed mcsim:
#
#   cmake --install build --prefix ~/.local
#   cmake -S core/example -B build-example -DCMAKE_PREFIX_PATH=~/.local
#   cmake --build build-example && build-example/example configs/slab.yaml
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(mcsim 0.1 REQUIRED)

add_executable(example example.cpp)
target_link_libraries(example PRIVATE mcsim::core)
