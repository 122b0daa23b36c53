#include "core/io/yaml/instruments.hpp"

#include <algorithm>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/source.hpp"
#include "core/setup/cameras.hpp"
#include "core/setup/fine_features.hpp"

namespace mcsim::scenario_io {
namespace {

/// Checks energies that rise or fall, and makes them rise. `places` says where each was written.
void check_energies(Response& response, std::vector<Location> places, const Node& node) {
  std::vector<double>& energies = response.energies;
  if (energies.size() < 2 || energies.size() > max_response_points)
    node.fail("a response has 2 to " + std::to_string(max_response_points) + " energies");
  if (energies.front() > energies.back()) {
    std::ranges::reverse(energies);
    std::ranges::reverse(response.values);
    std::ranges::reverse(places);
  }
  if (const auto fault = std::ranges::is_sorted_until(energies); fault != energies.end())
    places[fault - energies.begin()].fail(
        "the energies of a response must all rise or all fall, and " + number_text(*fault) +
        " keV does not");
}

void read_response_file(const Node& node, const SpectrumColumns& columns, Context& context,
                        Response& response) {
  const std::string file = read_path(node, context.folder()).string();
  reading_file(node, [&] {
    SpectrumRows rows = read_spectrum_file(file, columns, context);
    response.energies = std::move(rows.energies);
    response.values = std::move(rows.weights);
    check_energies(response, rows.places, node);
  });
}

Response read_response_map(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, keys::response());
  Response response;
  fields.read_plain(response, scenario);
  const Node& given = fields.require_choice();
  const SpectrumColumns columns = read_spectrum_columns(fields);
  if (fields.find("file")) {
    read_response_file(given, columns, context, response);
    return response;
  }
  response.energies = read_items(given, fields.type_of("energies"));
  response.values = read_items(fields.require("values"), fields.type_of("values"));
  if (response.values.size() != response.energies.size())
    fields.require("values").fail_expecting("a list of " + std::to_string(response.energies.size()),
                                            "one for each of 'energies'");
  std::vector<Location> places(given.children.size());
  std::ranges::transform(given.children, places.begin(), &Node::location);
  check_energies(response, places, given);
  return response;
}

Response read_response(const Node& node, const Scenario& scenario, Context& context) {
  Response response;
  if (node.kind == Node::Kind::map) {
    response = read_response_map(node, scenario, context);
  } else if (node.kind != Node::Kind::list) {
    read_response_file(node, {}, context, response);
  } else if (has_groups(scenario) && node.children.size() == group_count(scenario)) {
    response.values = read_quantities(node, Dimension::none, {}, keys::any_scale);
  } else {
    node.fail_expecting(has_groups(scenario) ? "a value for each group, or a table"
                                             : "a file, or {energies, values}");
  }
  if (!(std::ranges::max(response.values) > 0))
    node.fail("the response needs at least one value above 0");
  return response;
}

std::vector<const Source*> every_source(const Scenario& scenario) {
  if (scenario.sources.empty()) return {&scenario.source};
  std::vector<const Source*> sources;
  sources.reserve(scenario.sources.size());
  for (const NamedSource& named : scenario.sources) sources.push_back(&named.source);
  return sources;
}

double highest_energy_of(const Scenario& scenario) {
  double highest = 0;
  for (const Source* source : every_source(scenario)) {
    for (const Source* beam : beams_of(*source)) {
      for (const EnergyBin& bin : beam->spectrum.bins) highest = std::max(highest, bin.high);
    }
  }
  return highest;
}

void warn_of_short_response(const Node& node, const Response& response, const Scenario& scenario,
                            Context& context) {
  if (response.energies.empty() || response.values.back() == 0 ||
      highest_energy_of(scenario) <= response.energies.back() * (1 + 1e-9))
    return;
  context.warn(node.location, "the response ends at " + number_text(response.energies.back()) +
                                  " keV, so the source's harder " +
                                  (is_continuous(scenario) ? "neutrons" : "photons") +
                                  " count as 0; extend it, or check the unit of its energies");
}

/// Reads the key `pixels` of a panel or a camera.
std::array<std::uint64_t, 2> read_pixel_counts(const Fields& fields) {
  const Node& pixels = fields.require("pixels");
  check_length(pixels, fields.type_of("pixels"), "counts");
  return {read_count(pixels.children[0], 1, max_panel_side),
          read_count(pixels.children[1], 1, max_panel_side)};
}

std::string pixel_counts_text(const std::array<std::uint64_t, 2>& pixels) {
  return "[" + std::to_string(pixels[0]) + ", " + std::to_string(pixels[1]) + "]";
}

AntiScatterGrid read_grid(const Node& node, const Scenario& scenario) {
  const Fields fields(node, keys::grid());
  AntiScatterGrid grid;
  fields.read_plain(grid, scenario);
  if (grid.strip * grid.lines >= 1)
    fields.require("strip").fail(
        "the strips leave no gaps at this many 'lines'; check the units of both");
  const auto matter = [&](const char* key, const char* otherwise) {
    const Node* const given = fields.find(key);
    return read_matter(given ? *given : scalar_node(node.location, key, otherwise), scenario);
  };
  grid.material = matter("material", "lead");
  grid.interspace = matter("interspace", "void");
  return grid;
}

Sheet read_scintillator(const Node& node, const Scenario& scenario) {
  const Fields fields(node, keys::scintillator());
  Sheet layer{read_matter(fields.require("material"), scenario)};
  fields.read_plain(layer, scenario);
  if (has_xray_data() && layer.material.xray.density == 0)
    fields.require("material").fail("a scintillator cannot be a void");
  return layer;
}

void check_placing(const Node& node, const Fields& fields, const Panel& panel,
                   const Scenario& scenario) {
  for (const Source* source : every_source(scenario)) {
    if (panel.distance && !source->mix.empty())
      node.fail("a panel cannot follow a mix; give it a 'center' and a 'normal'");
    if (panel.up)
      check_across(fields.require("up"), *panel.up, panel.normal.value_or(source->direction),
                   panel.normal ? "'normal'" : "the source's direction");
  }
  for (const auto& faces : scenario.geometry.boundaries) {
    if (!std::ranges::all_of(faces, lets_out))
      node.fail("an image cannot go with mirror or periodic faces, since its rays are straight");
  }
}

Panel read_panel(const Node& node, const Scenario& scenario) {
  const Fields fields(node, keys::panel());
  Panel panel;
  fields.read_plain(panel, scenario);
  panel.pixels = read_pixel_counts(fields);
  if (const Node* layer = fields.find("scintillator"))
    panel.scintillator = read_scintillator(*layer, scenario);
  if (const Node* grid = fields.find("grid")) panel.grid = read_grid(*grid, scenario);
  check_placing(node, fields, panel, scenario);
  return panel;
}

std::string panel_text(const Panel& panel, const Scenario& scenario) {
  MapWriter out(keys::panel(), panel, scenario);
  out.put("pixels", pixel_counts_text(panel.pixels));
  if (panel.scintillator) {
    MapWriter layer(keys::scintillator(), *panel.scintillator, scenario);
    layer.put("material", yaml_string(panel.scintillator->material.name));
    out.put("scintillator", layer.flow());
  }
  if (panel.grid) {
    MapWriter grid(keys::grid(), *panel.grid, scenario);
    grid.put("material", yaml_string(panel.grid->material.name));
    grid.put("interspace", yaml_string(panel.grid->interspace.name));
    out.put("grid", grid.flow());
  }
  return out.block();
}

/// A lens may touch the surface, so this tests a point just behind it.
bool is_lens_inside(const Geometry& geometry, const Camera& camera) {
  const Extent extent = extent_of(geometry);
  const Point behind =
      camera.position - normalised(camera.direction) * (1e-6 * std::min(extent.finest, 1.0));
  if (std::holds_alternative<LayerStack>(geometry.shape))
    return behind[2] >= 0 && behind[2] <= extent.whole;
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape))
    return contains(set->solids.front().shape, behind);
  return geometry.material_at(behind) != geometry.outside;
}

Camera read_camera(const Node& node, const Scenario& scenario, const Context& context) {
  const Fields fields(node, keys::camera());
  Camera camera;
  fields.read_plain(camera, scenario);
  camera.pixels = read_pixel_counts(fields);
  if (camera.up) check_across(fields.require("up"), *camera.up, camera.direction, "'direction'");
  if (camera.aperture) {
    if (fields.find("projection") && camera.projection == Projection::orthographic)
      fields.require("aperture").fail("an orthographic camera has an 'na', and no 'aperture'");
    camera.projection = Projection::perspective;
  }
  const double index = index_at(scenario, camera);
  if (camera.na > index)
    fields.require("na").fail_expecting("at most " + number_text(index) +
                                        ", the refractive index at the camera");
  if (!context.is_outline() && is_lens_inside(scenario.geometry, camera)) {
    fields.require("position")
        .fail(
            "the camera is inside the geometry, but it sees only light that has left; move it out, "
            "or make the geometry smaller");
  }
  if (std::ranges::count(scenario.tallies, Score::image, &Tally::score) == max_cameras)
    node.fail("a scenario has at most " + std::to_string(max_cameras) + " cameras");
  return camera;
}

std::string camera_text(const Camera& camera, const Scenario& scenario) {
  MapWriter out(keys::camera(), camera, scenario);
  out.put("pixels", pixel_counts_text(camera.pixels));
  return out.block();
}

void check_crystal(const Node& node, const Scenario& scenario) {
  const std::vector<std::string>& regions = scenario.geometry.regions.names;
  std::vector<std::string_view> names(regions.begin(), regions.end());
  for (const Material& material : scenario.materials) names.push_back(material.name);
  if (std::ranges::count(names, node.text) == 0)
    node.fail(unknown_word("material or region", node.text, names));
  if (std::ranges::count(scenario.tallies, Score::pulse_height, &Tally::score) ==
      PulseTallies::most)
    node.fail("a scenario has at most " + std::to_string(PulseTallies::most) +
              " tallies of pulse heights");
}

Broadening read_fwhm(const Node& node, const Scenario& scenario) {
  Broadening fwhm;
  if (node.kind == Node::Kind::map) {
    Fields(node, keys::broadening()).read_plain(fwhm, scenario);
  } else if (node.text.ends_with('%')) {
    node.fail_expecting("a width in keV", "for 7% at 662 keV, write {resolution: 0.07, at: 662}");
  } else {
    fwhm.noise = read_quantity(node, Dimension::photon_energy, {}, not_negative);
  }
  return fwhm;
}

}  // namespace

void read_instruments(const Fields& fields, const Scenario& scenario, Context& context,
                      Tally& tally) {
  const auto find = [&](std::string_view key) {
    const Node* const node = fields.find(key);
    if (node && (keys::tally()[key].for_types & keys::types(tally.score)) == 0)
      node->fail(node->label() + " does not go with 'score: " + std::string(word_for(tally.score)) +
                 "'");
    return node;
  };
  if (const Node* node = find("response")) {
    tally.response =
        context.remembered(*node, [&] { return read_response(*node, scenario, context); });
    warn_of_short_response(*node, *tally.response, scenario, context);
    if (tally.score == Score::fluence) tally.score = Score::response;
  }
  if (const Node* node = find("panel")) tally.panel = read_panel(*node, scenario);
  if (const Node* node = find("camera")) tally.camera = read_camera(*node, scenario, context);
  if (tally.score == Score::image && !tally.camera && !tally.panel)
    fields.require("score").fail(scenario.particle == Particle::optical
                                     ? "an image of light needs a 'camera'"
                                     : "an image needs a 'panel'");
  if (const Node* node = find("in")) check_crystal(*node, scenario);
  if (const Node* node = find("fwhm")) tally.fwhm = read_fwhm(*node, scenario);
}

void put_instruments(MapWriter& out, const Tally& tally, const Scenario& scenario) {
  if (const std::optional<Response>& response = tally.response) {
    MapWriter table(keys::response(), *response, scenario);
    table.put("energies", list_text(response->energies));
    table.put("values", list_text(response->values));
    out.put("response", response->energies.empty() ? list_text(response->values) : table.flow());
  }
  if (tally.panel) out.put("panel", panel_text(*tally.panel, scenario));
  if (tally.camera) out.put("camera", camera_text(*tally.camera, scenario));
  if (tally.fwhm.at > 0) {
    out.put("fwhm", MapWriter(keys::broadening(), tally.fwhm, scenario).flow());
  } else if (tally.fwhm.noise > 0) {
    out.put("fwhm", number_text(tally.fwhm.noise));
  }
}

}  // namespace mcsim::scenario_io
