// The points of a sweep, each of which is the scenario read again with other values.
#include <algorithm>
#include <deque>
#include <utility>

#include "core/io/yaml/sweep.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/sharing.hpp"

namespace mcsim::scenario_io {
namespace {

/// Warns if the column's plain numbers were read in another unit than one that its file names.
void warn_of_remarked_unit(const GivenColumn& column, Dimension dimension, const LengthUnit& unit,
                           Context& context) {
  const std::string& key = column.column.name;
  for (const auto& [text, location] : column.remarked_units) {
    const std::optional<Conversion> conversion = find_conversion(text, dimension, unit);
    if (!conversion || (conversion->decades == 0 && conversion->factor == 1)) continue;
    return context.warn(location, "this line names the unit " + in_quotes(text) + ", but " +
                                      in_quotes(key) + " was read in " + own_unit(dimension, unit) +
                                      "; put its unit in its heading, as in '" + key + " (" + text +
                                      ")'");
  }
}

/// A key that the sweep sets, and its place in the tree.
struct SweptKey {
  GivenColumn& given;
  std::uint64_t stride;        ///< SweepPoints from one of its values to the next.
  std::vector<Node*> nodes{};  ///< From the top of the tree down to its own.
  NumberRead read{};

  [[nodiscard]] const std::string& path() const { return given.column.name; }
  [[nodiscard]] std::uint64_t index_at(std::uint64_t point) const {
    return point / stride % given.values.size();
  }
};

bool is_at_or_below(const std::string& path, const std::string& outer) {
  return path == outer || path.starts_with(outer + ".");
}

/// Whether the path is a key of a tally's analyser or camera that leaves the tally's axes as they
/// are.
bool is_of_lens_or_analyser(const std::string& path) {
  const std::size_t after_name = path.find('.', path.find('.') + 1);
  if (after_name == std::string::npos) return false;
  const std::string key = path.substr(after_name + 1);
  return is_at_or_below(key, "analyzer") ||
         (is_at_or_below(key, "camera") && !is_at_or_below(key, "camera.size") &&
          !is_at_or_below(key, "camera.pixels"));
}

bool have_same_bins(Tally one, const Tally& other) {
  one.analyser = other.analyser;
  one.camera = other.camera;
  return one == other;
}

void check_swept_key(const SweptKey& key, const std::vector<Override>& overrides) {
  const auto holds_key = [&](const char* section) { return is_at_or_below(key.path(), section); };
  constexpr std::array fixed{"detector_times", "eigenvalue", "group_edges", "sweep", "wavelengths"};
  if ((holds_key("tallies") && !is_of_lens_or_analyser(key.path())) ||
      std::ranges::any_of(fixed, holds_key)) {
    key.given.location.fail(
        in_quotes(key.path()) +
        " cannot be swept, because the results of all points must have the same axes");
  }
  for (const Override& change : overrides) {
    if (!is_at_or_below(canonical_path(change.key_path), key.path())) continue;
    throw InputError(change.origin, "the sweep sets " + in_quotes(key.path()) +
                                        " too; change the sweep, or drop it with --set sweep=null");
  }
}

/// The points of a sweep. Each is read from the scenario's tree with its values put in, as --set
/// would put them, so that a point and a plain run cannot differ. Only the nodes whose values
/// change get a new revision, so the Context need not read the rest again.
class SweepPoints {
 public:
  /// Any wavelengths are one more axis, after the others.
  SweepPoints(std::shared_ptr<Document> document, std::vector<GivenAxis> axes,
              std::vector<double> wavelengths, const Location& location)
      : document_(std::move(document)),
        axes_(std::move(axes)),
        wavelengths_(std::move(wavelengths)),
        location_(location) {
    if (!wavelengths_.empty()) add_wavelength_axis();
    double points = 1;
    for (const GivenAxis& axis : axes_) points *= static_cast<double>(axis.size);
    check_cases(points, "");
    std::uint64_t stride = count_ = static_cast<std::uint64_t>(points);
    for (GivenAxis& axis : axes_) {
      stride /= axis.size;
      for (GivenColumn& column : axis.columns) {
        if (column.range) column.values.resize(axis.size, column.values.front());
        if (column.is_key()) keys_.push_back({column, stride});
      }
    }
    attach_keys();
  }

  Scenario read(std::uint64_t point) {
    for (SweptKey& key : keys_) {
      const auto& [text, location] = key.given.values[key.index_at(point)];
      Node& own = *key.nodes.back();
      own.location = location;
      if (own.text == text) continue;
      own.text = text;
      key.read.value.reset();
      for (Node* node : key.nodes) ++node->revision;
    }
    if (!wavelengths_.empty())
      document_->context.wavelength = wavelengths_[point % wavelengths_.size()];
    return read_root(document_->root, document_->context);
  }

  /// Checks every point, and returns the first. It also fills `optical` as Sweep::optical says.
  Scenario check(std::vector<OpticalProperties>& optical) {
    constexpr std::uint64_t most_properties = 2'000'000;
    Scenario first = read_checked(0);
    first.wavelengths = wavelengths_;
    const auto note = [&](const Scenario& scenario) {
      if (scenario.particle != Particle::optical ||
          count_ * scenario.materials.size() > most_properties)
        return;
      for (const Material& material : scenario.materials) optical.push_back(material.optical);
    };
    note(first);
    check_cases(static_cast<double>(count_ * source_count(first)),
                ", one for each point and source");
    for (SweptKey& key : keys_) {
      if (key.given.range) fill_range(key.given, key.read.dimension, first.length_unit);
      warn_of_remarked_unit(key.given, key.read.dimension, first.length_unit, document_->context);
      key.given.column.units = own_unit(key.read.dimension, first.length_unit);
      key.given.column.values.assign(key.given.values.size(), *key.read.value);
    }
    for (std::uint64_t point = 1; point < count_; ++point) {
      const Scenario scenario = read_checked(point);
      check_same_axes(scenario, first, point);
      note(scenario);
      for (SweptKey& key : keys_) key.given.column.values[key.index_at(point)] = *key.read.value;
    }
    return first;
  }

  /// The axes have their values only after `check`.
  [[nodiscard]] std::vector<SweepAxis> axes() const {
    std::vector<SweepAxis> axes;
    for (const GivenAxis& given : axes_) {
      SweepAxis& axis = axes.emplace_back(SweepAxis{given.name, {}});
      for (const GivenColumn& column : given.columns) axis.columns.push_back(column.column);
    }
    return axes;
  }

 private:
  void check_cases(double cases, const std::string& counted) const {
    if (cases <= static_cast<double>(max_cases)) return;
    location_.fail("the sweep has " + number_text(cases) + " cases" + counted + "; the limit is " +
                   std::to_string(max_cases));
  }

  void add_wavelength_axis() {
    for (const GivenAxis& axis : axes_) {
      for (const GivenColumn& column : axis.columns) {
        if (column.column.name == "wavelength")
          column.location.fail(
              "a sweep cannot have a column 'wavelength' beside the key 'wavelengths'");
      }
    }
    axes_.push_back(
        {"wavelength", wavelengths_.size(), {{{"wavelength", "nm", wavelengths_}, location_}}});
  }

  void attach_keys() {
    // Adding a node moves others, so all are added before any is pointed to.
    for (SweptKey& key : keys_) {
      check_swept_key(key, document_->overrides);
      Node& own = *follow_path(document_->root, key.path(), key.given.location).back();
      if (own.swept) key.given.location.fail(in_quotes(key.path()) + " is swept twice");
      own.kind = Node::Kind::scalar;
      own.children.clear();
      own.swept = &key.read;
    }
    for (SweptKey& key : keys_)
      key.nodes = follow_path(document_->root, key.path(), key.given.location);
  }

  [[nodiscard]] std::string name_of(std::uint64_t point) const {
    constexpr std::size_t most_named = 6;
    std::string name;
    for (std::size_t index = 0; index < std::min(keys_.size(), most_named); ++index) {
      const SweptKey& key = keys_[index];
      add_to_list(name, key.path() + " = " + key.given.values[key.index_at(point)].text);
    }
    return name + (keys_.size() > most_named ? " ..." : "");
  }

  Scenario read_checked(std::uint64_t point) {
    Scenario scenario;
    try {
      scenario = read(point);
    } catch (const InputError& error) {
      if (keys_.empty()) throw;
      throw InputError(std::string(error.what()) + " (at the sweep's point " + name_of(point) +
                       ")");
    }
    for (const SweptKey& key : keys_) {
      if (key.read.value) continue;
      key.nodes.back()->fail("only numbers can be swept, and " + in_quotes(key.path()) + " = " +
                             in_quotes(key.nodes.back()->text) + " is not read as one");
    }
    return scenario;
  }

  void check_same_axes(const Scenario& scenario, const Scenario& first, std::uint64_t point) const {
    check_same_dose_units(scenario, first, point);
    if (separate_views(scenario.source) != separate_views(first.source))
      location_.fail(
          "the number of separate views cannot be swept, because all points share one array");
    const auto [tally, expected] =
        std::ranges::mismatch(scenario.tallies, first.tallies, have_same_bins);
    if (tally == scenario.tallies.end()) return;
    location_.fail("the tally " + in_quotes(tally->name) + " has other " +
                   (tally->pairs == expected->pairs ? "bins" : "pairs") + " at the point " +
                   name_of(point) +
                   " than at the first; all points share one array, so write them out");
  }

  /// An outline is not checked, so that a result from before this rule still opens.
  void check_same_dose_units(const Scenario& scenario, const Scenario& first,
                             std::uint64_t point) const {
    if (document_->context.is_outline()) return;
    for (const Tally& tally : first.tallies) {
      if (!is_dose(tally) || endless_axes(scenario, tally) == endless_axes(first, tally)) continue;
      location_.fail(
          "the dose " + in_quotes(tally.name) + " has other units at the point " + name_of(point) +
          " than at the first, because only one of them has an endless depth; give it 'z' bins");
    }
  }

  std::shared_ptr<Document> document_;
  std::vector<GivenAxis> axes_;
  std::vector<double> wavelengths_;
  Location location_;
  std::deque<SweptKey> keys_;  ///< The tree points into them.
  std::uint64_t count_ = 1;
};

}  // namespace

Scenario read_sweep_points(const std::shared_ptr<Document>& document, std::vector<GivenAxis> axes,
                           std::vector<double> wavelengths, const Location& location) {
  const auto points =
      std::make_shared<SweepPoints>(document, std::move(axes), std::move(wavelengths), location);
  Sweep sweep{{}, [points](std::uint64_t point) { return points->read(point); }};
  Scenario study = points->check(sweep.optical);
  sweep.axes = points->axes();
  sweep.sharing = plan_sharing(study, sweep.axes, sweep.optical);
  study.sweep = std::make_shared<const Sweep>(std::move(sweep));
  return study;
}

}  // namespace mcsim::scenario_io
