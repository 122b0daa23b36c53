// Whatever is written reads back as the same scenario.
#include <algorithm>
#include <cmath>
#include <random>

#include "tests/core/io/yaml/slab.hpp"

namespace mcsim::test {
namespace {

class RandomScenarios {
 public:
  Scenario next() {
    Scenario scenario;
    scenario.histories = 1 + below(max_histories);
    scenario.batch_size = default_batch_size(scenario.histories) + below(2);
    scenario.seed = engine_();
    if (coin()) scenario.engine = "philox";
    if (coin()) scenario.length_unit = {"um", 1e-3};
    for (const std::string& name : names()) {
      scenario.materials.push_back(
          {name, {magnitude(), magnitude(), between(-1, 1), between(1, 3)}});
    }
    scenario.geometry = geometry(scenario.materials.size());
    scenario.source = source();
    for (const std::string& name : names()) {
      if (coin()) scenario.tallies.push_back(tally(name, scenario.materials.size()));
    }
    scenario.cutoff = {coin() ? infinity : magnitude(), 1 + below(max_event_limit), 1 + below(100)};
    scenario.roulette = {between(0, 0.1), between(0.1, 0.9)};
    return scenario;
  }

 private:
  std::uint64_t below(std::uint64_t end) { return engine_() % end; }
  bool coin() { return below(2) == 0; }
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  double magnitude() {
    return std::pow(10, coin() ? between(-11, 11) : std::round(between(-11, 11)));
  }

  std::vector<std::string> names() {
    std::vector<std::string> names{"skin",
                                   "Skin",
                                   "null",
                                   "NULL",
                                   "~",
                                   "1",
                                   "1e3",
                                   "true",
                                   "a: b",
                                   "a #b",
                                   "<<",
                                   "*a",
                                   "&a",
                                   "!a",
                                   "- a",
                                   "? a",
                                   " a ",
                                   "it's",
                                   "''",
                                   "\"a\"",
                                   "a\\n",
                                   "{a, b}",
                                   "[a]",
                                   "%a",
                                   "|",
                                   "---",
                                   "\u76AE\u819A",
                                   "\u043A\u043E\u0436\u0430",
                                   "\U0001F9E0",
                                   "a\u00A0b",
                                   std::string(255, '\'')};
    std::ranges::shuffle(names, engine_);
    names.resize(1 + below(5));
    return names;
  }

  Geometry geometry(std::size_t materials) {
    const auto material = [&] { return static_cast<MaterialIndex>(below(materials)); };
    LayerStack stack;
    for (auto left = 1 + below(4); left > 0; --left) {
      stack.layers.push_back({material(), between(0.01, 10)});
    }
    if (coin()) stack.layers.back().thickness = infinity;
    if (coin()) stack.above = material();
    if (coin()) stack.below = material();
    return {stack, {}, coin() ? std::optional(material()) : std::nullopt, coin()};
  }

  Source source() {
    using enum SourceType;
    Source source;
    constexpr std::array types{pencil, isotropic, cone, disk, gaussian, diffuse};
    source.type = types[below(types.size())];
    source.position = {-magnitude(), coin() ? -0.0 : magnitude(), between(-1, 1)};
    source.direction = {between(-1, 1), 0, magnitude()};
    source.entry = coin() ? Entry::direct : Entry::fresnel;
    if (source.type == cone) source.half_angle = between(0, 180);
    if (source.type == gaussian) source.waist = magnitude();
    if (source.type == cone || source.type == disk || source.type == diffuse) {
      source.radius = magnitude();
    }
    return source;
  }

  Axis axis(AxisKind kind) {
    Axis axis{kind, 1 + below(9), between(0, 40), between(50, 90), {}};
    if (coin()) axis = {kind, 2, axis.from, axis.to, {axis.from, between(41, 49), axis.to}};
    return axis;
  }

  Tally tally(const std::string& name, std::size_t materials) {
    Tally tally{name, static_cast<Score>(below(static_cast<int>(Score::jacobian))), {}};
    const bool on_surface =
        tally.score == Score::reflectance || tally.score == Score::transmittance;
    if (coin()) tally.axes.push_back(axis(AxisKind::t));
    if (coin()) tally.axes.push_back({AxisKind::material, materials, 0, 0, {}});
    if (coin()) tally.axes.push_back(axis(on_surface ? AxisKind::angle : AxisKind::z));
    if (coin()) {
      tally.axes.push_back(axis(AxisKind::y));
      tally.axes.push_back(axis(AxisKind::x));
    } else if (coin()) {
      tally.axes.push_back(axis(AxisKind::r));
    }
    return tally;
  }

  std::mt19937_64 engine_{20240611};
};

/// Every number and index, so that one which the writer drops or rounds cannot hide.
std::vector<double> numbers_of(const Scenario& scenario) {
  std::vector<double> numbers;
  const auto add = [&](auto... values) { (numbers.push_back(static_cast<double>(values)), ...); };
  const auto index = [](std::optional<MaterialIndex> material) {
    return material ? *material + 1 : 0;
  };
  const LayerStack& stack = stack_of(scenario);
  const Source& source = scenario.source;
  add(scenario.histories, scenario.batch_size, scenario.length_unit.in_mm);
  for (const Material& material : scenario.materials)
    add(material.optical.mua, material.optical.mus, material.optical.g, material.optical.n);
  for (const Layer& layer : stack.layers) add(layer.material, layer.thickness);
  add(index(stack.above), index(stack.below), index(scenario.geometry.outside),
      scenario.geometry.fresnel);
  add(source.type, source.half_angle, source.radius, source.waist, source.entry);
  for (std::size_t part = 0; part < 3; ++part) add(source.position[part], source.direction[part]);
  for (const Tally& tally : scenario.tallies) {
    add(tally.score);
    for (const Axis& axis : tally.axes) {
      add(axis.kind, axis.count, axis.from, axis.to);
      for (const double edge : axis.edges) add(edge);
    }
  }
  add(scenario.cutoff.time, scenario.cutoff.collisions, scenario.cutoff.reflections);
  add(scenario.roulette.below, scenario.roulette.survival);
  return numbers;
}

std::vector<std::string> words_of(const Scenario& scenario) {
  std::vector<std::string> words{scenario.engine, std::to_string(scenario.seed),
                                 scenario.length_unit.name};
  for (const Material& material : scenario.materials) words.push_back(material.name);
  for (const Tally& tally : scenario.tallies) words.push_back(tally.name);
  return words;
}

TEST(ScenarioWriter, RandomScenariosReadBackExactly) {
  RandomScenarios scenarios;
  for (int trial = 0; trial < 300; ++trial) {
    const Scenario written = scenarios.next();
    const std::string text = scenario_text(written);
    SCOPED_TRACE(text);
    const Scenario read = parse_scenario(text);
    ASSERT_EQ(numbers_of(read), numbers_of(written));
    ASSERT_EQ(words_of(read), words_of(written));
    ASSERT_EQ(scenario_text(read), text);
  }
}

TEST(ScenarioWriter, WritesShortNumbersThatAnyYamlReaderTakes) {
  const std::string text =
      scenario_text(parse_scenario(slab_with("mua: 1, mus: 9", "mua: 1e-5, mus: 0.1")));
  EXPECT_NE(text.find("tissue: {mua: 1.0e-05, mus: 0.1, g: 0.75, n: 1}"), std::string::npos)
      << text;
  EXPECT_NE(text.find("time: .inf"), std::string::npos) << text;
}

}  // namespace
}  // namespace mcsim::test
