#include "core/io/import/mmc/mmc_input.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "core/io/import/mcx/array.hpp"
#include "core/io/import/mcx/session.hpp"
#include "core/io/meshes/element_file.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim {
namespace {

using mcx::Value;
using mesh_io::NumberTable;

std::optional<Value> find_mesh(const Value& root) {
  if (auto mesh = root.find("Mesh")) return mesh;
  for (const char* key : {"Shapes", "Domain"}) {
    std::optional<Value> section = root.find(key);
    if (section && !section->is_list() && (section->find("MeshNode") || section->find("MeshID")))
      return section;
  }
  return std::nullopt;
}

NumberTable embedded_table(const Value& value) {
  NumberTable table{value.where()};
  if (value.is_list()) {
    table.columns = value.items().front().items().size();
    table.values = value.all_numbers();
    if (table.columns == 0 || table.values.size() != table.columns * value.items().size())
      value.fail("its rows differ in length");
    return table;
  }
  const std::vector<Value> sizes = value.require("_ArraySize_").items();
  if (sizes.size() != 2) value.fail("this must be a table");
  table.columns = sizes[1].whole_number(1, 11);
  const mcx::Array array =
      mcx::read_embedded_array(value, sizes[0].whole_number(1, max_elements) * table.columns);
  for (std::size_t index = 0; index < array.size(); ++index) table.values.push_back(array[index]);
  return table;
}

class MmcTranslator {
 public:
  MmcTranslator(const Value& root, const std::filesystem::path& file, Translation& translation)
      : root_(root),
        mesh_(find_mesh(root).value()),
        folder_(file.parent_path()),
        out_(translation) {
    for (const std::optional<Value>& section : {std::optional(mesh_), root.find("Domain")}) {
      if (const auto unit = section ? section->find("LengthUnit") : std::nullopt)
        scale_ = unit->number();
    }
    if (!(scale_ > 0)) mesh_.fail("LengthUnit must be positive");
  }

  void translate() {
    root_.ignore({"Help", "_DataInfo_", "$schema"});
    mesh_.refuse("MeshROI",
                 "implicit MMC, whose vessels and membranes are better given as solids,");
    const Value forward = root_.require("Forward");
    if (forward.flag("Omega", false)) forward.refuse("Omega", "a modulated source");
    mcx::translate_photons(root_, out_);
    const mcx::Gates gates = mcx::translate_gates(forward, out_);
    translate_geometry(translate_media(forward));
    translate_source();
    translate_tally(gates);
    if (const auto detectors = root_.require("Optode").find("Detector")) {
      mcx::translate_detectors(*detectors, 0, scale_, out_);
      out_.add(forward.where(), "detector_times: " + gates.bins);
    }
  }

 private:
  [[nodiscard]] std::filesystem::path file_of(const std::string& kind) const {
    return std::filesystem::absolute(folder_ /
                                     (kind + "_" + mesh_.require("MeshID").text() + ".dat"));
  }
  [[nodiscard]] std::optional<Value> setting(std::string_view key) const {
    return root_.find_in("Session", key);
  }

  /// Returns the number of media, without the surroundings.
  std::int64_t translate_media(const Value& forward) {
    std::vector<std::array<double, 4>> media{{0, 0, 1, 1}};
    const std::optional<Value> listed = root_.find_in("Domain", "Media");
    std::string where = listed ? listed->where() : file_of("prop").string();
    if (listed) {
      media.clear();
      for (const Value& medium : listed->items()) {
        const auto part = [&](const char* key, std::size_t place) {
          return medium.is_list() ? medium.numbers(4, 4)[place] : medium.require(key).number();
        };
        media.push_back({part("mua", 0), part("mus", 1), part("g", 2), part("n", 3)});
      }
    } else {
      const NumberTable table = mesh_io::read_table(file_of("prop"));
      if (table.columns != 4 || !table.first_number)
        throw InputError(where, "each row must have its number, mua, mus, g and n");
      for (const double* row = table.values.data();
           row != table.values.data() + table.values.size(); row += 4)
        media.push_back({row[0], row[1], row[2], row[3]});
      if (const auto index = forward.find("N0")) media[0][3] = index->number();
    }
    out_.add(where, "materials:");
    out_.add(where, "  outside: {n: " + yaml_number(media[0][3]) + "}");
    for (std::size_t label = 1; label < media.size(); ++label) {
      const auto [mua, mus, g, n] = media[label];
      // With g = 1 a collision changes nothing.
      out_.add(where, "  medium_" + std::to_string(label) + ": {mua: " + yaml_number(mua) +
                          ", mus: " + yaml_number(g == 1 ? 0 : mus) +
                          ", g: " + yaml_number(g == 1 ? 0 : g) + ", n: " + yaml_number(n) + "}");
    }
    return std::ssize(media) - 1;
  }

  void add_rows(const std::string& key, const NumberTable& table) {
    out_.add(table.where, "    " + key + ":");
    for (std::size_t row = 0; row < table.rows(); ++row)
      out_.add(
          table.where,
          "      - " + scenario_io::list_text(
                           std::span(table.values).subspan(row * table.columns, table.columns)));
  }

  /// Labels of 0 and below are empty space, some of which MMC marks for its sources and detectors.
  void translate_geometry(std::int64_t media) {
    const auto add = [&](const std::string& line) { out_.add(mesh_.where(), line); };
    const std::optional<Value> mismatch = setting("DoMismatch");
    add("geometry:");
    add("  outside: outside");
    add(mismatch && mismatch->number() == 0 ? "  fresnel: false" : "  fresnel: true");
    add("  tetrahedra:");
    if (const auto listed = mesh_.find("MeshNode")) {
      const NumberTable nodes = embedded_table(*listed),
                        elements = embedded_table(mesh_.require("MeshElem"));
      soup_ = mesh_io::soup_of(nodes, elements, 1);
      mesh_.ignore({"MeshID"});
      add_rows("nodes", nodes);
      add_rows("elements", elements);
      add("    base: 1");
    } else {
      soup_ = mesh_io::read_elements(file_of("node"), {});
      add("    file: " + scenario_io::yaml_string(file_of("node").string()));
    }
    add("    scale: " + yaml_number(scale_));
    add("    labels:");
    for (const std::int32_t label : std::set(soup_.labels.begin(), soup_.labels.end())) {
      if (label > media)
        mesh_.fail("the mesh has the label " + std::to_string(label) + ", but there are only " +
                   std::to_string(media) + " media");
      if (label == -2)
        mesh_.warn(
            "the wide-field detector, whose elements have the label -2, is left out; add an "
            "`escape` tally with --set");
      add("      " + std::to_string(label) + ": " +
          (label > 0 ? "medium_" + std::to_string(label) : "null"));
    }
  }

  /// MMC starts a photon in an element. If that is one of tissue, nothing is reflected on the way
  /// in.
  [[nodiscard]] bool starts_in_tissue(bool is_a_point) const {
    const std::optional<Value> first = mesh_.find("InitElem");
    if (is_a_point && first && first->number() >= 1)
      return soup_.labels[first->whole_number(1, soup_.labels.size()) - 1] > 0;
    return std::ranges::count(soup_.labels, -1) == 0;
  }

  void translate_source() {
    // The text form has the source in two places.
    const Value source =
        root_.find("Source") ? root_.require("Source") : root_.require("Optode").require("Source");
    const Value beam = root_.find("Beam") ? root_.require("Beam") : source;
    const auto parameters = [&](const char* key) {
      std::vector<double> values =
          beam.find(key) ? beam.require(key).numbers(1, 4) : std::vector<double>{};
      values.resize(4);
      return values;
    };
    const auto add = [&](const std::string& key, const std::string& value) {
      out_.add(source.where(), "  " + key + ": " + value);
    };
    const auto point_of = [](const std::vector<double>& values) {
      return Point{values[0], values[1], values[2]};
    };
    const std::vector<double> first = parameters("Param1"), second = parameters("Param2"),
                              aim = source.require("Dir").numbers(3, 4);
    const std::string type = beam.find("Type") ? beam.require("Type").word() : "pencil";
    const bool is_a_point = type == "pencil" || type == "isotropic" || type == "cone";
    Point position = point_of(source.require("Pos").numbers(3, 4)) * scale_;
    out_.add(source.where(), "source:");
    add("type", type == "planar" ? "rectangle" : type);
    if (type == "planar") {
      position = position + (point_of(first) + point_of(second)) * (scale_ / 2);
      add("edges", "[" + yaml_point(point_of(first) * scale_) + ", " +
                       yaml_point(point_of(second) * scale_) + "]");
    } else if (type != "pencil" && type != "isotropic" && first[1] != 0 &&
               (is_a_point || type == "disk" || type == "gaussian")) {
      beam.require("Param1").fail("a " + type +
                                  " whose second parameter is not 0 is not supported");
    } else if (type == "cone") {
      add("half_angle", yaml_number(std::min(first[0] / std::numbers::pi * 180, 180.0)));
    } else if (type == "disk") {
      add("radius", yaml_number(first[0] * scale_));
    } else if (type == "gaussian") {
      add("waist", yaml_number(first[0] * scale_ *
                               std::numbers::sqrt2));  // MMC's is where the intensity is 1/e.
    } else if (!is_a_point) {
      beam.require("Type").fail(
          "the source type '" + type +
          "' is not supported; pencil, isotropic, cone, disk, gaussian and planar are");
    }
    if (!is_a_point && aim.size() == 4 && aim[3] != 0) add("focus", yaml_number(aim[3] * scale_));
    add("position", yaml_point(position));
    add("direction", yaml_point(point_of(aim)));
    add("entry", starts_in_tissue(is_a_point) ? "direct" : "fresnel");
  }

  /// MMC's dual grid starts at the mesh's low corner.
  [[nodiscard]] std::string grid_bins() const {
    const std::optional<Value> given = root_.find_in("Domain", "Step");
    const std::vector<double> steps = given ? given->all_numbers() : std::vector{1.0};
    const double step = steps.empty() ? 0 : steps.front();
    if (!(step > 0) || std::ranges::count(steps, step) != std::ssize(steps))
      given.value().fail("this must be positive, and the same along each axis");
    Box box = no_space;
    for (const Point& node : soup_.nodes) box = hull_of(box, {node, node});
    std::string bins;
    for (int axis = 0; axis < 3; ++axis) {
      const double count = std::clamp<double>(
          std::ceil((box.max[axis] - box.min[axis]) / step - 1e-6), 1, max_axis_bins);
      bins += std::string(axis > 0 ? ", " : "") + "xyz"[axis] + ": " +
              yaml_bins(box.min[axis] * scale_, (box.min[axis] + count * step) * scale_,
                        static_cast<std::uint64_t>(count));
    }
    return bins;
  }

  void translate_tally(const mcx::Gates& gates) {
    const std::optional<Value> session = root_.find("Session"), tracer = setting("RayTracer");
    // These choose MMC's files and logs. Results here are by element, and per launched photon.
    if (session)
      session->ignore({"ID", "DebugFlag", "OutputFormat", "BasisOrder", "Checkpoints",
                       "DoPartialPath", "DoSaveExit", "DoSaveSeed", "DoDCS", "DoSpecular"});
    if (session && !session->flag("DoNormalize", true))
      session->require("DoNormalize").warn("results are always per launched photon");
    if (session && !session->flag("DoSaveVolume", true)) return;
    const std::string score = session ? mcx::score_of(*session) : "fluence";
    const std::string bins = (tracer && tracer->word()[0] == 'g' ? grid_bins() : "element: all") +
                             (gates.is_whole_time ? "" : ", t: " + gates.bins);
    out_.add(root_.where(), "tallies:");
    out_.add(root_.where(), "  " + score + ": {score: " + score + ", bins: {" + bins + "}}");
  }

  Value root_, mesh_;
  std::filesystem::path folder_;
  Translation& out_;
  double scale_ = 1;  ///< The file's unit of length, in mm.
  ElementSoup soup_;
};

}  // namespace

bool is_mmc_input(const Value& root) { return find_mesh(root).has_value(); }

McxInput translate_mmc_input(mcx::Document& document, const std::filesystem::path& file) {
  McxInput input;
  MmcTranslator(document.root(), file, input.translation).translate();
  input.warnings = document.take_warnings();
  return input;
}

}  // namespace mcsim
