#include "core/model/views/views.hpp"

namespace mcsim {

Layers make_geometry(const Scenario& scenario, const LayerStack& stack, Media& /*media*/,
                     TableStore& store) {
  std::vector<Slab<float>> slabs;
  std::vector<float> tops;
  double depth = 0;
  const auto add = [&](double thickness, std::uint32_t material) {
    slabs.push_back(
        {narrow(depth), narrow(thickness), material, static_cast<std::uint32_t>(slabs.size())});
    depth += thickness;
  };
  add(0, surroundings(scenario, stack.above));
  for (const Layer& layer : stack.layers) {
    tops.push_back(narrow(depth));
    add(layer.thickness, layer.material);
  }
  add(0, surroundings(scenario, stack.below));

  const float bottom = narrow(depth);
  const float source_z = narrow(scenario.source.position[2]);
  int source_side = source_z <= 0 ? -1 : (source_z >= bottom ? 1 : 0);
  if (!is_flat_beam(scenario.source)) source_side = 0;
  return {store.keep(slabs), store.keep(tops), static_cast<std::uint32_t>(tops.size()), bottom,
          source_side};
}

}  // namespace mcsim
