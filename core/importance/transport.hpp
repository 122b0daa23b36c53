// A quick, rough solution of the transport equation and of its adjoint, on a mesh.
#pragma once

#include "core/importance/matter.hpp"

namespace mcsim::importance {

/// Fields by slice of time. A steady problem has one slice.
using TimeFields = std::vector<GroupFields>;

/// Even slices of the kernel's time.
struct TimeSlices {
  std::size_t count = 1;
  double start = 0, duration = infinity;  ///< The duration is that of one slice.

  /// Returns the edges of the slices in the world's time, given the frame's epoch.
  [[nodiscard]] std::vector<double> edges(double epoch) const {
    std::vector<double> all;
    for (std::size_t slice = 0; slice <= count; ++slice)
      all.push_back(epoch + start + duration * static_cast<double>(slice));
    return all;
  }
};

/// Light diffuses. X-rays and neutrons stream from each collision, group by group, and diffuse only
/// once they have scattered several times within a group. Time goes by implicit steps, and a dye
/// keeps what it has absorbed from one to the next.
class RoughTransport {
 public:
  RoughTransport(const Survey& survey, const Matter& matter, TimeSlices slices, int threads);

  /// Returns the fluence of the source.
  [[nodiscard]] TimeFields forward() const;
  /// Returns the importance for a score to which a unit fluence in each cell adds `response`.
  [[nodiscard]] TimeFields adjoint(const TimeFields& response) const;

  /// The mean of `importance` where the source's histories first check their windows.
  [[nodiscard]] double mean_at_source(const TimeFields& importance) const;

  /// The photons that dyes emit for each history, in the `fluence` that `forward` gave.
  [[nodiscard]] double emitted(const TimeFields& fluence) const;

 private:
  enum class Equation { forward, adjoint };

  void follow_ray(const SourceRay& ray);
  void add_transfers(const GroupFields& fluence, std::size_t group, Equation equation,
                     Field& source) const;
  [[nodiscard]] Field solve_group(std::size_t group, const Field& source) const;
  [[nodiscard]] GroupFields solve_groups(const GroupFields& source, Equation equation) const;
  [[nodiscard]] GroupFields solve(GroupFields source, Equation equation, Field& excited) const;
  [[nodiscard]] double share_delayed(std::size_t cell) const;
  void carry_over(const GroupFields& fluence, GroupFields& source) const;

  const Matter& matter_;
  Particle particle_;
  bool is_fastest_first_;  ///< Neutron groups start with the fastest, but energies rise.
  TimeSlices slices_;
  int threads_;
  double rays_;
  int passes_ = 1;  ///< The groups are solved again if particles also gain energy.
  GroupFields uncollided_;
  GroupFields first_checks_;  ///< How often histories first check their windows in each cell.
};

}  // namespace mcsim::importance
