// What the inputs of MCX and of MMC have in common: photons, time gates and detectors.
#pragma once

#include "core/io/import/mcx/json.hpp"
#include "core/io/import/translation.hpp"

namespace mcsim::mcx {

/// With `may_replay`, the seed may name a file of photons, and is then left out.
void translate_photons(const Value& root, Translation& translation, bool may_replay = false);

struct Gates {
  std::string bins;
  bool is_whole_time;  ///< In one gate.
};

/// Adds the cut-off.
Gates translate_gates(const Value& forward, Translation& translation);

std::vector<Value> detector_items(const Value& detectors);

/// In the units of the file.
Sphere read_detector(const Value& detector);

/// The file's coordinates count from `corner`, in units of `scale` mm.
void translate_detectors(const Value& detectors, double corner, double scale,
                         Translation& translation);

/// The score that MMC's Session.OutputType asks for.
std::string score_of(const Value& session);

}  // namespace mcsim::mcx
