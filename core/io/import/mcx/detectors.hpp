// MCX's Optode.Detector, as a scenario's detectors.
#pragma once

#include "core/io/import/mcx/domain.hpp"

namespace mcsim::mcx {

void translate_detectors(const Value& detectors, const Value& root, const Domain& domain,
                         Translation& translation);

}  // namespace mcsim::mcx
