#include <tuple>

#include "core/scenario/spatial/element_mesh.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

struct ElementMedia {
  std::vector<std::uint32_t> of_elements;
  MediumNumbers numbers;
};

ElementMedia element_media(const Scenario& scenario, const TetrahedralMesh& mesh) {
  ElementMedia media{{}, MediumNumbers(scenario)};
  const auto& regions = scenario.geometry.regions.cells;
  media.of_elements.reserve(mesh.count);
  for (const std::int32_t label : mesh.elements->labels()) {
    const std::optional<MaterialIndex> material = mesh.material_of(label);
    const std::uint32_t region = regions ? (*regions)[media.of_elements.size()] : 0;
    media.of_elements.push_back(material ? media.numbers.of(*material, region) : no_medium);
  }
  return media;
}

}  // namespace

Tetrahedra make_geometry(const Scenario& scenario, const Frame& frame, const TetrahedralMesh& mesh,
                         Media& media, TableStore& store) {
  const auto filled =
      scenario.setup.remembered(std::tuple(mesh.elements, mesh.labels, mesh.fill,
                                           scenario.geometry.regions.cells, media.size()),
                                [&] { return element_media(scenario, mesh); });
  filled->numbers.extend(media);
  const ElementMesh& elements = *mesh.elements;
  const ElementTables on_host = elements.view();
  Tetrahedra view{on_host,
                  store.share(filled->of_elements, filled),
                  surroundings(scenario),
                  narrow(2 * std::ranges::max(widen(on_host.rounding))),
                  narrow(1.1 * length_of(mesh.bounds.max - mesh.bounds.min)),
                  false};
  if (const auto centre = flat_beam_centre(scenario, frame))
    view.beam_from_outside =
        view.entry_of<PortableMath>(centre->point, centre->direction, false).face.distance <
        endless;
  view.tables.faces = store.share(elements.faces(), mesh.elements);
  view.tables.neighbours = store.share(elements.neighbours(), mesh.elements);
  view.tables.grids = share_grids(elements.grids(), mesh.elements, store);
  return view;
}

}  // namespace mcsim
