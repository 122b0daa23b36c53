// The fission sites in a GPU's memory.
#pragma once

#include "core/backend/gpu/runtime.hpp"
#include "core/backend/resident_bank.hpp"

namespace mcsim::gpu {

/// It holds either one launch's sites at a time or, as a ResidentBank, a whole generation's.
class DeviceBank final : public ResidentBank {
 public:
  static constexpr std::size_t bytes_per_site =
      2 * sizeof(FissionSite<float>) + sizeof(std::uint64_t);

  DeviceBank(int device, std::uint64_t size);

  /// Readies `count` entries from `first` for a launch. `parents` is in the host's memory, or null
  /// if the histories start at the last comb's sites or, before any comb, at the source.
  Bank for_launch(std::uint64_t first, std::uint64_t count, const FissionSite<float>* parents);

  void read_children(std::uint64_t count, FissionSite<float>* to) const {
    children_.read(0, count, to);
  }

  FissionCensus comb(const EntropyMesh& mesh, double offset) override;
  [[nodiscard]] std::vector<FissionSite<float>> source() const override;

 private:
  int device_;
  std::uint64_t size_, tiles_;
  bool has_combed_ = false;
  DeviceArray<FissionSite<float>> parents_, children_;
  DeviceArray<std::uint32_t> most_;  ///< The bits of a float.
  /// The quanta up to each site's end within its tile, those before each tile, and the census.
  DeviceArray<std::uint64_t> ends_, tile_starts_, census_;
};

}  // namespace mcsim::gpu
