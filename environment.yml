# All that mcsim needs to build without root:
#
#   micromamba create -f environment.yml     # or conda env create, or mamba
#   micromamba activate mcsim
#   pip install .                            # or cmake -B build && cmake --build build -j
#
# For a GPU, load the cluster's CUDA or ROCm first. For several nodes, leave out openmpi and load the
# cluster's MPI, which knows its network. NIfTI files also need nifti_clib's nifti2, which conda-forge
# lacks; docs/reference/building.md says how to add it.
name: mcsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=13  # nvcc 12 and 13 both accept it
  - gxx=13
  - cmake>=3.22
  - make
  - assimp
  - cli11
  - fisx  # for its table of X-ray cross sections
  - gdcm
  - hdf5=*=nompi*
  - liblzma-devel
  - libpng
  - nlohmann_json
  - openmpi
  - pip
  - spdlog
  - pugixml
  - xraylib
  - yaml-cpp
  - zlib
