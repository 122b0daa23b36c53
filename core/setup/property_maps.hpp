// What maps of properties make of a voxel's material, in each band of light.
#pragma once

#include <vector>

#include "core/setup/media.hpp"

namespace mcsim {

/// What maps need to know of a material in one band.
struct MappedTissue {
  double blood = 0, saturation = 0, oxy_mua = 0, deoxy_mua = 0;
  double musp_shape = 1;  ///< This is musp in this band over musp at 500 nm.
  double dye_mua = 0, dye_ratio = 0;
  bool has_bands = false;
  /// For emitted light, what the material's `emission` gives holds whatever the maps say.
  bool keeps_mua = false, keeps_mus = false, keeps_g = false, keeps_n = false;

  [[nodiscard]] double blood_mua(double fraction, double oxy_share) const {
    return fraction * Blood{fraction, oxy_mua, deoxy_mua}.mua(oxy_share);
  }
  bool operator==(const MappedTissue&) const = default;
};

/// Returns one for each material.
std::vector<MappedTissue> mapped_tissues(const Scenario& scenario, std::uint32_t band);

/// Turns the medium of a voxel's material into the voxel's own. Returns the mua of its dye.
float apply_maps(const PropertyMaps& maps, std::size_t voxel, const MappedTissue& tissue,
                 HostMedium& medium);

struct BandMedium {
  HostMedium medium;
  float dye_mua;  ///< The part of the medium's mua that is its dye's.
};

/// Gives the properties that any medium has for the light of one band. The scenario must outlive
/// it.
class MediaInBand {
 public:
  MediaInBand(const Scenario& scenario, std::uint32_t band);

  BandMedium operator()(const HostMedium& medium) const;

 private:
  const VoxelGrid* grid_;
  std::vector<MappedTissue> tissues_;
  std::vector<OpticalProperties> optical_;
};

}  // namespace mcsim
