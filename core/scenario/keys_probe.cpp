// The keys of a probe, and of the landmarks of a head.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/probe.hpp"

namespace mcsim::keys {
namespace {

Type place_name() { return string("a 10-20 position or a landmark, such as C3", "^[A-Za-z]"); }

Type optodes(std::uint64_t most) {
  return either({named(place(), 1, most), list(place_name(), 1, most)});
}

/// Their values are checked where each optode is read.
Type shared_keys(std::string_view noun) {
  const Type value = text("a value");
  const Type values = either({value, list(either({value, list(value)}))});
  return map(string(noun), either({values, map(string("its own keys"), values)}));
}

Type moves(std::uint64_t most) { return named(quantity(Dimension::length, not_negative), 0, most); }

}  // namespace

Type place() {
  Type type = point();
  type.noun = place_name().noun;
  type.pattern = place_name().pattern;
  return type;
}

Type landmarks() { return named(point(), 0, max_landmarks); }

const Section& probe() {
  static const Section rows(
      "probe", "Probe",
      {custom("file", path(), "A SNIRF file, a BIDS table of optodes or channels, or its folder.")
           .excludes({"optodes"}),
       custom("optodes", path(), "A BIDS `_optodes.tsv`."),
       custom("channels", either({path(), list(list(text("a name"), 2, 2))}),
              "A BIDS `_channels.tsv`, or a list of `[source, detector]`.")
           .by_default("the file's, or those beside it, or else all pairs"),
       custom("coordsystem", path(), "A BIDS `_coordsystem.json`, with the unit and the landmarks.")
           .by_default("the one beside the optodes"),
       custom("unit", word(Names(length_names.begin(), length_names.end())),
              "Of the file's positions.")
           .by_default("the file's own"),
       custom("sources", optodes(max_sources),
              "Places on the head, instead of a file or of its positions for these."),
       custom("detectors", optodes(max_detectors), "The same for detectors."),
       custom("source", shared_keys("the keys of a source"), "What all its sources share.")
           .by_default("`{snap: true}`"),
       custom("detector", shared_keys("the keys of a detector"), "What all its detectors share.")
           .by_default("`{snap: true, radius: 2 mm}`"),
       custom("landmarks", landmarks(), "In place of those at the top level.").nullable(),
       custom("fit", word<FitKind>(), "How the file's landmarks are taken onto the head's.")
           .first_by_default(),
       custom("mirror", flag(), "Whether the file is a mirror image of the head.")
           .by_default("`false`, and a probe that seems to be one is refused"),
       custom("affine", either({list(number({}), 16, 16), list(list(number({}), 4, 4), 4, 4)}),
              "In place of a fit: the matrix from the file's numbers to the world, row by row.")
           .excludes({"fit", "mirror", "unit"}),
       custom("max_move", quantity(Dimension::length, positive),
              "An optode or a landmark that is farther from the surface is refused.")
           .by_default("30 mm, or 15% of a smaller geometry's diagonal"),
       custom("source_moved", moves(max_sources),
              "A resolved scenario's record of how far snapping moved each source."),
       custom("detector_moved", moves(max_detectors), "The same for detectors.")});
  return rows;
}

}  // namespace mcsim::keys
