// An .inp file is rewritten as the JSON that says the same, line for line.
#include "core/io/import/mmc/mmc_input.hpp"
#include "core/io/meshes/tokens.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim {
namespace {

class TextInput {
 public:
  explicit TextInput(const std::filesystem::path& file) : tokens_(file) {}

  std::string json() && {
    line(R"({"Session": {"Photons": )" + number());
    line(R"(, "RNGSeed": )" + number() + "}");
    const std::string position = numbers(3);
    line(R"(, "Source": {"Pos": )" + position);
    line(R"(, "Dir": )" + numbers(3) + "}");
    const std::array times{number(), number(), number()};
    line(R"(, "Forward": {"T0": )" + times[0] + R"(, "T1": )" + times[1] + R"(, "Dt": )" +
         times[2] + "}");
    line(R"(, "Mesh": {"MeshID": )" + word());
    line(R"(, "InitElem": )" + number() + "}");
    const std::size_t count = tokens_.checked_count(tokens_.whole(), 6);
    const std::string radius = number();
    line(R"(, "Optode": {"Detector": [)");
    for (std::size_t detector = 0; detector < count; ++detector) {
      const std::array place{number(), number(), number()};
      line(std::string(detector > 0 ? ", " : "") + "[" + place[0] + ", " + place[1] + ", " +
           place[2] + ", " + (tokens_.is_at_line_end() ? radius : number()) + "]");
    }
    json_ += R"(]}, "Beam": {)";
    if (!tokens_.is_at_end()) line(R"("Type": )" + word());
    if (!tokens_.is_at_end()) line(R"(, "Param1": )" + numbers(4));
    if (!tokens_.is_at_end()) line(R"(, "Param2": )" + numbers(4));
    return json_ + "}}";
  }

 private:
  void line(const std::string& text) {
    json_ += text + "\n";
    tokens_.line();
  }
  std::string number() { return scenario_io::number_text(tokens_.number()); }
  /// A direction may have a fourth.
  std::string numbers(std::size_t least) {
    std::string text = "[" + number();
    for (std::size_t count = 1; count < least || (count < 4 && !tokens_.is_at_line_end()); ++count)
      text += ", " + number();
    return text + "]";
  }
  std::string word() {
    const std::string text(tokens_.word());
    if (text.find_first_of("\"\\") != std::string::npos)
      tokens_.fail("expected the name of an MMC mesh or source");
    return '"' + text + '"';
  }

  mesh_io::Tokens tokens_;
  std::string json_;
};

}  // namespace

McxInput read_mmc_text(const std::filesystem::path& file) {
  mcx::Document document(file, std::in_place, TextInput(file).json());
  return translate_mmc_input(document, file);
}

}  // namespace mcsim
