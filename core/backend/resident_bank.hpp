// A fission bank that stays in a device's memory from one generation to the next.
#pragma once

#include <array>
#include <vector>

#include "core/kernel/transport/comb.hpp"

namespace mcsim {

/// The quanta of a generation's fission neutrons in each cell of the EntropyMesh.
using FissionCensus = std::array<std::uint64_t, EntropyMesh::cells>;

/// Any thread may call it while the device's worker is idle.
class ResidentBank {
 public:
  ResidentBank() = default;
  ResidentBank(const ResidentBank&) = delete;
  ResidentBank& operator=(const ResidentBank&) = delete;
  virtual ~ResidentBank() = default;

  /// Draws the next generation's source from the sites of the one that has just run in full.
  virtual FissionCensus comb(const EntropyMesh& mesh, double offset) = 0;

  /// Copies out that source.
  [[nodiscard]] virtual std::vector<FissionSite<float>> source() const = 0;
};

}  // namespace mcsim
