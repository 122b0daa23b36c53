// The steps from the key `probe` to optodes on a head: gathering, placing and checking them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/probes/probe_file.hpp"
#include "core/io/yaml/head.hpp"

namespace mcsim::scenario_io {

struct ProbeOptode {
  std::string name;  ///< It is valid in a scenario, and no other optode of a file has it.
  std::optional<Point> in_file;
  std::optional<Point> in_world{};  ///< At first, only one that was put on the head by name has it.
};

struct ProbeLayout {
  std::shared_ptr<const probe_io::ProbeFile> file;  ///< It is empty if the probe names none.
  std::vector<ProbeOptode> sources, detectors;
  std::vector<OptodePair> channels;  ///< At least one, and none twice.
  Affine affine{};
  std::optional<LandmarkFit> fit{};
};

// In probe_layout.cpp.

/// What the files that `probe` names hold.
std::shared_ptr<const probe_io::ProbeFile> read_probe_files(const Fields& probe, Context& context);

/// Every optode of the layout has a position, in the file or in the world.
ProbeLayout read_layout(const Node& node, const Fields& probe, Head& head, Context& context);

/// The pairs that a list of [source, detector] names, or with no list all pairs.
std::vector<OptodePair> read_channels(const Node* list, const std::vector<ProbeOptode>& sources,
                                      const std::vector<ProbeOptode>& detectors);

// In probe_placement.cpp.

/// Takes 16 numbers, or 4 rows of 4.
Affine read_affine(const Node& node);

/// Gives every optode its place in the world. Fails, with the likely cause, unless that is near the
/// surface.
void place_layout(const Node& node, const Fields& probe, Head& head, Context& context,
                  ProbeLayout& layout);

// In probe_snapping.cpp.

/// Warns, or fails, if snapping would move the placed optodes far or change their separations.
void check_snapping(const Node& node, const Head& head, const ProbeLayout& layout,
                    Context& context);

}  // namespace mcsim::scenario_io
