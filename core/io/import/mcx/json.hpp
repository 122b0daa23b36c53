// JSON as MCX reads it: keys in any case, null for an absent value, and line breaks in strings.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mcsim::mcx {

/// One value of the parsed file. It notes whether it has been read, so that unread keys can be
/// named.
struct Node {
  enum class Kind : std::uint8_t { null, number, text, list, object };
  enum class Use : std::uint8_t { none, read, ignored };

  Kind kind = Kind::null;
  mutable Use use = Use::none;
  int line = 0;       ///< For an entry of an object, this is its key's line.
  double number = 0;  ///< A boolean is 0 or 1.
  std::string key;
  std::string text;
  std::vector<Node> children;
};

class Document;

/// A place in a Document, which must outlive it. Each reading fails on a value of another kind.
class Value {
 public:
  Value(Document& document, const Node& node, std::string path);

  /// "FILE:LINE: KEY.PATH".
  [[nodiscard]] std::string where() const;
  [[noreturn]] void fail(const std::string& cause) const;
  void warn(const std::string& cause) const;

  [[nodiscard]] bool is_null() const { return node_->kind == Node::Kind::null; }
  [[nodiscard]] bool is_number() const { return node_->kind == Node::Kind::number; }
  [[nodiscard]] bool is_list() const { return node_->kind == Node::Kind::list; }
  [[nodiscard]] bool is_text() const { return node_->kind == Node::Kind::text; }
  [[nodiscard]] bool is_list_of_lists() const;
  [[nodiscard]] const std::string& key() const { return node_->key; }

  /// Nothing for null, "", [] and {} too, which is how other programs write an unset value.
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  /// Looks in a section, which may itself be missing.
  [[nodiscard]] std::optional<Value> find_in(std::string_view section, std::string_view key) const;
  /// As `find`, but it also finds a key that is written with no value.
  [[nodiscard]] std::optional<Value> find_written(std::string_view key) const;
  [[nodiscard]] Value require(std::string_view key) const;
  [[nodiscard]] Value first_entry() const;
  /// Keeps these keys, and all below them, out of the warnings.
  void ignore(std::initializer_list<std::string_view> keys) const;
  void ignore() const { node_->use = Node::Use::ignored; }
  /// Fails if the key is set.
  void refuse(std::string_view key, const std::string& feature) const;

  [[nodiscard]] std::vector<Value> items() const;
  [[nodiscard]] const std::string& text() const;
  /// The text in lower case.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t whole_number(std::uint64_t least, std::uint64_t most) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise) const;
  [[nodiscard]] bool flag_in(std::string_view section, std::string_view key, bool otherwise) const;
  [[nodiscard]] std::vector<double> numbers(std::size_t least, std::size_t most) const;
  /// Returns the numbers of lists that are nested to any depth, in the order written.
  [[nodiscard]] std::vector<double> all_numbers() const;
  [[nodiscard]] std::array<double, 3> triple() const;
  /// The file that the text names, from the document's folder.
  [[nodiscard]] std::filesystem::path file() const;

 private:
  void expect(Node::Kind kind, const std::string& description) const;
  [[nodiscard]] Value entry(const Node& child) const;
  void warn_of_unread_keys() const;

  Document* document_;
  const Node* node_;
  std::string path_;

  friend class Document;
};

/// A parsed input file. It owns the nodes, and gathers the warnings of all that read it.
class Document {
 public:
  /// `where` is the place that names the file, for when it cannot be read.
  Document(std::filesystem::path file, const std::string& where);
  /// For JSON that has been made from the file, line by line.
  Document(std::filesystem::path file, std::in_place_t /*tag*/, std::string text);
  /// For values that have been read from a file of another kind.
  Document(std::filesystem::path file, Node root)
      : file_(std::move(file)), root_(std::move(root)) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Value root() { return {*this, root_, ""}; }

  /// Returns the warnings so far, and one for each key that was neither read nor ignored.
  [[nodiscard]] std::vector<std::string> take_warnings();

 private:
  std::filesystem::path file_;
  Node root_;
  std::vector<std::string> warnings_;

  friend class Value;
};

}  // namespace mcsim::mcx
