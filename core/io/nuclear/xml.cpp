#include "core/io/nuclear/xml.hpp"

#include <algorithm>
#if MCSIM_HAS_XML
#include <pugixml.hpp>
#endif

#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::xml {

void Element::fail(const std::string& cause) const { throw InputError(where, cause); }

const Element* Element::find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Element::name);
  return found == children.end() ? nullptr : &*found;
}

const Element& Element::require(std::string_view child) const {
  const Element* const found = find(child);
  if (found == nullptr) fail("this <" + name + "> has no '" + std::string(child) + "'");
  return *found;
}

std::vector<const Element*> Element::all(std::string_view child) const {
  std::vector<const Element*> found;
  for (const Element& one : children) {
    if (one.name == child) found.push_back(&one);
  }
  return found;
}

std::string Element::text_of(std::string_view child, std::string_view otherwise) const {
  const Element* const found = find(child);
  return found != nullptr ? found->text : std::string(otherwise);
}

#if MCSIM_HAS_XML
namespace {

std::string trimmed(std::string_view text) { return without_blanks(text, " \t\r\n"); }

class TreeCopier {
 public:
  TreeCopier(std::string file, const std::string& text) : file_(std::move(file)), text_(text) {}

  /// Offsets must not fall from one call to the next.
  std::string place(std::ptrdiff_t offset) {
    for (; passed_ < std::min(offset, std::ssize(text_)); ++passed_)
      line_ += text_[passed_] == '\n' ? 1 : 0;
    return file_ + ":" + std::to_string(line_);
  }

  Element copy(const pugi::xml_node& node, std::size_t depth) {
    Element element{node.name(), "", place(node.offset_debug())};
    if (depth > max_depth)
      element.fail("elements are nested more than " + std::to_string(max_depth) + " deep");
    for (const pugi::xml_attribute& attribute : node.attributes())
      element.children.push_back({attribute.name(), trimmed(attribute.value()), element.where});
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() == pugi::node_element) {
        element.children.push_back(copy(child, depth + 1));
      } else {
        element.text.append(child.value()).append(" ");
      }
    }
    element.text = trimmed(element.text);
    return element;
  }

 private:
  std::string file_;
  const std::string& text_;
  std::ptrdiff_t passed_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

Element read_file(const std::filesystem::path& file) {
  const std::string text = read_whole_file(file, max_file_bytes, file.string());
  // Each tag and attribute takes far more memory than text.
  const auto parts =
      std::ranges::count_if(text, [](char letter) { return letter == '<' || letter == '='; });
  require_memory(file.string(),
                 static_cast<double>(parts) * static_cast<double>(300 + file.string().size()));
  TreeCopier copier(file.string(), text);
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
    throw InputError(copier.place(result.offset),
                     "this is not valid XML: " + lower_case(result.description()));
  return copier.copy(document.document_element(), 1);
}
#else
Element read_file(const std::filesystem::path& file) {
  throw InputError(file.string(),
                   "this build cannot read XML; install libpugixml-dev and build again. For "
                   "nuclear data, the folder of the HDF5 files will do");
}
#endif

}  // namespace mcsim::xml
