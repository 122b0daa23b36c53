// What an MCX input asks to have saved, as a scenario's tallies and detectors.
#pragma once

#include "core/io/import/mcx/domain.hpp"
#include "core/io/import/mcx/session.hpp"

namespace mcsim::mcx {

/// Whether the OutputType is one of the adjoint ones, for which MCX runs its sources one by one.
bool is_adjoint(const Value& root);

void translate_outputs(const Value& root, const Domain& domain, const Gates& gates,
                       Translation& translation);

}  // namespace mcsim::mcx
