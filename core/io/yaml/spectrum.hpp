// The energies of a source of X-rays.
#pragma once

#include <string>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/source.hpp"

namespace mcsim::scenario_io {

/// The value of `energy`.
Spectrum read_line_energy(const Node& node);

/// The value of `spectrum`. Bins with no weight are left out.
Spectrum read_spectrum(const Node& node, Context& context);

/// The key and value that read back as `spectrum`, with no file.
std::string spectrum_text(const Spectrum& spectrum);

}  // namespace mcsim::scenario_io
