// A small scenario of light, for tests to give its materials.
#pragma once

#include <gmock/gmock.h>

#include "core/setup/views.hpp"
#include "tests/core/io/yaml/particles.hpp"

namespace mcsim::test {

/// The geometry is made of the material `m`, whose keys are on the line `materials_row`.
inline std::string lit(const std::string& keys, const std::string& lines = "",
                       const std::string& geometry = one_layer) {
  return problem("optical", "m: {" + keys + "}", "wavelengths: [500]\n" + lines, geometry);
}

inline constexpr int first_lit_row = first_added_row + 1;

inline Material lit_material(const std::string& keys, const std::string& lines = "") {
  return read_twice(lit(keys, lines)).materials[0];
}

/// Whether the scenario gets exactly one warning, and `cause` is in it.
inline testing::AssertionResult warned(const std::string& text, const std::string& cause,
                                       const std::string& file = "in.yaml") {
  const std::vector<std::string> warnings = parse_scenario(text, file).warnings;
  if (warnings.size() == 1 && warnings[0].find(cause) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(warnings);
}

/// What a kernel would read of a scenario's materials.
struct LightTables {
  explicit LightTables(const Scenario& scenario) : media(media_of(scenario)) {
    with_geometry(scenario, frame_of(scenario), media, store, [](const auto& /*geometry*/) {});
    optical = make_optical(scenario, media, store);
  }

  HostTables store;
  Media media;
  Optical optical{};
};

/// Sweeps `key` over one value. Its case, and that of its resolved text, must be what --set gives.
inline void expect_sweeps_light(const std::string& text, const std::string& key,
                                const std::string& value) {
  SCOPED_TRACE(key);
  const std::string set =
      scenario_text(case_of(parse_scenario(text, "in.yaml", {{key, value, "--set"}}), 0));
  EXPECT_NE(set, scenario_text(case_of(parse_scenario(text), 0)));
  const Scenario study = parse_scenario(text + "\nsweep: {" + key + ": [" + value + "]}");
  EXPECT_EQ(scenario_text(case_of(study, 0)), set);
  EXPECT_EQ(scenario_text(case_of(read_back(study), 0)), set);
  EXPECT_EQ(scenario_text(case_of(parse_scenario(set), 0)), set);
}

}  // namespace mcsim::test
