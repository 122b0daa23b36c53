// The geometry of a random scenario, and those of layers, tetrahedra and solids.
#pragma once

#include "tests/core/property/random_cells.hpp"

namespace mcsim::test::random_world {

class WorldWriter : public CellWriter {
 public:
  using CellWriter::CellWriter;

 protected:
  Yaml geometry() {
    YamlEntries entries = shape_ == Shape::layers   ? layers()
                          : shape_ == Shape::voxels ? voxels()
                          : shape_ == Shape::solids ? solids()
                          : shape_ == Shape::cells  ? cells()
                                                    : tetrahedra();
    if (light()) {
      entries +=
          {{"outside", sometimes(0.3, any_material())}, {"fresnel", sometimes(0.15, "false")}};
    }
    return map_of(entries);
  }

 private:
  YamlEntries layers() {
    std::vector<Yaml> stack;
    for (int count = dice_.whole(1, 4); count > 0; --count) {
      const double thickness = criticality() ? side : dice_.pick({1e-4, 0.3, 1.0, 1.0, 2.0});
      stack.push_back(map_of({{"material", any_material()}, {"thickness", scale_ * thickness}}));
    }
    half_space_ = dice_.chance(0.25);
    if (half_space_) stack.emplace_back("{material: m0, thickness: inf}");
    return {{"layers", list_of(stack)},
            {"above", sometimes(light() ? 0.2 : 0, any_material())},
            {"below", sometimes(light() && !half_space_ ? 0.2 : 0, any_material())}};
  }

  /// Some elements are hollow, and some nearly flat.
  YamlEntries tetrahedra() {
    const int most = material_count_;
    TestMesh mesh = meshed_box(
        {{0, 0, 0}, {side, side, side}}, {2, dice_.whole(1, 2), 2}, [&](const Point& /*centre*/) {
          return dice_.chance(criticality() ? 0 : 0.1) ? 0 : dice_.whole(1, most);
        });
    const double middle = dice_.pick({2.0, 2.0, 1e-3, 1e-7});
    for (Point& node : mesh.nodes) {
      node[2] = node[2] == 2 ? middle : node[2];
      for (int axis = 0; axis < 3; ++axis) node[axis] += origin_[axis];
    }
    YamlEntries labels;
    for (int label = 1; label <= most; ++label)
      labels.push_back({std::to_string(label), "m" + std::to_string(label - 1)});
    const YamlEntries keys{{"labels", map_of(labels)},
                           {"scale", scale_},
                           {"rotate", sometimes(0.3, rotation())},
                           {"translate", sometimes(0.2, shift())}};
    has_regions_ = true;
    return {{"tetrahedra", "{" + mesh.keys() + ", " + joined(keys, ", ") + "}"}, {"regions", "{}"}};
  }

  YamlEntries solids() {
    const bool in_box = criticality() || dice_.chance(0.6);
    const YamlEntries world = in_box ? YamlEntries{box({}, {side, side, side})} : any_body();
    std::vector<Yaml> all{filled(world, any_material())};
    for (int count = may_weigh_ ? dice_.whole(0, 1) : dice_.pick({0, 1, 2, 3, 12}); count > 0;
         --count) {
      const YamlEntries shape = any_body();
      const Yaml copy = map_of({{"part", "pin"}, {"translate", position(point())}});
      all.push_back(dice_.chance(0.15)  ? lattice()
                    : dice_.chance(0.1) ? copy
                                        : filled(shape, any_material()));
    }
    has_faces_ = has_top_ = in_box;
    if (in_box) all.push_back(absorber());
    return {{"parts", parts()},
            {"solids", list_of(all)},
            {"boundaries", in_box ? boundaries() : Yaml()},
            {"tracking", tracking()}};
  }

  Yaml lattice() {
    const bool has_layers = dice_.chance(0.5), of_hexagons = dice_.chance(0.4);
    const double pitch = scale_ * dice_.pick({0.5, 1.0, 2.0});
    return map_of(
        {{"lattice", map_of({{"type", of_hexagons ? "hexagonal" : ""},
                             {"pitch", has_layers ? list_of({pitch, pitch, pitch}) : pitch},
                             {"origin", position({dice_.pick({0.0, 0.7}), 0, 1})},
                             {"shape", has_layers ? "[4, 3, 2]" : "[4, 3]"},
                             {"fill", dice_.pick({"pin", "bundle"})}})},
         {"rotate", sometimes(0.3, rotation())},
         {"translate", sometimes(0.2, shift())}});
  }

  Yaml parts() {
    const Yaml ball =
        map_of({{"center", "[0, 0, 0]"}, {"radius", scale_ * dice_.pick({0.1, 0.25, 0.6})}});
    const Yaml bundle = map_of({{"pitch", scale_ * 0.5},
                                {"center", "[0, 0]"},
                                {"key", "{P: pin, W: null}"},
                                {"rows", "[P W, P P]"}});
    return map_of({{"pin", list_of({map_of({{"sphere", ball}, {"material", any_material()}})})},
                   {"bundle", list_of({map_of({{"lattice", bundle}})})}});
  }
};

}  // namespace mcsim::test::random_world
