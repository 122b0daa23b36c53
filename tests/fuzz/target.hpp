// What a fuzzer needs to know of a reader. docs/methods/robustness.md says how to run them.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::fuzz {

struct Target {
  std::string_view name;
  /// Inputs that `read` accepts.
  std::vector<std::string> (*seeds)();
  /// Makes files of the input in the empty `folder`, and reads them. Only InputError and
  /// ScoreOverflow may escape.
  void (*read)(std::string_view input, const std::filesystem::path& folder);
};

extern const Target scenario_target, mcml_target, mcx_target, volume_target, table_target,
    result_target, mesh_target, dicom_target, openmc_target, nuclear_target, probe_target,
    mmc_target;

inline constexpr std::array targets{
    &scenario_target, &mcml_target,  &mcx_target,    &volume_target,  &table_target, &result_target,
    &mesh_target,     &dicom_target, &openmc_target, &nuclear_target, &probe_target, &mmc_target};

}  // namespace mcsim::fuzz
