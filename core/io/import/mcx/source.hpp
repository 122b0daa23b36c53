// MCX's Optode.Source, as a scenario's source.
#pragma once

#include "core/io/import/mcx/domain.hpp"

namespace mcsim::mcx {

void translate_source(const Value& root, const Domain& domain, Translation& translation);

}  // namespace mcsim::mcx
