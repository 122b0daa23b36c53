// From a stack of layers to the slabs that kernels read.
#include "core/setup/views.hpp"

namespace mcsim {

Layers make_geometry(const Scenario& scenario, const Frame& frame, const LayerStack& stack,
                     Media& /*media*/, TableStore& store) {
  std::vector<Slab<float>> slabs;
  std::vector<float> tops;
  double depth = 0;
  const auto level = [&] { return narrow(depth - frame.origin[2]); };
  const auto add = [&](double thickness, std::uint32_t material) {
    slabs.push_back(
        {level(), narrow(thickness), material, static_cast<std::uint32_t>(slabs.size())});
    depth += thickness;
  };
  add(0, surroundings(scenario, stack.above));
  for (const Layer& layer : stack.layers) {
    tops.push_back(level());
    add(layer.thickness, layer.material);
  }
  add(0, surroundings(scenario, stack.below));

  Layers view{store.keep(slabs), store.keep(tops), static_cast<std::uint32_t>(tops.size()),
              tops.front(),      level(),          0};
  if (const auto centre = flat_beam_centre(scenario, frame))
    view.source_side = centre->point.z <= view.top ? -1 : (centre->point.z >= view.bottom ? 1 : 0);
  return view;
}

}  // namespace mcsim
