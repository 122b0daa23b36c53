# shellcheck shell=bash
# Sourced by the other scripts: installs packages, looks for a GPU, and builds.
#
#   MCSIM_BUILD_DIR             where to build (default: build, in the repository)
#   MCSIM_CMAKE_ARGS            further options for CMake, which override those chosen here
#   CMAKE_BUILD_PARALLEL_LEVEL  how many jobs run at once (default: one for each core)

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." || exit
build_dir=${MCSIM_BUILD_DIR:-build}
venv=$(readlink -m "$build_dir/venv")
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

build_packages=(g++ make cmake libcli11-dev libhdf5-dev libspdlog-dev libyaml-cpp-dev
  nlohmann-json3-dev zlib1g-dev)
# Without one of these, the build refuses the file format that needs it.
build_packages+=(libassimp-dev libgdcm-dev liblzma-dev libnifti2-dev libpng-dev libpugixml-dev)
build_packages+=(libxrl-dev python-fisx-common) # X-ray data
build_packages+=(libopenmpi-dev openmpi-bin)
test_packages=(libgtest-dev libgmock-dev python3-venv)
# Tests are left out without these, and not every release or processor has them.
optional_test_packages=(librocrand-dev ocl-icd-opencl-dev pocl-opencl-icd)
optional_test_packages+=(mold) # links the tests sooner
if [[ $(uname -m) == x86_64 ]]; then
  test_packages+=(qemu-user) # plays older processors, to test the choice of instruction set
fi

say() { printf '==> %s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>&1) == installed* ]]; }

# Prints those of the packages that apt offers. Asking takes a second, however many there are.
offered_among() {
  LC_ALL=C apt-cache policy "$@" 2>/dev/null | awk -F: '/^[^ ]/ { name = $1 } /Candidate: [0-9]/ { print name }'
}

# Installs those of the given Debian packages that are missing. Where it cannot, it names them
# and returns, since the same software may have been installed in another way.
install_packages() (
  if ! has apt-get; then
    say "There is no apt-get here. Going on, but the equivalents of these are needed: $*"
    return
  fi
  local package missing=() offered=() as_root=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! has sudo; then
      say "There is no sudo here. Going on, but root should run: apt-get install ${missing[*]}"
      return
    fi
    as_root=(sudo)
  fi
  # Scripts that run side by side take turns, until this subshell ends.
  exec 9</etc/apt
  flock 9
  say "Installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update || say "Some package lists could not be updated."
  # One unknown name would stop apt-get from installing the rest.
  mapfile -t offered < <(offered_among "${missing[@]}")
  for package in "${missing[@]}"; do
    [[ " ${offered[*]} " == *" $package "* ]] || say "Going on without $package, which apt does not offer here."
  done
  ((${#offered[@]})) || return 0
  "${apt[@]}" install --yes --no-install-recommends "${offered[@]}" ||
    say "Going on, although these could not be installed: ${offered[*]}"
)

install_build_packages() { install_packages "${build_packages[@]}"; }

install_test_packages() {
  install_packages "${build_packages[@]}" "${test_packages[@]}" "${optional_test_packages[@]}"
}

# Makes $venv, with all that the Python package and its tests need.
install_python_environment() {
  # Debian optimises its Python with profiles. One that pyenv has built is about a fifth slower.
  local python=python3
  if is_installed python3-venv; then python=/usr/bin/python3; fi
  [[ -x $venv/bin/pip ]] || "$python" -m venv "$venv"
  local pip=("$venv/bin/pip" --quiet --disable-pip-version-check)
  if ! cmp --silent pyproject.toml "$venv/pyproject.toml"; then
    say "Installing Python packages in $venv"
    # pip cannot install requirements alone. The tests take the package from python/.
    SKBUILD_WHEEL_CMAKE=false "${pip[@]}" install --no-compile '.[test]'
    "${pip[@]}" uninstall --yes mcsim
    cp pyproject.toml "$venv"
  fi
}

has_nvidia_gpu() { [[ $(nvidia-smi --list-gpus 2>/dev/null) == *"GPU 0"* ]]; }

# Prints the path of an nvcc of release 12 or later, and fails if there is none.
find_nvcc() {
  local nvcc
  for nvcc in "${CUDACXX:-}" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" nvcc /usr/local/cuda/bin/nvcc; do
    if [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
      command -v "$nvcc"
      return
    fi
  done
  return 1
}

# Prints the value of CMAKE_CUDA_ARCHITECTURES for the cards in this machine.
cuda_architectures() {
  if [[ $(cmake --version) =~ version\ 3\.2[23]\. ]]; then # `native` came with CMake 3.24
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | sort -u | paste -sd ';'
  else
    echo native
  fi
}

# rocminfo lists a card only if /dev/kfd can be opened.
has_amd_gpu() { [[ $(PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin rocminfo 2>/dev/null) =~ Name:\ +gfx ]]; }

find_hipcc() { PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin command -v hipcc; }

# Prints the CMake options, one a line, for the GPU back end that this machine can run. A build
# has at most one, and CUDA comes first.
backend_options() {
  local nvcc hipcc
  if has_nvidia_gpu && nvcc=$(find_nvcc); then
    say "Found an NVIDIA GPU, and $nvcc to build for it."
    printf '%s\n' -DMCSIM_CUDA=ON -DMCSIM_HIP=OFF "-DMCSIM_NVCC=$nvcc" \
      "-DCMAKE_CUDA_ARCHITECTURES=$(cuda_architectures)"
    return
  elif has_amd_gpu && hipcc=$(find_hipcc); then
    say "Found an AMD GPU, and $hipcc to build for it."
    printf '%s\n' -DMCSIM_CUDA=OFF -DMCSIM_HIP=ON "-DMCSIM_HIPCC=$hipcc"
    return
  fi

  if has_nvidia_gpu; then
    say "Found an NVIDIA GPU, but no nvcc 12 or later, so only the CPU back end will be built.
    To use the GPU, install the CUDA toolkit from https://developer.nvidia.com/cuda-downloads
    (on Ubuntu 24.04 or later: sudo apt-get install nvidia-cuda-toolkit) and run this again.
    If it is installed already, set CUDA_HOME to its folder."
  elif [[ -e /dev/kfd ]]; then
    say "Found AMD's GPU driver, but no hipcc or no card that rocminfo lists, so only the CPU back
    end will be built. To use the GPU, install ROCm (sudo apt-get install hipcc librocrand-dev),
    check that you may write to /dev/kfd and run this again. If ROCm is installed already, set
    ROCM_PATH to its folder."
  else
    say "No NVIDIA or AMD GPU was found."
  fi
  printf '%s\n' -DMCSIM_CUDA=OFF -DMCSIM_HIP=OFF
}

# Configures the default preset for this machine, with the given CMake options.
configure() {
  local backends overrides avx512=OFF
  if grep -qsw avx512dq /proc/cpuinfo; then avx512=ON; fi
  mapfile -t backends < <(backend_options)
  read -ra overrides <<<"${MCSIM_CMAKE_ARGS:-}"
  cmake --preset default -B "$build_dir" "${backends[@]}" "-DMCSIM_AVX512=$avx512" "$@" \
    "${overrides[@]}"
}

build() { cmake --build "$build_dir" --parallel "$jobs"; }
