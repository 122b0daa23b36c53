// The keys that shape a source's spot and its directions beyond what its type gives.
#pragma once

#include <vector>

#include "core/scenario/key_rows.hpp"

namespace mcsim::keys {

const Section& stripes();     // Stripes
const Section& spread();      // AngularSpread
const Section& source_map();  // SourceMap

/// Rows of `source()`.
std::vector<Key> source_form_rows();

}  // namespace mcsim::keys
