// Turns a scenario into the plain views that kernels take. `make_problem` builds them all, and the
// functions after it each build one part.
#pragma once

#include <variant>

#include "core/kernel/transport/problem.hpp"
#include "core/scenario/scenario.hpp"
#include "core/scenario/spatial/floats.hpp"
#include "core/setup/frame.hpp"
#include "core/setup/media.hpp"
#include "core/setup/outputs.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim {

/// Every pair of a physics and a geometry that has kernels, which core/backend/CMakeLists.txt
/// builds.
template <class... Physics>
using InEveryGeometry = std::variant<Problem<Physics, Layers>..., Problem<Physics, Voxels>...,
                                     Problem<Physics, Solids>..., Problem<Physics, Tetrahedra>...,
                                     Problem<Optical, SmoothVoxels>, Problem<Neutron, Cells>,
                                     Problem<ContinuousNeutron, Cells>>;
using AnyProblem = InEveryGeometry<Optical, Xray, Neutron, ContinuousNeutron>;

/// A case's tallies, by the kind of event that they score.
using TallyLists = std::array<std::vector<TallyView>, event_kinds>;

/// A problem's tables may be in a GPU's memory, so `tallies` gets the host's copy if it is not
/// null.
AnyProblem make_problem(const Scenario& scenario, const Outputs& outputs, TableStore& store,
                        TallyLists* tallies = nullptr);
/// The same for the cases of one walk, whose bins follow one another.
AnyProblem make_problem(std::span<const Scenario> cases, const Outputs& outputs, TableStore& store,
                        TallyLists* tallies = nullptr);

/// The scenario that a case's histories walk through, which absorbs less if that walk is shared.
Scenario walked(Scenario scenario);

/// Whether a GPU may run the two in one launch, which asks that their flights and collisions read
/// the same constants.
bool share_launches(const Scenario& a, const Scenario& b);
/// The same for the cases of two walks.
bool walks_share_launches(std::span<const Scenario> a, std::span<const Scenario> b);

/// The branches that may wait in one lane, if memory allows; 0 if histories never branch.
std::uint32_t stack_depth_wanted(const Scenario& scenario);

/// Returns how many words each waiting branch takes.
std::uint32_t stack_level_words_of(const AnyProblem& problem);
/// Returns how many of those are for its LightState.
std::uint32_t light_words_of(const AnyProblem& problem);

/// Returns the words of one lane's PathLedger and Trails, or 0 if histories keep none.
std::size_t trail_words(const AnyProblem& problem, std::uint32_t stack_depth);

/// A bound on the detectors that can take one history.
std::uint32_t most_hits_per_history(const Scenario& scenario);

Optical make_optical(const Scenario& scenario, const Media& media, TableStore& store);
Layers make_geometry(const Scenario& scenario, const Frame& frame, const LayerStack& stack,
                     Media& media, TableStore& store);
Voxels make_geometry(const Scenario& scenario, const Frame& frame, const VoxelGrid& grid,
                     Media& media, TableStore& store);
/// A grid that has cuts needs this in place of `make_geometry`.
SmoothVoxels make_smooth_voxels(const Scenario& scenario, const Frame& frame, const VoxelGrid& grid,
                                Media& media, TableStore& store);
Solids make_geometry(const Scenario& scenario, const Frame& frame, const SolidSet& set,
                     Media& media, TableStore& store);
Tetrahedra make_geometry(const Scenario& scenario, const Frame& frame, const TetrahedralMesh& mesh,
                         Media& media, TableStore& store);

Cells make_geometry(const Scenario& scenario, const Frame& frame, const CellSet& set, Media& media,
                    TableStore& store);

/// Returns `use(geometry)` for the view of the scenario's geometry, whichever kind that is.
template <class Use>
auto with_geometry(const Scenario& scenario, const Frame& frame, Media& media, TableStore& store,
                   Use use) {
  if (const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape); grid && grid->cuts)
    return use(make_smooth_voxels(scenario, frame, *grid, media, store));
  return std::visit(
      [&](const auto& shape) { return use(make_geometry(scenario, frame, shape, media, store)); },
      scenario.geometry.shape);
}

/// A copy for straight rays that only measure the geometry. Those must end at the mirrors of cells.
template <class Geometry>
Geometry for_measuring(Geometry geometry) {
  if constexpr (std::is_same_v<Geometry, Cells>) geometry.is_open = true;
  return without_beam(geometry);
}

/// Makes those tables of the geometry that take long, and that Scenario::setup then remembers.
void prepare_geometry(const Scenario& scenario);
Neutron make_neutron(const Scenario& scenario, const Media& media, TableStore& store);
ContinuousNeutron make_continuous(const Scenario& scenario, const Media& media, TableStore& store);
/// `source` is the scenario's, or a part of its mix.
Beam make_beam(const Scenario& scenario, const Source& source, const Frame& frame,
               TableStore& store);
/// Makes the same beam with its centre at the origin.
Beam make_centred_beam(const Scenario& scenario, const Source& source, const Frame& frame,
                       TableStore& store);
/// Returns a frame at the source's centre, with z along its direction.
Frame frame_at(const Source& source);
double share_of_histories(const Scenario& scenario, const Source& beam);
Mix make_mix(const Scenario& scenario, const Frame& frame, TableStore& store);
Importance make_importance(const Scenario& scenario, const Frame& frame, TableStore& store);
/// Returns an importance that is the same everywhere. A steered scenario runs with this until
/// `resolve_splitting` has found its own.
ImportanceMap even_importance(const Scenario& scenario);
WeightWindows make_windows(const Scenario& scenario, const Frame& frame, TableStore& store);
TallyPoints make_points(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                        const Media& media, TableStore& store);
Panels make_panels(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                   TableStore& store);
PanelView make_panel(const Scenario& scenario, const Frame& frame, const Tally& tally,
                     TableStore& store);
PulseTallies make_pulses(const Scenario& scenario, const Outputs& outputs, const Media& media,
                         TableStore& store);
/// Returns TallyView::response. Kerma at a point is that of the `material` there.
const CurvePiece<float>* make_response(const Scenario& scenario, const Tally& tally,
                                       TableStore& store,
                                       std::optional<MaterialIndex> material = {});
TallyLists tally_lists(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                       const Media& media, TableStore& store);
Tallies make_tallies(const Scenario& scenario, const TallyLists& lists, TableStore& store);

/// For the detectors and the measures, `scenario` is the walk that all the `cases` share.
Detectors make_detectors(const Scenario& scenario, std::span<const Scenario> cases,
                         const Frame& frame, const Outputs& outputs, const Media& media,
                         TableStore& store);
Measures make_measures(const Scenario& scenario, std::span<const Scenario> cases,
                       const Frame& frame, const Outputs& outputs, const Media& media,
                       TableStore& store);
/// Makes the measure of the tally with this number.
Measure make_measure(const Scenario& scenario, std::span<const Scenario> cases, const Frame& frame,
                     std::size_t number, const Output& output, const Media& media,
                     TableStore& store);
TrailLayout make_trails(const Scenario& scenario, const Outputs& outputs, const Media& media,
                        TableStore& store);
Tones make_tones(const Tally& tally, const Frame& frame, TableStore& store);

/// Whether a Meter scores the tally.
inline bool is_measure(const Scenario& scenario, const Tally& tally) {
  return !info_of(tally.score).is_replayed &&
         (scenario.walk || needs_ledger(tally) || tally.reads_polarisation());
}
/// Returns the estimators that suit the tally in some material of the scenario.
Estimators estimators_for(const Scenario& scenario, const Tally& tally);
FlightSampling make_sampling(const Scenario& scenario, const Tally& tally);
TallyView make_tally(const Scenario& scenario, const Frame& frame, const Tally& tally,
                     std::uint64_t first_bin, const Media& media, TableStore& store);
/// `zero` is the axis's coordinate at the kernel's 0.
Filter make_filter(const Axis& axis, double zero, std::uint32_t stride, TableStore& store);

/// A source's position in the world, moved just clear of any face that it is near but not on.
Point on_its_own_side(const Scenario& scenario, const Frame& frame, const Point& point);

/// Returns GridAxis::tolerance, with the kernel's origin at `origin` in the grid's own coordinates.
double grid_tolerance(const VoxelGrid& grid, const Point& origin, int axis);

bool tracks_by_woodcock(const Scenario& scenario);

/// Returns the hashed seed. Separate views each have their own, or their noise would be alike.
std::uint64_t stream_key(const Scenario& scenario);

/// Returns the value of Solids::least_scale.
double solids_scale(const Scenario& scenario);

/// The kinds of the low and high outer faces along an axis.
OuterFaces outer_faces(const Geometry& geometry, int axis);

/// Returns the central ray of a beam with a flat spot. If that ray comes from outside, then the
/// whole beam is taken to. Other sources have none, and nor has a distant one, which is outside
/// anyway.
std::optional<Ray<float>> flat_beam_centre(const Scenario& scenario, const Frame& frame);

/// A pose in the world, as kernels see it.
inline RigidFrame<float> in_frame(const Frame& frame, const Pose& pose) {
  return {narrow(frame.point(pose.origin)), narrow(frame.vector(pose.axes[0])),
          narrow(frame.vector(pose.axes[1])), narrow(frame.vector(pose.axes[2]))};
}

/// The medium of the surroundings: a material, or the vacuum that follows them all.
inline std::uint32_t surroundings(const Scenario& scenario,
                                  std::optional<MaterialIndex> chosen = {}) {
  const auto vacuum = static_cast<MaterialIndex>(scenario.materials.size());
  return chosen.value_or(scenario.geometry.outside.value_or(vacuum));
}

/// Returns the refractive index of a medium that `surroundings` gave.
inline double index_of_surroundings(const Scenario& scenario, std::uint32_t medium) {
  return medium < scenario.materials.size() ? scenario.materials[medium].optical.n : 1;
}

/// Returns the filter of an image's columns, for `side` 0, or of its rows.
template <class Instrument>
Filter pixel_filter(const Instrument& instrument, int side, TableStore& store) {
  return make_filter(pixel_axis(instrument.size, instrument.pixels, side), 0,
                     static_cast<std::uint32_t>(side == 0 ? 1 : instrument.pixels[0]), store);
}

/// From a coordinate to the number of its cell, among even cells. Both are raised by a few units in
/// the last place, so that rounding never puts a point on an edge into the cell below.
struct CellScale {
  float scale, offset;
};
CellScale cell_scale(double from, double width);

}  // namespace mcsim
