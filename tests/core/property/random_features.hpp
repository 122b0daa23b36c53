// The features of a random scenario that several of its parts must agree on.
#pragma once

#include "core/scenario/materials.hpp"
#include "tests/core/property/dice.hpp"

namespace mcsim::test::random_world {

enum class Shape { layers, voxels, solids, tetrahedra, cells };
enum class Splitting { none, by_depth, automatic, toward };
enum class Fission { none, fixed_source, eigenvalue };

/// Each feature is drawn without regard to the others, so that every pair of them occurs. Only then
/// are those dropped that mcsim refuses together.
class Features {
 public:
  Features(Particle particle, std::uint64_t seed, bool is_compared)
      : particle_(particle), is_compared_(is_compared), dice_(seed) {
    if (is_compared_) {
      splitting_ = dice_.pick({Splitting::automatic, Splitting::toward});
      if (criticality()) fission_ = Fission::fixed_source;
      has_until_ = has_sweep_ = false;
    }
    drop_refused_pairs();
  }

 protected:
  [[nodiscard]] bool light() const { return particle_ == Particle::optical; }
  [[nodiscard]] bool xrays() const { return particle_ == Particle::xray; }
  [[nodiscard]] bool neutrons() const { return particle_ == Particle::neutron; }
  [[nodiscard]] bool in_groups() const { return neutrons() && !has_nuclides_; }
  /// If this is set, every material is fuel and the source is within it, so that no generation is
  /// empty.
  [[nodiscard]] bool criticality() const { return fission_ == Fission::eigenvalue; }

  Particle particle_;
  /// If this is set, the run is steered, to be compared with a plain run. That needs hits, so its
  /// source is near the middle and no material is opaque.
  bool is_compared_;
  Dice dice_;
  Shape shape_ = neutrons() && dice_.chance(0.35)
                     ? Shape::cells
                     : dice_.pick({Shape::layers, Shape::voxels, Shape::voxels, Shape::solids,
                                   Shape::solids, Shape::tetrahedra});
  // The search for an importance takes much longer than such small runs do. So does finding the
  // masses of bins and the volumes of regions, unless the geometry is simple. So these are rare.
  Splitting splitting_ =
      dice_.chance(0.06)
          ? dice_.pick({Splitting::automatic, Splitting::toward})
          : dice_.pick({Splitting::none, Splitting::none, Splitting::none, Splitting::by_depth});
  bool may_weigh_ = shape_ <= Shape::voxels || dice_.chance(0.06);
  bool may_name_ = may_weigh_ && dice_.chance(shape_ == Shape::voxels ? 0.5 : 0.8);
  bool woodcock_ = dice_.chance(0.4);
  bool has_detectors_ = dice_.chance(0.35), has_points_ = dice_.chance(0.25);
  bool has_sources_ = dice_.chance(0.1), has_sweep_ = dice_.chance(light() ? 0.15 : 0.05);
  bool has_until_ = dice_.chance(0.1);

  bool has_one_index_ = light() && dice_.chance(0.25);
  bool is_polarised_ = light() && dice_.chance(0.3);
  bool is_mueller_ = is_polarised_ && dice_.chance(0.3);
  bool is_birefringent_ = is_polarised_ && dice_.chance(0.3);
  bool has_dye_ = light() && dice_.chance(0.3);
  bool has_spectra_ = has_dye_ && dice_.chance(0.4);
  bool has_camera_ = light() && dice_.chance(0.25);
  bool has_delays_ = light() && dice_.chance(0.2);
  bool has_adjoint_ = light() && has_detectors_ && dice_.chance(0.25);
  bool has_probe_ = light() && has_detectors_ && dice_.chance(0.15);
  bool has_maps_ = !neutrons() && shape_ == Shape::voxels && dice_.chance(0.4);
  bool has_wavelength_ = light() && (dice_.chance(0.3) || has_spectra_ || is_birefringent_ ||
                                     has_delays_ || has_probe_ || has_maps_);

  bool has_panel_ = xrays() && dice_.chance(0.25), has_pulses_ = xrays() && dice_.chance(0.25);

  bool has_nuclides_ = neutrons() && dice_.chance(0.5);
  Fission fission_ = neutrons() && dice_.chance(0.45)
                         ? dice_.pick({Fission::fixed_source, Fission::eigenvalue})
                         : Fission::none;

 private:
  void drop_refused_pairs() {
    if (criticality()) {
      splitting_ = Splitting::none;
      has_until_ = false;
    }
    if (splitting_ != Splitting::none) has_pulses_ = false;
    if (has_dye_) has_delays_ = false;
    if (has_dye_ || is_mueller_) has_adjoint_ = false;

    const bool can_track = shape_ == Shape::solids || (shape_ == Shape::voxels && !light());
    if (!can_track || has_nuclides_ || has_detectors_ || has_dye_ || is_birefringent_ ||
        has_camera_ || has_delays_)
      woodcock_ = false;
    if (woodcock_) has_one_index_ = true;
  }
};

}  // namespace mcsim::test::random_world
