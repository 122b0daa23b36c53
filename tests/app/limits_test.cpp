// Small files that stand for vast data are refused before they cost much memory or time.
#include "tests/app/program.hpp"
#include "tests/core/io/files/packing.hpp"

namespace mcsim::test {
namespace {

class Limits : public Program {
 protected:
  /// The program's libraries take up to half of the address space.
  static constexpr Surroundings caps{.max_memory_bytes = 1'000'000'000, .max_cpu_seconds = 20};

  void expect_refused(const std::string& name, const std::string& text, const std::string& cause) {
    write_file(folder_ / name, text);
    expect_refusal({"check", name}, cause, caps);
  }

  static std::string times(std::size_t count, const std::string& piece) {
    std::string text;
    while (count-- > 0) text += piece;
    return text;
  }

  /// Each of 30 anchors holds `open`, ten aliases of the one before, and `close`.
  static std::string aliases_of_aliases(const std::string& first, const std::string& open,
                                        const std::string& close) {
    std::string text = "a0: &a0 " + first + "\n";
    for (int level = 1; level < 30; ++level) {
      const std::string name = "a" + std::to_string(level);
      text += name + ": &" + name + " " + open +
              times(10, "*a" + std::to_string(level - 1) + ", ") + close + "\n";
    }
    return text;
  }
};

TEST_F(Limits, OversizedFiles) {
  for (const auto& [name, cause] : {std::pair("big.yaml", "at most 16 MB"),
                                    {"big.mci", "at most 16 MB"},
                                    {"big.json", "at most 256 MB"}}) {
    write_file(folder_ / name, "");
    std::filesystem::resize_file(folder_ / name, 4'000'000'000);  // A hole, which takes no space.
    expect_refusal({"check", name}, cause, caps);
  }
}

TEST_F(Limits, DeeplyNestedYaml) {
  for (const char* level : {"[", "{a: ", "[{", "- ", "? "}) {
    SCOPED_TRACE(level);
    expect_refused("deep.yaml", "source:\n  " + times(3'000'000, level),
                   "deep.yaml:2: values are nested more than 64 deep");
  }
}

TEST_F(Limits, AliasesThatMultiply) {
  const std::string cause = "anchors and aliases expand to more than";
  expect_refused("lists.yaml", aliases_of_aliases("[x]", "[", "]"), cause);
  expect_refused("merges.yaml", aliases_of_aliases("{x: 1}", "{<<: [", "]}"), cause);
  expect_refused("texts.yaml", aliases_of_aliases(times(100'000, "x"), "[", "]"), cause);
}

TEST_F(Limits, DeeplyNestedJson) {
  for (const char* level : {"[", R"({"a":)"}) {
    expect_refused("deep.json", times(3'000'000, level), "deep.json:1: values are nested more");
  }
}

TEST_F(Limits, ArraysThatInflatePastTheirStatedSize) {
  const std::string zeros(8'000'000, '\0');
  for (const std::string& method : packing_methods()) {
    if (method == "base64") continue;
    SCOPED_TRACE(method);
    // Cut short, so that a reader which went on to the end would give another message.
    const std::string bytes = packed(zeros, method);
    expect_refused("bomb.json",
                   R"({"Forward": {"T1": 1, "Dt": 1}, "Domain": {"Media": [[0, 0, 1, 1]]},
"Shapes": {"_ArrayType_": "uint8", "_ArraySize_": [2, 2, 2], "_ArrayZipType_": ")" +
                       method + R"(", "_ArrayZipData_": ")" +
                       base64(bytes.substr(0, bytes.size() / 2)) + "\"}}",
                   "bomb.json:2: Shapes._ArrayZipData_: this holds more than the stated 8 bytes");
  }
}

TEST_F(Limits, SweepOfLongRanges) {
  std::string text = read_file(folder_ / "slab.yaml") + "sweep:\n";
  for (char key = 'a'; key <= 'p'; ++key) {
    text += std::string("  source.") + key + ": {from: 0, to: 1, count: 1e6}\n";
  }
  expect_refused("sweep.yaml", text, "the limit is 1000000");
}

TEST_F(Limits, CopiesOfAMaterialWithManyGroups) {
  std::string text = "particle: neutron\nhistories: 1\nmaterials:\n  m: &m {total: [" +
                     times(2000, "1, ") + "]}\n";
  for (int copy = 0; copy < 100; ++copy) text += "  m" + std::to_string(copy) + ": *m\n";
  text += "geometry: {layers: [{material: m, thickness: 1}]}\nsource: {type: pencil}\n";
  expect_refused("groups.yaml", text, "groups.yaml:9: groups x groups x orders");
}

TEST_F(Limits, UntilDoesNotBuildTheAxesOfTallies) {
  std::string text = read_file(folder_ / "slab.yaml");
  for (int tally = 0; tally < 200; ++tally) {
    text += "  t" + std::to_string(tally) +
            ": {score: fluence, bins: {z: {from: 0, to: 1, count: 1e7}}}\n";
  }
  expect_refused("long.yaml", text + "until: {relative_error: 0.1, of: absorbed}",
                 "did you mean 'summary.absorbed'");
}

}  // namespace
}  // namespace mcsim::test
