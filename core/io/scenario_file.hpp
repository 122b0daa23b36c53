// Scenarios to and from YAML. This header is part of the library's interface.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// A value that replaces, or adds to, the file's own before anything is checked.
struct Override {
  std::string key_path;  ///< Such as "materials.tissue.mua" or "geometry.layers.0.thickness".
  std::string value;     ///< YAML text.
  std::string origin;    ///< Stands for FILE:LINE in messages, such as "--seed".
};

/// Throws InputError, as "FILE:LINE: cause", on any mistake.
Scenario read_scenario(const std::filesystem::path& file,
                       const std::vector<Override>& overrides = {});

/// Reads a scenario from text in memory. `file` names it in messages, and paths are relative to its
/// folder.
Scenario parse_scenario(const std::string& text, const std::filesystem::path& file = "scenario",
                        const std::vector<Override>& overrides = {});

/// YAML with every default written out, which parses back to exactly the same scenario.
std::string scenario_text(const Scenario& scenario);

/// Reads what `scenario_text` wrote without opening any file that it names. The scenario describes
/// its results, at every point, but cannot be run.
Scenario parse_outline(const std::string& text);

/// What decides whether two runs can be joined.
struct Identity {
  std::string text;  ///< From `scenario_text`.
  /// For each key that names a file, a checksum of the values read from it.
  std::map<std::string, std::string> checksums;
  bool has_only_omnidirectional = false;  ///< It comes from a file of physics version 1.
};

Identity identity_of(const Scenario& scenario);

/// Such as "materials.tissue.mua is 2, and was 1", for the first few things that differ; nothing if
/// the two differ only in `histories` (with `eigenvalue`, in its `generations` instead), or in
/// where files of the same contents lie.
std::optional<std::string> difference(const Identity& was, const Identity& is);

/// Whether a resolved text turns Doppler broadening off.
inline bool lacks_doppler(std::string_view text) {
  return text.find("\ndoppler: false\n") != std::string_view::npos;
}

}  // namespace mcsim
