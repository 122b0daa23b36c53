#include "core/io/yaml/sweep.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/io/yaml/overrides.hpp"
#include "core/io/yaml/reader.hpp"
#include "core/io/yaml/sweep_axes.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/masses.hpp"

namespace mcsim::scenario_io {
namespace {

struct SweptKey {
  GivenColumn& given;
  std::uint64_t stride;        ///< Points from one of its values to the next.
  std::vector<Node*> nodes{};  ///< From the top of the tree down to its own.
  NumberRead read{};

  [[nodiscard]] const std::string& path() const { return given.column.name; }
  [[nodiscard]] std::uint64_t index_at(std::uint64_t point) const {
    return point / stride % given.values.size();
  }
};

bool is_within(const std::string& path, const std::string& outer) {
  return path == outer || path.starts_with(outer + ".");
}

void check_key(const SweptKey& key, const std::vector<Override>& overrides) {
  if (is_within(key.path(), "tallies") || is_within(key.path(), "detector_times") ||
      is_within(key.path(), "eigenvalue") || is_within(key.path(), "sweep")) {
    key.given.location.fail(
        in_quotes(key.path()) +
        " cannot be swept, because the results of all points must have the same axes");
  }
  for (const Override& change : overrides) {
    if (!is_within(canonical_path(change.key_path), key.path())) continue;
    throw InputError(change.origin, "the sweep sets " + in_quotes(key.path()) +
                                        " too; change the sweep, or drop it with --set sweep=null");
  }
}

class Points {
 public:
  Points(std::shared_ptr<Document> document, std::vector<GivenAxis> axes, const Location& location)
      : document_(std::move(document)), axes_(std::move(axes)), location_(location) {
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
    return read_root(document_->root, document_->context);
  }

  /// Checks them all, and returns the first.
  Scenario check() {
    Scenario first = read_checked(0);
    check_cases(static_cast<double>(count_ * source_count(first)),
                ", one for each point and source");
    for (SweptKey& key : keys_) {
      if (key.given.range) fill_range(key.given, key.read.dimension, first.length_unit);
      warn_of_remarked_unit(key.given, key.read.dimension, first.length_unit, document_->context);
      key.given.column.units = own_unit(key.read.dimension, first.length_unit);
      key.given.column.values.assign(key.given.values.size(), *key.read.value);
    }
    for (std::uint64_t point = 1; point < count_; ++point) {
      check_same_axes(read_checked(point), first, point);
      for (SweptKey& key : keys_) key.given.column.values[key.index_at(point)] = *key.read.value;
    }
    return first;
  }

  /// After `check`.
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

  void attach_keys() {
    // Adding a node moves others, so all are added before any is pointed to.
    for (SweptKey& key : keys_) {
      check_key(key, document_->overrides);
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
      name += (name.empty() ? "" : ", ") + key.path() + " = " +
              key.given.values[key.index_at(point)].text;
    }
    return name + (keys_.size() > most_named ? " ..." : "");
  }

  Scenario read_checked(std::uint64_t point) {
    Scenario scenario;
    try {
      scenario = read(point);
    } catch (const InputError& error) {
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
    const auto [tally, expected] = std::ranges::mismatch(scenario.tallies, first.tallies);
    if (tally == scenario.tallies.end()) return;
    location_.fail("the tally " + in_quotes(tally->name) + " has other " +
                   (tally->pairs == expected->pairs ? "bins" : "pairs") + " at the point " +
                   name_of(point) +
                   " than at the first; all points share one array, so write them out");
  }

  /// An outline is spared, so that every result still opens.
  void check_same_dose_units(const Scenario& scenario, const Scenario& first,
                             std::uint64_t point) const {
    if (document_->context.is_outline()) return;
    for (const Tally& tally : first.tallies) {
      if (tally.score != Score::dose || endless_axes(scenario, tally) == endless_axes(first, tally))
        continue;
      location_.fail(
          "the dose " + in_quotes(tally.name) + " has other units at the point " + name_of(point) +
          " than at the first, because only one of them has an endless depth; give it 'z' bins");
    }
  }

  std::shared_ptr<Document> document_;
  std::vector<GivenAxis> axes_;
  Location location_;
  std::deque<SweptKey> keys_;  ///< The tree points into them.
  std::uint64_t count_ = 1;
};

}  // namespace

Scenario read_study(const std::shared_ptr<Document>& document, const Node& sweep) {
  std::vector<GivenAxis> axes = read_sweep_axes(sweep, *document);
  if (axes.empty()) return read_root(document->root, document->context);
  const auto points = std::make_shared<Points>(document, std::move(axes), sweep.location);
  Scenario study = points->check();
  study.sweep = std::make_shared<const Sweep>(
      Sweep{points->axes(), [points](std::uint64_t point) { return points->read(point); }});
  return study;
}

}  // namespace mcsim::scenario_io
