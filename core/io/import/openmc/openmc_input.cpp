#include "core/io/import/openmc/openmc_input.hpp"

#include "core/io/import/openmc/geometry.hpp"
#include "core/io/import/openmc/sources.hpp"
#include "core/io/import/openmc/tallies.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/gaps.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

/// The folder's separate files, as the parts of one <model>.
xml::Element read_parts(const fs::path& folder) {
  xml::Element model{"model", "", folder.string()};
  for (const std::string part : {"geometry", "materials", "settings", "tallies"}) {
    const fs::path file = folder / (part + ".xml");
    if (std::error_code error; !fs::exists(file, error)) {
      if (part == "tallies") continue;
      throw InputError(folder.empty() ? "." : folder.string(),
                       "this folder has no " + part +
                           ".xml. Give a scenario, or a folder with OpenMC's model.xml or with its "
                           "geometry.xml, materials.xml and settings.xml");
    }
    model.children.push_back(xml::read_file(file));
    if (const xml::Element& root = model.children.back(); root.name != part)
      root.fail("this file must hold <" + part + ">, and holds <" + root.name + ">");
  }
  return model;
}

/// As in OpenMC, a folder's model.xml comes before its other files.
xml::Element read_model(const fs::path& path, bool is_folder) {
  if (std::error_code error; is_folder && !fs::exists(path / "model.xml", error))
    return read_parts(path);
  xml::Element root = xml::read_file(is_folder ? path / "model.xml" : path);
  if (root.name == "model") return root;
  if (!is_folder && path.stem() == root.name && root.name != "cross_sections")
    return read_parts(path.parent_path());
  root.fail("this file holds <" + root.name +
            ">, not a <model> of OpenMC. Give its model.xml, or the folder of its XML files");
}

std::string name_of(const fs::path& path, bool is_folder) {
  std::string stem = path.stem().string();
  if (!is_folder && stem != "geometry" && stem != "materials" && stem != "settings" &&
      stem != "tallies")
    return stem;
  const fs::path folder = (fs::absolute(path) / (is_folder ? "." : "..")).lexically_normal();
  const std::string name = folder.parent_path().filename().string();
  return name.empty() ? "model" : name;
}

}  // namespace

Scenario OpenmcInput::parse(const fs::path& path, const std::vector<Override>& overrides) const {
  Scenario scenario = translation.parse(path, overrides);
  // OpenMC draws such a neutron again, where mcsim would fly it in.
  const bool is_fixed =
      !scenario.eigenvalue && std::holds_alternative<CellSet>(scenario.geometry.shape);
  if (const double share = is_fixed ? share_outside(scenario) : 0; share > 0.001)
    throw InputError(source_place, scenario_io::rough_text(100 * share, 2) +
                                       "% of the source is in none of the cells; make it smaller");
  return scenario;
}

OpenmcInput read_openmc_input(const fs::path& path) {
  using namespace openmc;
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  const Element model = read_model(path, is_folder);
  allow_only(model, {"geometry", "materials", "settings", "tallies", "plots"});
  const Element &settings = model.require("settings"), &materials = model.require("materials");

  openmc::Output out;
  const Settings read = translate_settings(settings, out);
  const Element* const listed = model.find("tallies");
  const auto tallies =
      listed != nullptr ? read_tallies(*listed, settings, read, out) : openmc::Tallies{};
  const Element* const library = materials.find("cross_sections");
  Materials used(materials, read, library != nullptr ? library : settings.find("cross_sections"),
                 is_folder ? path : path.parent_path());
  translate_geometry(model.require("geometry"), tallies.cells, used, out);
  translate_sources(settings, read, used.group_edges(), read.has_time_limit || tallies.are_timed,
                    out);
  if (!tallies.lines.empty()) out.add(*listed, "tallies:");
  for (const auto& [tally, line] : tallies.lines) out.add(*tally, line);
  const Element* const source = settings.find("source");
  return {name_of(path, is_folder), std::move(out.lines), std::move(out.warnings),
          (source != nullptr ? *source : settings).where};
}

}  // namespace mcsim
