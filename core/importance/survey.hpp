// What the search takes from a scenario's own physics, geometry and source. It calls the code that
// kernels run, so a new source or kind of collision needs nothing here.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/importance/fluorescence.hpp"
#include "core/setup/views.hpp"

namespace mcsim::importance {

/// One medium's rates in a unit length, by energy group. Scattering that leaves a particle going
/// straight on counts as none, and the rest as isotropic.
struct GroupConstants {
  std::vector<double> total, absorption;
  std::vector<double> transfer;  ///< The rows are the groups that weight leaves.
};

/// A particle of the source, where it is first inside the geometry.
struct SourceRay {
  Point point, direction;
  std::size_t group;
  double time;
};

/// Samples the source and the collisions of one case, and looks up its geometry. The scenario must
/// outlive it.
class Survey {
 public:
  explicit Survey(const Scenario& scenario);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey() = default;

  [[nodiscard]] std::size_t groups() const {
    return std::max<std::size_t>(energy_edges.size(), 2) - 1;
  }

  /// For X-rays and neutrons: the constants of a medium's material, and how much denser than those
  /// the medium is.
  std::pair<const GroupConstants*, double> constants_of(std::uint32_t medium);

  [[nodiscard]] LightRates light_in(std::size_t group, std::uint32_t medium) const {
    if (fluorescence) return fluorescence->rates(group, medium);
    return {media[medium].mua, media[medium].mus, media[medium].g};
  }

  const Scenario& scenario;
  const Frame frame;
  Media media;
  std::vector<double> energy_edges;  ///< They are those of the ImportanceMap.
  std::vector<SourceRay> rays;       ///< They are the same whatever the seed.
  /// Gives `no_medium` outside the geometry.
  std::function<std::uint32_t(const Vec3<float>&)> medium_at;
  /// Where a ray from a point and in a direction is first inside the geometry, if it ever is.
  std::function<std::optional<Point>(const Point&, const Point&)> entry_of;
  std::optional<Fluorescence> fluorescence;

 private:
  HostTables tables_;
  std::function<GroupConstants(std::uint32_t)> sample_;
  std::map<MaterialIndex, std::pair<GroupConstants, double>> by_material_;  ///< With the density.
};

}  // namespace mcsim::importance
