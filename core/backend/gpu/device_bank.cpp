#include "core/backend/gpu/device_bank.hpp"

#include <numeric>

#include "core/backend/gpu/kernels.hpp"

namespace mcsim::gpu {

DeviceBank::DeviceBank(int device, std::uint64_t size)
    : device_(device),
      size_(size),
      tiles_((size - 1) / SiteTiles::width + 1),
      parents_(size),
      children_(size),
      most_(1),
      ends_(size),
      tile_starts_(tiles_),
      census_(EntropyMesh::cells) {}

Bank DeviceBank::for_launch(std::uint64_t first, std::uint64_t count,
                            const FissionSite<float>* parents) {
  children_.clear(first, count);
  if (parents != nullptr) parents_.write(first, count, parents);
  return {parents != nullptr || has_combed_ ? parents_.data() + first : nullptr,
          children_.data() + first};
}

FissionCensus DeviceBank::comb(const EntropyMesh& mesh, double offset) {
  check(MCSIM_GPU_API(SetDevice)(device_), "combing fission sites");
  const SiteTiles tiles{children_.data(), static_cast<std::uint32_t>(size_),
                        static_cast<std::uint32_t>(tiles_), ends_.data(), tile_starts_.data()};
  most_.clear(0, 1);
  census_.clear(0, EntropyMesh::cells);
  count_sites(tiles, mesh, most_.data(), census_.data());

  FissionCensus census{};
  census_.read(0, census.size(), census.data());
  const std::uint64_t quanta = std::reduce(census.begin(), census.end());
  if (quanta == 0) return census;
  std::vector<std::uint64_t> starts(tiles_);
  tile_starts_.read(0, tiles_, starts.data());
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});
  tile_starts_.write(0, tiles_, starts.data());
  draw_sites(tiles, {quanta, size_, offset}, parents_.data());
  has_combed_ = true;
  return census;
}

std::vector<FissionSite<float>> DeviceBank::source() const {
  check(MCSIM_GPU_API(SetDevice)(device_), "copying out");
  std::vector<FissionSite<float>> sites(size_);
  parents_.read(0, size_, sites.data());
  return sites;
}

}  // namespace mcsim::gpu
