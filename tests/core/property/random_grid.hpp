// The voxel grid of a random scenario, and the volume files that it reads.
#pragma once

#include "tests/core/property/random_bodies.hpp"

namespace mcsim::test::random_world {

class GridWriter : public BodyWriter {
 public:
  using BodyWriter::BodyWriter;

 protected:
  YamlEntries voxels() {
    std::vector<Yaml> counts, spacing;
    for (int axis = 0; axis < 3; ++axis) {
      const int count = dice_.pick({1, 3, 4, 8, 12});
      voxel_count_ *= count;
      counts.emplace_back(count);
      spacing.emplace_back(scale_ * side / count);
    }
    const bool is_oblique = !criticality() && dice_.chance(0.15);
    has_faces_ = has_top_ = !is_oblique;
    YamlEntries grid{
        {"shape", list_of(counts)},
        {"spacing", list_of(spacing)},
        {"origin", position({})},
        {"axes",
         is_oblique ? "[[0.96, 0.28, 0], [-0.224, 0.768, 0.6], [0.168, -0.576, 0.8]]" : ""}};
    grid += xrays() && !has_maps_ && dice_.chance(0.4) ? scan() : contents();
    // Nothing makes sure that such a grid holds an absorber.
    all_absorb_ = all_absorb_ && !is_oblique;
    const bool maps_regions = dice_.chance(0.25);
    has_regions_ = has_regions_ || maps_regions;
    return {{"voxels", map_of(grid)},
            {"regions", maps_regions ? regions() : Yaml()},
            {"boundaries", boundaries()},
            {"tracking", tracking()}};
  }

 private:
  YamlEntries contents() {
    const bool has_file = dice_.chance(0.35),
               has_cuts = has_file && light() && !has_maps_ && dice_.chance(0.4);
    YamlEntries entries = has_file ? labelled() : YamlEntries{{"fill", any_material()}};
    if (has_cuts) {
      entries += {{"cuts", cuts()}};
    } else {
      entries += {{"surface", sometimes(light() ? 0.4 : 0, "smooth")}, {"paint", paint()}};
    }
    if (has_maps_)
      entries +=
          {{"maps", light() ? optical_maps()
                            : map_of({{"density", map({0, 1e-3, 1, 30}, 1 / scale_in_mm_)}})}};
    return entries;
  }

  Yaml paint() {
    std::vector<Yaml> shapes;
    for (int count = dice_.whole(0, 3); count > 0; --count) {
      const bool hollow = !criticality() && dice_.chance(0.2);
      const Yaml material = hollow ? "null" : any_material();
      shapes.push_back(filled(any_body(), material));
    }
    shapes.push_back(absorber());
    return list_of(shapes);
  }

  /// The first voxels have the labels 1 and 2, so that these surely occur.
  Yaml label_file(int least) {
    int voxel = 0;
    return volume_file(voxel_count_, [&] {
      ++voxel;
      return static_cast<std::uint8_t>(voxel <= 2 ? voxel : dice_.whole(least, 2));
    });
  }

  YamlEntries labelled() {
    return {{"file", label_file(criticality() || dice_.chance(0.7) ? 1 : 0)},
            {"labels", map_of({{"1", "m0"}, {"2", any_material()}})}};
  }

  Yaml cuts() {
    const auto offsets = [&] { return map({0, 0, 0, 0.25, -0.1, 0.5}, 1); };
    return map_of(
        {{"labels", label_file(1)}, {"x", offsets()}, {"y", offsets()}, {"z", offsets()}});
  }

  Yaml map(std::initializer_list<double> values, double factor) {
    return volume_file(voxel_count_,
                       [&] { return static_cast<float>(factor * dice_.pick(values)); });
  }

  Yaml optical_maps() {
    YamlEntries maps;
    if (maps_blood_) {
      maps += {{"blood", map({0, 0.01, 0.3}, std::min(0.1 / scale_in_mm_, 1.0))},
               {"saturation", sometimes(0.5, map({0, 0.6, 1}, 1))}};
    } else if (dice_.chance(0.7)) {
      maps += {{"mua", map({0, 1e-6, 0.3, 0.3, 3}, 1 / scale_)}};
      all_absorb_ = false;
    }
    if (maps_scattering_) {
      maps += {{dice_.pick({"mus", "musp"}), map({0, 0.3, 3}, 1 / scale_)},
               {"g", sometimes(0.5, map({-0.5, 0, 0.9}, 1))}};
    }
    if (!has_delays_ && dice_.chance(0.3)) maps += {{"n", map({1, 1.33, 1.4, 1.4}, 1)}};
    if (maps_dye_) maps += {{"fluorophore", map({0, 0, 1e-6, 0.01, 0.5}, 1 / scale_)}};
    return maps.empty() ? Yaml() : map_of(maps);
  }

  /// A CT scan. With the usual tissues a run reads the data of a dozen elements, so they are rare.
  YamlEntries scan() {
    const Yaml tissues = map_of({{"-1000", "m0"}, {"200", all_absorb_ ? any_material() : "m0"}});
    const Yaml calibration = map_of(
        {{"density", "[[-1000, 0], [0, 1], [2000, 25]]"}, {"tissues", sometimes(0.9, tissues)}});
    all_absorb_ = false;
    return {{"ct", map({-1024, -1000, 0, 200, 1500, 3000}, 1)},
            {"calibration", sometimes(0.9, calibration)},
            {"paint", sometimes(0.5, list_of({absorber()}))}};
  }

  Yaml regions() {
    if (dice_.chance(0.5))
      return map_of({{"file", label_file(0)}, {"labels", sometimes(0.5, "{1: left}")}});
    return map_of({{"masks", named("mask", 2, [&] { return label_file(0); })}});
  }

  int voxel_count_ = 1;
};

}  // namespace mcsim::test::random_world
