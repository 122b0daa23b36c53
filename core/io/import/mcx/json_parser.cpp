// The library's only use of nlohmann-json, which is slow to compile.
#include "core/io/import/mcx/json_parser.hpp"

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "core/scenario/errors.hpp"

namespace mcsim::mcx {
namespace {

constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_values = 20'000'000;

/// MATLAB's writer breaks base64 into lines, which JSON forbids in a string. They move to just
/// after the string, so that later lines keep their numbers.
void move_breaks_out_of_strings(std::string& text) {
  std::string breaks;
  std::size_t kept = 0;
  bool in_string = false, escaped = false;
  for (const char character : text) {
    if (in_string && (character == '\n' || character == '\r' || character == '\t')) {
      breaks += character;
      continue;
    }
    text[kept++] = character;
    if (character == '"' && !escaped) {
      in_string = !in_string;
      kept += breaks.copy(&text[kept], breaks.size());
      breaks.clear();
    }
    escaped = character == '\\' && !escaped;
  }
  text.resize(kept);
}

/// Takes the parser's events. They carry no position, so the stream is asked for it.
class TreeBuilder {
 public:
  TreeBuilder(std::istringstream& stream, const std::string& name) : stream_(stream), name_(name) {}

  Node root;

  bool null() { return add(Node::Kind::null); }
  bool boolean(bool value) { return add(Node::Kind::number, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), ""); }
  bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value), ""); }
  bool number_float(double value, const std::string& /*text*/) {
    return add(Node::Kind::number, value);
  }
  bool string(std::string& text) { return add(Node::Kind::text, 0, std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) { return add(Node::Kind::list); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& key) {
    Node& entry = open_.back()->children.emplace_back();
    entry.key = std::move(key);
    entry.line = line();
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const std::exception& error) {
    // The library's text starts with its own code and position, and may quote a whole volume.
    std::string cause = error.what();
    const std::size_t start = cause.find(" - ");
    cause.erase(0, start == std::string::npos ? cause.find("] ") + 2 : start + 3);
    fail("this is not valid JSON: " + cause.substr(0, 200));
  }

 private:
  /// Of the last character read, which for a number is the one that follows it.
  int line() {
    const auto read =
        static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::string_view text = stream_.view();
    for (; counted_ + 1 < read; ++counted_) line_ += text[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  [[noreturn]] void fail(const std::string& cause) {
    throw InputError(name_ + ":" + std::to_string(line()), cause);
  }

  Node& next_node() {
    if (open_.empty()) return root;
    std::vector<Node>& siblings = open_.back()->children;
    return open_.back()->kind == Node::Kind::object ? siblings.back() : siblings.emplace_back();
  }

  bool add(Node::Kind kind, double number = 0, std::string text = {}) {
    if (++values_ > max_values) {
      fail("the file has more than " + std::to_string(max_values) + " values; compress its arrays");
    }
    Node& node = next_node();
    node.kind = kind;
    node.number = number;
    node.text = std::move(text);
    if (node.line == 0) node.line = line();
    if (kind == Node::Kind::list || kind == Node::Kind::object) open_.push_back(&node);
    if (open_.size() > max_nesting) {
      fail("values are nested more than " + std::to_string(max_nesting) + " levels deep");
    }
    return true;
  }

  std::istringstream& stream_;
  const std::string& name_;
  std::vector<Node*> open_;
  std::size_t values_ = 0, counted_ = 0;
  int line_ = 1;
};

}  // namespace

Node parse_json(std::string text, const std::string& name) {
  move_breaks_out_of_strings(text);
  std::istringstream stream(std::move(text));
  TreeBuilder builder(stream, name);
  nlohmann::json::sax_parse(stream, &builder);
  return std::move(builder.root);
}

}  // namespace mcsim::mcx
