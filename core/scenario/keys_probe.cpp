// The keys of detectors, of a probe, and of the landmarks of a head.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/probe.hpp"

namespace mcsim::keys {
namespace {

Type place_name() { return string("a 10-20 position or a landmark, such as C3", "^[A-Za-z]"); }

Type optodes(std::uint64_t most) {
  return either({named(place(), 1, most), list(place_name(), 1, most)});
}

/// The keys that all the sources or all the detectors of a probe share. Their values are checked
/// where each optode is read. The manual describes the map by `noun`.
Type shared_keys(std::string_view names, std::string_view noun) {
  const Type value = text("a value");
  const Type values = either({value, list(either({value, list(value)}))});
  Type type = map(string(names), either({values, map(string("its own keys"), values)}));
  type.noun = noun;
  return type;
}

Type moves(std::uint64_t most) { return named(length_or_zero(), 0, most); }

}  // namespace

Type place() {
  Type type = point();
  type.noun = place_name().noun;
  type.pattern = place_name().pattern;
  return type;
}

Type landmarks() { return named(point(), 0, max_landmarks); }

// Kernels read a detector only where a history leaves, so in a shared launch each case has its own.
const Section& detector() {
  static const Section rows(
      "detector", "Detector",
      {key<&Detector::position>("position", place(),
                                "The centre of the detector. It collects the histories that leave "
                                "the geometry within `radius` of this point.")
           .required_unless({"face"})
           .per_case(),
       key<&Detector::radius>("radius", positive_length(),
                              "The radius of the sphere about `position` within which the detector "
                              "collects what leaves. For a fibre, it is the radius of the tip.")
           .required_unless({"size", "face"})
           .always_written()
           .per_case(),
       key<&Detector::inner_radius>("inner_radius", length_or_zero(),
                                    "The radius of a hole that makes the detector a ring. What "
                                    "leaves nearer than this to the centre is not collected.")
           .per_case(),
       key<&Detector::size>("size", list(positive_length(), 2, 2),
                            "The `[width, height]` of a rectangular detector. The sides lie across "
                            "the detector's direction, as the sides of a source do.")
           .excludes({"radius", "inner_radius"})
           .per_case(),
       custom("face", word(Names(face_names.begin(), face_names.end())),
              "A face of the voxel grid, or of a world that is a box. The detector collects all "
              "that leaves through this face.")
           .excludes({"position", "radius", "inner_radius", "size", "type", "na", "direction",
                      "snap", "omnidirectional"})
           .per_case(),
       key<&Detector::type>("type", word<DetectorType>(),
                            "The kind of detector. A `surface` detector collects rays where they "
                            "leave the geometry. A `fiber` collects the rays that fly on and meet "
                            "its tip, which lies across its direction.")
           .per_case(),
       key<&Detector::na>(
           "na", number(positive),
           "The detector's numerical aperture. A ray is collected only if the sine of its angle, "
           "times the refractive index of the surroundings, is at most this value.")
           .by_default("no limit")
           .only_for(particles::light, "only light has a numerical aperture")
           .per_case(),
       key<&Detector::direction>(
           "direction", direction(),
           "The direction in which the detector looks, which is into the geometry. It collects "
           "only what travels toward it, and the angle for `na` is measured from this axis.")
           .by_default("the surface's normal where each ray leaves")
           .written_after("position")
           .per_case(),
       snap_row().written_after("direction"),
       custom<&Detector::omnidirectional>(
           "omnidirectional", flag(),
           "Whether the detector collects all that leaves within its sphere, whatever its "
           "`direction`. It cannot be `true` with `na`.")
           .by_default("{}; but `true` if `snap` gives the direction, and the sphere does not come "
                       "out at the far side of the geometry")
           .per_case(),
       custom<&Detector::analyser>("analyzer", either(stokes_forms()),
                                   "An ideal polariser before the detector. Give the Stokes vector "
                                   "that it passes, or its angle.")
           .nullable()
           .only_for(particles::light),
       key<&Detector::band>("band", word<Band>(),
                            "A filter before the detector, which passes only the source's own "
                            "light or only fluorescence.")
           .only_for(particles::light)});
  return rows;
}

const Section& probe() {
  static const Section rows(
      "probe", "Probe",
      {custom("file", path(),
              "The file that describes the probe. It can be a SNIRF file, a BIDS table of optodes "
              "or channels, or the folder that holds such tables.")
           .excludes({"optodes"}),
       custom(
           "optodes", path(),
           "The BIDS `_optodes.tsv` file, which has the positions of the sources and detectors."),
       custom("channels", either({path(), list(list(text("a name"), 2, 2))}),
              "The pairs of a source and a detector that are measured. Give a BIDS `_channels.tsv` "
              "file, or a list of `[source, detector]`.")
           .by_default(
               "the channels in the probe's file or in the table beside it, or else all pairs"),
       custom("coordsystem", path(),
              "The BIDS `_coordsystem.json` file, which has the unit and the landmarks.")
           .by_default("the file beside the table of optodes"),
       custom("unit", word(Names(length_names.begin(), length_names.end())),
              "The unit of the positions in the probe's file. It overrules the unit that the file "
              "states.")
           .by_default("the unit that the file states"),
       custom("sources", optodes(max_sources),
              "The places of the sources, as points or by names such as C3. They replace the "
              "file's positions for these sources, or make a probe with no file."),
       custom("detectors", optodes(max_detectors),
              "The places of the detectors, as points or by names such as C3. They replace the "
              "file's positions for these detectors, or make a probe with no file."),
       custom("source", shared_keys("the keys of a source", "[Source](#source)"),
              "The keys that every source of the probe gets, such as `type` and `radius`.")
           .by_default("`{snap: true}`"),
       custom("detector", shared_keys("the keys of a detector", "[Detector](#detector)"),
              "The keys that every detector of the probe gets, such as `radius` and `na`.")
           .by_default("`{snap: true, radius: 2 mm}`"),
       custom("landmarks", landmarks(),
              "Named points of the head, such as Nz, Iz, LPA and RPA. Give them either here or at "
              "the top level.")
           .nullable(),
       custom("fit", word<FitKind>(),
              "How the file's landmarks are fitted to the head's. `rigid` turns and moves the "
              "probe, `similarity` also scales it, and `affine` also stretches and shears it.")
           .first_by_default(),
       custom("mirror", flag(),
              "Whether the file's positions are a mirror image of the head, with left and right "
              "swapped.")
           .by_default("`false`, and a probe that seems to be mirrored is refused"),
       custom("affine", either({list(number({}), 16, 16), list(list(number({}), 4, 4), 4, 4)}),
              "A 4 by 4 matrix, row by row, that takes the file's own numbers to the world. It is "
              "used in place of a fit to landmarks.")
           .excludes({"fit", "mirror", "unit"}),
       custom("max_move", positive_length(),
              "The farthest that an optode or a landmark may be from the surface. A probe with one "
              "that is farther is refused.")
           .by_default("30 mm, or 15% of the geometry's diagonal if that is less"),
       custom("source_moved", moves(max_sources),
              "How far snapping moved each source. You need not give it. mcsim writes it into the "
              "resolved scenario."),
       custom("detector_moved", moves(max_detectors),
              "How far snapping moved each detector. You need not give it. mcsim writes it into "
              "the resolved scenario.")});
  return rows;
}

}  // namespace mcsim::keys
