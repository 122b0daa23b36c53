// What one ray from a source brings to a panel, over the whole spectrum.
#pragma once

#include <span>
#include <vector>

#include "core/setup/ray_paths.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

/// Rays of one beam of a source. Threads may share one.
///
/// A ray adds to `sums`: first its signal in each of the tally's bins of energy, and last its
/// signal times the energy that each of its photons gives.
class PrimaryRays {
 public:
  /// A rectangle of the panel, by its least and greatest u and v.
  using Window = std::array<std::array<double, 2>, 2>;

  /// Room for one thread's work.
  struct Scratch {
    std::vector<double> amounts, depths;
  };

  PrimaryRays(const Scenario& scenario, const Tally& tally, const Source& source,
              const PathFinder& paths);

  /// Takes the source, and a panel that follows it, to a view.
  void move_to(const Pose& motion);

  /// Whether all its photons take one ray.
  [[nodiscard]] bool is_pencil() const {
    return beam_.spot == Spot::point && beam_.spread == Spread::parallel;
  }
  /// Whether the rays to a point start at random places.
  [[nodiscard]] bool is_extended() const {
    return beam_.spot != Spot::point && beam_.spread > Spread::focused;
  }

  /// All of the panel that the beam can reach, which for a pencil is one point. It may be empty.
  [[nodiscard]] Window window() const;

  /// Adds what comes to the point (u, v), times `area`. A pencil brings all that it has. `key`
  /// seeds the ray's start in an extended source.
  void add(double u, double v, double area, std::uint32_t key, Scratch& scratch,
           std::span<double> sums) const;

 private:
  struct Node {
    double share;   ///< This is its share of the beam's weight, times any signal.
    double energy;  ///< Each photon gives the panel this energy.
    std::uint32_t bin;
    PanelMatter<double> matter;
  };

  void make_nodes(const Tally& tally, const Source& source);
  /// Where a ray along the beam's own axes meets the panel's plane, if it does.
  [[nodiscard]] std::optional<Point> landing(const Ray<float>& ray) const;

  const Scenario& scenario_;
  const Panel& panel_;
  const PathFinder& paths_;
  HostTables tables_;
  Pose given_, source_, place_;  ///< The beam as it is given and in this view, and the panel.
  Beam beam_;
  PanelView view_;
  std::vector<Node> nodes_;
  /// These are for a unit length at a density of 1, by material and then by node. A bowtie comes
  /// last.
  std::vector<std::vector<double>> attenuations_;
};

}  // namespace mcsim
