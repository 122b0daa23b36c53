// What fills each cell of a mesh, mixed evenly.
#pragma once

#include <span>

#include "core/importance/mesh.hpp"
#include "core/importance/survey.hpp"

namespace mcsim::importance {

/// One material of one region in a cell.
struct Constituent {
  MaterialIndex material;
  std::uint32_t region;
  double share;                     ///< It fills this share of the cell.
  const GroupConstants* constants;  ///< They are null for light, and in a void.
  double amount;                    ///< This multiplies them, and includes the share.
};

/// The media at some points of each cell, and the rates of their mixture.
class Matter {
 public:
  Matter(Survey& survey, Mesh cells);

  [[nodiscard]] std::size_t groups() const { return total.size(); }
  [[nodiscard]] bool has_dye() const { return !dye.rate.empty(); }
  [[nodiscard]] bool is_inside(std::size_t cell) const { return first_[cell + 1] > first_[cell]; }
  [[nodiscard]] std::span<const Constituent> constituents(std::size_t cell) const {
    return {constituents_.data() + first_[cell], constituents_.data() + first_[cell + 1]};
  }
  /// Whether a particle that passes this face of a cell has left the geometry.
  [[nodiscard]] bool is_exit(const Cell& cell, int axis, int side) const;

  Mesh mesh;
  Field volume;
  /// Rates in a unit length. `within` is the scattering that stays in its group.
  GroupFields total, within, absorption;
  /// 1 over the coefficient of diffusion, kept finite in clear media.
  GroupFields resistance;
  Field exit_resistance;  ///< The fluence at an exit, over what leaves through a unit of its area.
  Field slowness;
  DyeFields dye;  ///< They are empty without fluorescence.

 private:
  void add_constituents(Survey& survey, std::span<const std::uint32_t> media, double each);
  void add_light(const Survey& survey, const Cell& cell, std::span<const std::uint32_t> media);
  void add_light_group(const Survey& survey, std::size_t group, const Cell& cell,
                       std::span<const std::uint32_t> media);
  void add_groups(const Cell& cell);

  std::vector<Constituent> constituents_;
  std::vector<std::size_t> first_{0};
};

}  // namespace mcsim::importance
