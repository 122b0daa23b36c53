// The energies of a source of X-rays.
#pragma once

#include <filesystem>
#include <string>

#include "core/io/scenario/node.hpp"
#include "core/model/source.hpp"

namespace mcsim::scenario_io {

/// The value of `energy`.
Spectrum read_line_energy(const Node& node);

/// The value of `spectrum`. Bins with no weight are left out. `folder` is the scenario's.
Spectrum read_spectrum(const Node& node, const std::filesystem::path& folder);

/// The key and value that read back as `spectrum`, with no file.
std::string spectrum_text(const Spectrum& spectrum);

}  // namespace mcsim::scenario_io
