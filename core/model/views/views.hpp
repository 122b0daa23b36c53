// Turns a scenario into the plain views that kernels take.
#pragma once

#include <variant>

#include "core/model/outputs.hpp"
#include "core/model/scenario.hpp"
#include "core/model/views/table_store.hpp"
#include "core/transport/problem.hpp"

namespace mcsim {

/// core/backend/CMakeLists.txt builds the kernels of each.
template <class... Physics>
using InEveryGeometry = std::variant<Problem<Physics, Layers>..., Problem<Physics, Voxels>...,
                                     Problem<Physics, Solids>...>;
using AnyProblem = InEveryGeometry<Optical, SplitOptical, Xray, Neutron>;

AnyProblem make_problem(const Scenario& scenario, const Outputs& outputs, TableStore& store);

/// Whether a GPU may run the two in one launch, which asks that their flights and collisions read
/// the same constants.
bool share_launches(const Scenario& a, const Scenario& b);

/// Of cases that share their launches.
std::vector<AnyProblem> make_problems(const std::vector<Scenario>& scenarios,
                                      const std::vector<Outputs>& outputs, TableStore& store);

/// The branches that may wait in one lane, if memory allows; 0 if histories never branch.
std::uint32_t stack_depth_wanted(const Scenario& scenario);

/// A bound on the detectors that can take one history.
std::uint32_t most_hits_per_history(const Scenario& scenario);

/// What fills a region. Each material is a medium, with its own index; vacuum follows them, and
/// then the variants that property maps make.
struct HostMedium {
  MaterialIndex material;
  float mua, mus, g, n;
  float density;  ///< In g/cm3.
};
using Media = std::vector<HostMedium>;

Media media_of(const Scenario& scenario);
Optical make_optical(const Scenario& scenario, const Media& media, TableStore& store);
Layers make_geometry(const Scenario& scenario, const LayerStack& stack, Media& media,
                     TableStore& store);
Voxels make_geometry(const Scenario& scenario, const VoxelGrid& grid, Media& media,
                     TableStore& store);
Solids make_geometry(const Scenario& scenario, const SolidSet& set, Media& media,
                     TableStore& store);
Neutron make_neutron(const Scenario& scenario, TableStore& store);
Beam make_beam(const Scenario& scenario, TableStore& store);
Mix make_mix(const Scenario& scenario, TableStore& store);
Branching make_branching(const Scenario& scenario, TableStore& store);
Tallies make_tallies(const Scenario& scenario, const Outputs& outputs, const Media& media,
                     TableStore& store);

Detectors make_detectors(const Scenario& scenario, const Outputs& outputs, const Media& media,
                         TableStore& store);
Binning make_binning(const Tally& tally, std::uint64_t first_bin, const Media& media,
                     TableStore& store);
BinAxis make_axis(const Axis& axis, std::uint32_t stride, TableStore& store);

bool tracks_by_woodcock(const Scenario& scenario, const VoxelGrid& grid);

/// Solids::least_scale.
double solids_scale(const Scenario& scenario);

/// The kinds of the low and high outer faces along an axis.
OuterFaces outer_faces(const Geometry& geometry, int axis);

/// Whether the source is a beam with a flat spot, all of which should come from outside if its
/// centre does.
bool is_flat_beam(const Source& source);

/// The medium of the surroundings: a material, or the vacuum that follows them all.
inline std::uint32_t surroundings(const Scenario& scenario,
                                  std::optional<MaterialIndex> chosen = {}) {
  const auto vacuum = static_cast<MaterialIndex>(scenario.materials.size());
  return chosen.value_or(scenario.geometry.outside.value_or(vacuum));
}

/// From a coordinate to the number of its cell, among even cells. Both are raised by a few units in
/// the last place, so that rounding never puts a point on an edge into the cell below.
struct CellScale {
  float scale, offset;
};
CellScale cell_scale(double from, double width);

/// Rounds to float, with `endless` for infinity.
inline float narrow(double value) { return value > endless ? endless : static_cast<float>(value); }

inline Vec3<float> narrow(const Point& point) {
  return {narrow(point[0]), narrow(point[1]), narrow(point[2])};
}

}  // namespace mcsim
