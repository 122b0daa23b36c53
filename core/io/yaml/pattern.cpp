#include "core/io/yaml/pattern.hpp"

#include <algorithm>

#include "core/io/arrays/image.hpp"
#include "core/io/yaml/files.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

Pattern read_rows(const Node& node) {
  Pattern pattern;
  for (const Node& row : node.items()) {
    if (row.kind != Node::Kind::list)
      node.fail("'image' must be a list of rows, such as [[1, 0], [0, 1]], or a file");
    const std::vector<double> weights = read_quantities(row, Dimension::none, {}, not_negative);
    if (pattern.rows++ == 0) pattern.columns = static_cast<std::uint32_t>(weights.size());
    if (weights.size() != pattern.columns) {
      row.fail_expecting("a row of " + std::to_string(pattern.columns) + " pixels, like the first");
    }
    pattern.weights.insert(pattern.weights.end(), weights.begin(), weights.end());
  }
  return pattern;
}

Pattern read_image_file(const Node& node, Context& context) {
  const std::filesystem::path file = read_path(node, context.folder());
  Pattern pattern;
  if (!context.is_outline())
    pattern = reading_file(node, [&] { return volume_io::read_image(file); });
  pattern.origin = yaml_string(file.string());
  return pattern;
}

}  // namespace

Pattern read_pattern(const Node& node, Context& context) {
  Pattern pattern =
      node.kind == Node::Kind::list ? read_rows(node) : read_image_file(node, context);
  if (!context.is_outline() &&
      std::ranges::none_of(pattern.weights, [](double weight) { return weight > 0; })) {
    node.fail("the image needs at least one pixel above 0");
  }
  return pattern;
}

}  // namespace mcsim::scenario_io
