// The kind of particle, and the refusal of what belongs to another.
#pragma once

#include <string>
#include <string_view>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// `node` may be null, for the default.
Particle read_particle(const Node* node, const Context& context);

/// Fails at `node`, which asks for `what`, unless the scenario's `particle` is `owner`.
void require_particle(Particle owner, Particle particle, const Node& node, const std::string& what,
                      std::string_view reason = {});

/// The same for those of `keys` that `map` has.
void refuse_keys_of(Particle owner, Particle particle, const Node& map, Words keys,
                    std::string_view reason = {});

/// Fails if `node`, which is about time, is not null and the particles are neutrons.
void refuse_time_of_neutrons(const Node* node, Particle particle);

}  // namespace mcsim::scenario_io
