// A run's detectors as kernels see them.
//
// Few histories are detected, so transport only lists them as hits. They are then run again from
// their numbers, with their last weight known, and that replay scores all that detectors report.
#pragma once

#include "core/kernel/tally/binning.hpp"

namespace mcsim {

/// A history that has just left the geometry.
template <class Real>
struct Departure {
  Vec3<Real> point, direction;
  Real cosine;  ///< To the normal of the face that it left by.
  Real time, weight;
  Word<Real> label;  ///< See Tickets.
};

struct DetectorView {
  Vec3<float> position;
  float radius_squared;
  Vec3<float> outward;  ///< The axis of its aperture, if it `has_axis`.
  bool has_axis;
  float least_cosine;

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> covers(const Vec3<Real>& point) const {
    const Vec3<Real> offset = point - splat3<Real>(position);
    return dot(offset, offset) <= radius_squared;
  }
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> accepts(const Departure<Real>& ray) const {
    return (has_axis ? dot(ray.direction, splat3<Real>(outward)) : ray.cosine) >= least_cosine;
  }
};

template <class Real>
struct Hit {
  Word<Real> label, detector;
  Real weight;
};

struct JacobianTally {
  Binning binning;                  ///< Of one pair, from bin 0.
  const std::uint32_t* first_bins;  ///< By detector; `no_bin` if it is in no pair with the source.
  float quanta_per_length;
  float inverse_bin_width;
};

struct Detectors {
  const DetectorView* all;
  std::uint32_t count;
  std::uint32_t first_reading, first_time, first_path;  ///< Bins.
  BinAxis times;
  std::uint32_t materials;
  const std::uint32_t* material_of;  ///< By medium.
  float path_quanta_per_length;
  const JacobianTally* jacobians;
  std::uint32_t jacobian_count;
};

template <class Real, class Sink>
MCSIM_INLINE void list_hits(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                            const Departure<Real>& ray) {
  for (std::uint32_t i = 0; i < detectors.count; ++i) {
    const DetectorView& detector = detectors.all[i];
    const Mask<Real> covered = mask && detector.covers(ray.point);
    if (rarely(covered)) {
      sink.note_hit(covered && detector.accepts(ray),
                    Hit<Real>{ray.label, splat<Word<Real>>(i), ray.weight});
    }
  }
}

/// What a replay reads, and what it fills if records are kept: an entry for each hit.
struct Replay {
  const Hit<float>* hits;
  Departure<float>* departures;  ///< Null without records.
  float* paths;                  ///< By hit and then by material; they start as zeros.
};

}  // namespace mcsim
