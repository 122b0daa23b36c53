// From a file or a text to a scenario.
#include "core/io/yaml/document.hpp"

#include <memory>
#include <utility>

#include "core/io/common/whole_file.hpp"
#include "core/io/yaml/overrides.hpp"
#include "core/io/yaml/reader.hpp"
#include "core/io/yaml/sweep.hpp"
#include "core/io/yaml/yaml.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_file_bytes = 16'000'000;

Scenario read_study_or_root(const std::shared_ptr<Document>& document) {
  for (const Node& entry : document->root.children) {
    if (!same_in_any_case(entry.key, "sweep")) continue;
    const bool is_empty = entry.text.empty() && entry.children.empty();
    if (is_empty) break;
    return read_study(document, entry);
  }
  return read_root(document->root, document->context);
}

Scenario read_document(const std::shared_ptr<Document>& document) {
  Scenario scenario = read_study_or_root(document);
  scenario.warnings = document->context.warnings();
  return scenario;
}

}  // namespace

Document::Document(const std::string& text, const std::filesystem::path& file,
                   std::vector<Override> changes, Detail detail)
    : file_names{file.string()},
      overrides(std::move(changes)),
      root(parse_yaml(text, file_names.front(), Origin::file)),
      context(file.parent_path(), detail) {
  if (root.kind == Node::Kind::null) Location{file_names.front(), 1}.fail("the scenario is empty");
  if (root.kind != Node::Kind::map) {
    root.fail("this is not a scenario, which has lines of 'key: value' such as 'histories: 1e6'");
  }
  for (const Override& change : overrides) apply_override(root, change);
}

}  // namespace mcsim::scenario_io

namespace mcsim {

Scenario read_scenario(const std::filesystem::path& file, const std::vector<Override>& overrides) {
  return parse_scenario(read_whole_file(file, scenario_io::max_file_bytes, file.string()), file,
                        overrides);
}

Scenario parse_scenario(const std::string& text, const std::filesystem::path& file,
                        const std::vector<Override>& overrides) {
  using namespace scenario_io;
  return read_document(std::make_shared<Document>(text, file, overrides, Detail::whole));
}

Scenario parse_outline(const std::string& text) {
  using namespace scenario_io;
  return read_document(
      std::make_shared<Document>(text, "scenario", std::vector<Override>{}, Detail::outline));
}

}  // namespace mcsim
