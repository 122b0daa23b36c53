#include "core/io/import/mcx/text_input.hpp"

#include <algorithm>

#include "core/io/arrays/text_cells.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/meshes/tokens.hpp"

namespace mcsim::mcx {
namespace {

constexpr int max_rows = 4096;  // MCX itself takes 4,000.

/// Any other text at the end of a line is a comment.
bool has_number_next(const mesh_io::Tokens& tokens) {
  if (tokens.is_at_line_end()) return false;
  std::string_view rest = tokens.rest();
  rest.remove_prefix(rest.find_first_not_of(" \t,;"));
  return volume_io::number_in(rest.substr(0, rest.find_first_of(" \t,;\r\n#"))).has_value();
}

Node group(Node::Kind kind, std::vector<Node> children) {
  Node node;
  node.kind = kind;
  node.line = children.empty() ? 1 : children.front().line;
  node.children = std::move(children);
  return node;
}
Node list(std::vector<Node> items) { return group(Node::Kind::list, std::move(items)); }

void put(Node& object, std::string key, Node value) {
  object.kind = Node::Kind::object;
  if (object.children.empty()) object.line = value.line;
  value.key = std::move(key);
  object.children.push_back(std::move(value));
}

class TextInput {
 public:
  explicit TextInput(const std::filesystem::path& file) : tokens_(file) {}

  Node read() && {
    Node root, session, forward, optode;
    put(session, "Photons", numbers(1, 1)[0]);
    put(session, "RNGSeed", numbers(1, 1)[0]);
    std::vector<Node> position = numbers(3, 4);
    if (position.size() == 4) put(domain_, "OriginType", position[3]);
    position.resize(3);
    put(source_, "Pos", list(position));
    put(source_, "Dir", list(numbers(3, 4)));
    const std::vector<Node> times = numbers(3, 3);
    for (int index = 0; const char* key : {"T0", "T1", "Dt"}) put(forward, key, times[index++]);
    read_grid();
    read_media();
    put(optode, "Detector", detectors());
    read_source_type();
    put(optode, "Source", source_);
    put(root, "Session", session);
    put(root, "Forward", forward);
    put(root, "Domain", domain_);
    put(root, "Optode", optode);
    return root;
  }

 private:
  /// Reads the numbers of the next line.
  std::vector<Node> numbers(std::size_t least, std::size_t most) {
    std::vector<Node> items;
    while (items.size() < least || has_number_next(tokens_)) {
      if (items.size() == most || (!items.empty() && tokens_.is_at_line_end())) {
        tokens_.fail("this line must have " + std::to_string(least) +
                     (most > least ? " or " + std::to_string(most) : "") +
                     (most > 1 ? " numbers" : " number") + ", with decimal points and no commas");
      }
      Node& item = items.emplace_back();
      item.kind = Node::Kind::number;
      item.number = tokens_.number();
    }
    for (const int line = tokens_.line_number(); Node & item : items) item.line = line;
    tokens_.line();
    return items;
  }

  Node word() {
    Node node;
    node.kind = Node::Kind::text;
    node.text = tokens_.word();
    node.line = tokens_.line_number();
    tokens_.line();
    return node;
  }

  [[nodiscard]] std::size_t count_of(const Node& count) const {
    const double value = std::clamp(count.number, -1.0, 1e9);
    if (value > max_rows)
      tokens_.fail("there can be at most " + std::to_string(max_rows) + " media or detectors");
    return tokens_.checked_count(static_cast<std::int64_t>(value), 5);
  }

  /// Each axis has a step and a size, and then two numbers that only set up a cache.
  void read_grid() {
    put(domain_, "VolumeFile", word());
    const std::array axes{numbers(4, 4), numbers(4, 4), numbers(4, 4)};
    put(domain_, "Step", list({axes[0][0], axes[1][0], axes[2][0]}));
    put(domain_, "Dim", list({axes[0][1], axes[1][1], axes[2][1]}));
  }

  /// A line has mus, g, mua and n. Label 0 is air, and has none.
  void read_media() {
    const Node count = numbers(1, 1)[0];
    Node one = count;
    one.number = 1;
    std::vector<Node> media{list({one, one, one, one})};
    for (std::size_t left = count_of(count); left > 0; --left) {
      const std::vector<Node> row = numbers(4, 4);
      media.push_back(list({row[2], row[0], row[1], row[3]}));
    }
    put(domain_, "Media", list(media));
  }

  Node detectors() {
    const std::vector<Node> heading = numbers(2, 2);
    std::vector<Node> rows;
    for (std::size_t left = count_of(heading[0]); left > 0; --left) {
      std::vector<Node> row = numbers(3, 4);
      if (row.size() == 3) row.push_back(heading[1]);
      rows.push_back(list(row));
    }
    return list(rows);
  }

  void read_source_type() {
    if (tokens_.is_at_end()) return;
    const Node type = word();
    put(source_, "Type", type);
    for (const char* key : {"Param1", "Param2"}) put(source_, key, list(numbers(4, 4)));
    if (!lower_case(type.text).starts_with("pattern")) return;
    Node pattern;
    put(pattern, "Data", word());
    put(source_, "Pattern", pattern);
  }

  mesh_io::Tokens tokens_;
  Node source_, domain_;
};

}  // namespace

bool is_mcx_text(const std::filesystem::path& file) {
  constexpr int lines_alike = 6;
  mesh_io::Tokens tokens(file);
  for (int line = 0; line < lines_alike && !tokens.is_at_end(); ++line) tokens.line();
  if (tokens.is_at_end()) return false;
  tokens.word();
  return has_number_next(tokens);
}

Document open_input(const std::filesystem::path& file) {
  if (lower_case(file.extension().string()) != ".inp") return {file, file.string()};
  return {file, TextInput(file).read()};
}

}  // namespace mcsim::mcx
