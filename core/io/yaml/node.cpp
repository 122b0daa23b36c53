#include "core/io/yaml/node.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "core/scenario/errors.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_copied_values = 2'000'000;
constexpr std::size_t max_copied_bytes = 64'000'000;

/// A list or map whose end has not been reached.
struct OpenCollection {
  Node node;
  YAML::anchor_t anchor = YAML::NullAnchor;
  bool in_brackets = false;
  std::optional<Node> pending_key;
  bool pending_key_merges = false;
  std::optional<Node> merged;  ///< The value of `<<`.
};

void append_merged_map(Node& map, Node&& source) {
  if (source.kind != Node::Kind::map) {
    source.fail("'<<' takes a map or a list of maps, such as '<<: *base'");
  }
  const int first_rank = 1 + (map.children.empty() ? 0 : map.children.back().merge_rank);
  for (Node& entry : source.children) {
    entry.merge_rank += first_rank;
    map.children.push_back(std::move(entry));
  }
}

void append_merged(Node& map, Node&& sources) {
  if (sources.kind != Node::Kind::list) return append_merged_map(map, std::move(sources));
  for (Node& source : sources.children) append_merged_map(map, std::move(source));
}

[[noreturn]] void refuse_nesting(const Location& location) {
  location.fail("values are nested more than " + std::to_string(max_nesting) + " deep");
}

/// Builds the tree from yaml-cpp's events. Its own nodes would share storage between aliases, look
/// keys up in linear time and know nothing of merge keys.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view name, Origin origin) : name_(name), origin_(origin) {}

  Node take_root() { return std::move(root_); }

  [[nodiscard]] Location locate(const YAML::Mark& mark) const {
    return {name_, origin_ == Origin::file ? std::max(mark.line, 0) + 1 : 0, mark.column};
  }

  /// The line of the innermost bracket that is still open, or 0.
  [[nodiscard]] int open_bracket_line() const {
    return !open_.empty() && open_.back().in_brackets ? open_.back().node.location.line : 0;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // One more may start, so that a file can end with "---", but it must stay empty.
    if (++documents_ > 2) refuse_another_document(mark);
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) add(make_node(Node::Kind::null, mark, ""), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Location location = locate(mark);
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) location.fail("an alias cannot lie inside its own anchor");
    count_copy(target->second, open_.size(), location);
    Node copy = target->second;
    copy.location = location;
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = make_node(Node::Kind::scalar, mark, tag);
    node.text = value;
    const bool unquoted = tag != "!";
    add(std::move(node), anchor, unquoted && value == "<<");
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(make_node(Node::Kind::list, mark, tag), anchor, style);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(make_node(Node::Kind::map, mark, tag), anchor, style);
  }
  void OnMapEnd() override { close(); }

 private:
  /// yaml-cpp also starts one, with no "---", after a line that cannot continue the first.
  [[noreturn]] static void refuse_another_document(const YAML::Mark& mark) {
    throw YAML::ParserException(
        mark,
        "a second YAML document starts here, after '---', a missing colon or a change of "
        "indentation; a file holds one scenario");
  }

  [[nodiscard]] Node make_node(Node::Kind kind, const YAML::Mark& mark,
                               const std::string& tag) const {
    if (documents_ > 1) refuse_another_document(mark);
    Node node;
    node.kind = kind;
    node.location = locate(mark);
    if (tag.size() > 1 && tag.front() == '!') node.fail("unknown YAML tag " + in_quotes(tag));
    return node;
  }

  /// Aliases of aliases grow exponentially, so every copy is counted before it is made.
  void count_copy(const Node& node, std::size_t depth, const Location& location) {
    if (depth > max_nesting) refuse_nesting(location);
    copied_bytes_ += node.key.size() + node.text.size();
    if (++copied_values_ > max_copied_values || copied_bytes_ > max_copied_bytes) {
      location.fail("anchors and aliases expand to more than " + std::to_string(max_copied_values) +
                    " values or " + std::to_string(max_copied_bytes / 1'000'000) + " MB");
    }
    for (const Node& child : node.children) count_copy(child, depth + 1, location);
  }

  void open(Node&& node, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    if (open_.size() == max_nesting) refuse_nesting(node.location);
    OpenCollection& collection = open_.emplace_back();
    collection.node = std::move(node);
    collection.anchor = anchor;
    collection.in_brackets = style == YAML::EmitterStyle::Flow;
  }

  void close() {
    OpenCollection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.merged) append_merged(closed.node, std::move(*closed.merged));
    add(std::move(closed.node), closed.anchor);
  }

  void add(Node&& node, YAML::anchor_t anchor, bool is_merge_key = false) {
    if (anchor != YAML::NullAnchor) {
      count_copy(node, open_.size(), node.location);
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (OpenCollection& parent = open_.back(); parent.node.kind == Node::Kind::list) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.pending_key) {
      add_value(parent, std::move(node));
    } else {
      check_key(node);
      parent.pending_key = std::move(node);
      parent.pending_key_merges = is_merge_key;
    }
  }

  static void check_key(const Node& key) {
    if (key.kind == Node::Kind::null) {
      key.fail(
          "a key is missing; look for a stray comma or colon, and put the name null in quotes");
    }
    if (key.kind != Node::Kind::scalar) key.fail("a key must be a word, not a list or a map");
  }

  static void add_value(OpenCollection& map, Node&& value) {
    value.key = std::move(map.pending_key->text);
    value.location = map.pending_key->location;
    map.pending_key.reset();
    if (!map.pending_key_merges) return map.node.children.push_back(std::move(value));
    if (map.merged) value.fail("'<<' is repeated; merge several maps with '<<: [*a, *b]'");
    map.merged = std::move(value);
  }

  std::string_view name_;
  Origin origin_;
  int documents_ = 0;
  Node root_;
  std::vector<OpenCollection> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t copied_values_ = 0;
  std::size_t copied_bytes_ = 0;
};

/// yaml-cpp scans to the end of nested brackets before it reports the first, at some hundred bytes
/// for each. Brackets in names and comments count here too, so the limit is a loose one.
void check_open_brackets(std::string_view text, const TreeBuilder& builder) {
  constexpr int most_open = 20'000;
  YAML::Mark mark;
  int open = 0;
  for (const char character : text) {
    if (character == '\n') ++mark.line;
    if (character == ']' || character == '}') open = std::max(open - 1, 0);
    if ((character == '[' || character == '{') && ++open > most_open) {
      refuse_nesting(builder.locate(mark));
    }
  }
}

bool is_indented_with_tab(const std::string& text, int line_index) {
  std::istringstream lines(text);
  std::string line;
  for (int index = 0; index <= line_index; ++index) {
    if (!std::getline(lines, line)) return false;
  }
  return line.find('\t') < line.find_first_not_of(" \t-");
}

/// Names the likely cause, which is often invisible in an editor.
std::string explain(const YAML::Exception& error, const std::string& text, int open_bracket_line) {
  if (is_indented_with_tab(text, error.mark.line)) {
    return "this line is indented with a tab; YAML needs spaces";
  }
  std::string cause = "cannot read the YAML: " + error.msg;
  if (open_bracket_line > 0) {
    cause += "; look for a missing comma or bracket from line " +
             std::to_string(open_bracket_line) + " on";
  } else if (error.msg == YAML::ErrorMsg::MAP_VALUE || error.msg == YAML::ErrorMsg::END_OF_MAP) {
    cause += "; check the indentation and the colons of this line and the one before";
  }
  if (const std::size_t at = text.find("\u00A0"); at != std::string::npos) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, at), '\n');
    cause +=
        "; line " + std::to_string(line) + " has a no-break space, which YAML takes for a letter";
  }
  return cause;
}

}  // namespace

std::string Location::text() const {
  return std::string(origin) + (line > 0 ? ":" + std::to_string(line) : "");
}

void Location::fail(const std::string& cause) const { throw InputError(text(), cause); }

std::string Node::label() const { return key.empty() ? "this item" : in_quotes(key); }

void Node::fail_expecting(const std::string& expected, std::string_view advice) const {
  std::string found;
  switch (kind) {
    case Kind::null: found = "empty"; break;
    case Kind::scalar: found = in_quotes(text); break;
    case Kind::list: found = "a list of " + std::to_string(children.size()); break;
    case Kind::map: found = "a map"; break;
  }
  if (!advice.empty()) found.append("; ").append(advice);
  fail(label() + " must be " + expected + ", not " + found);
}

const std::string& Node::scalar(std::string_view expected) const {
  if (kind != Kind::scalar) fail_expecting(std::string(expected));
  return text;
}

const std::vector<Node>& Node::items() const {
  if (kind != Kind::list) fail_expecting("a list");
  return children;
}

const std::vector<Node>& Node::entries() const {
  if (kind != Kind::map) fail_expecting("a map of 'key: value' pairs");
  return children;
}

Node scalar_node(const Location& location, std::string key, std::string text) {
  return {Node::Kind::scalar, 0, location, std::move(key), std::move(text), {}};
}

const Node& culprit(const Node& first, const Node& second) {
  return first.location.line == 0 ? first : second;
}

std::size_t read_choice(const Node& node, Words valid) {
  if (node.kind != Node::Kind::scalar) node.fail_expecting("one of: " + joined(valid));
  const auto index = find_in_any_case(node.text, valid);
  if (!index) node.fail(unknown_word(lower_case(node.key) + " value", node.text, valid));
  return *index;
}

bool read_flag(const Node& node) {
  constexpr auto pairs =
      std::to_array<std::string_view>({"true", "false", "yes", "no", "on", "off"});
  return read_choice(node, pairs) % 2 == 0;
}

Node parse_yaml(const std::string& text, std::string_view name, Origin origin) {
  TreeBuilder builder(name, origin);
  if (text.find('\r') != std::string::npos && text.find('\n') == std::string::npos) {
    builder.locate({}).fail("lines end in a bare carriage return; save them with LF or CRLF");
  }
  check_open_brackets(text, builder);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    builder.locate(error.mark).fail(explain(error, text, builder.open_bracket_line()));
  }
  return builder.take_root();
}

}  // namespace mcsim::scenario_io
