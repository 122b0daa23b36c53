// The keys that shape a source's spot and its directions beyond what its type gives. Most of these
// need a kernel with more than a plain beam, so cases that differ in them share no launch.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {

const Section& stripes() {
  const auto cycles = [] { return list(number({-1e4, 1e4}), 2, 2); };
  const auto phase = [] { return quantity(Dimension::angle, {-1e6, 1e6}); };
  static const Section rows(
      "stripes", "Stripes",
      {key<&Stripes::cycles>(
           "cycles", cycles(),
           "The number of cycles of the cosine along each of the rectangle's two sides.")
           .required(),
       key<&Stripes::phase>("phase", phase(),
                            "The phase of the cosine at the corner where both sides start."),
       key<&Stripes::depth>(
           "depth", number({0, 1}),
           "The depth of modulation. The brightness is 1 plus this value times the cosine."),
       key<&Stripes::cross_cycles>(
           "cross_cycles", cycles(),
           "The number of cycles along each side of a second cosine, which multiplies the first."),
       key<&Stripes::cross_phase>(
           "cross_phase", phase(),
           "The phase of the second cosine, at the corner where both sides start.")});
  return rows;
}

const Section& spread() {
  using enum SpreadType;
  const auto angle = [] { return quantity(Dimension::angle, {0, 180}); };
  static const Section rows(
      "spread", "Spread",
      {key<&AngularSpread::type>(
           "type", word<SpreadType>(),
           "The way in which the rays are spread about the source's `direction`.")
           .selects()
           .required(),
       key<&AngularSpread::half_angle>(
           "half_angle", angle(),
           "The angle between the source's `direction` and the edge of the cone or the fan.")
           .of_types(types(cone, fan))
           .required(),
       key<&AngularSpread::angles>(
           "angles", list(angle(), 1, max_launch_angles),
           "The angles of the table, measured from the source's `direction` and in rising order.")
           .of_types(types(table))
           .required(),
       key<&AngularSpread::weights>(
           "weights", list(number(any_scale), 1, max_launch_angles),
           "The share of the rays between each two neighbouring `angles`, spread evenly in angle. "
           "If there are as many weights as angles, the rays leave at exactly those angles.")
           .of_types(types(table))
           .one_of(),
       key<&AngularSpread::intensities>(
           "intensities", list(number(any_scale), 2, max_launch_angles),
           "The intensity per solid angle at each of the `angles`, on any scale. It is "
           "interpolated linearly between them, and is 0 beyond them.")
           .of_types(types(table))
           .one_of(),
       key<&AngularSpread::slopes>("slopes", list(number({0, 1e3}), 2, 2),
                                   "The standard deviations of a ray's slope: first along the "
                                   "source's first side, and then across that side.")
           .of_types(types(gaussian))
           .required(),
       key<&AngularSpread::focus>("focus", quantity(Dimension::length, {.or_infinite = true}),
                                  "The distance from the volume's centre, along `direction`, to "
                                  "the point at which every ray is aimed.")
           .of_types(types(parallel))});
  return rows;
}

const Section& source_map() {
  constexpr std::string_view placed =
      "from the file's header, or else that of the geometry's grid if it has the same shape";
  static const Section rows(
      "source_map", "Source map",
      {custom("file", {Type::Kind::volume_file},
              "A volume file that says how strongly each voxel emits, on any scale.")
           .required(),
       custom("shape", list(count(1, max_voxels), 3, 3),
              "The number of the map's voxels along each axis, as `[nx, ny, nz]`.")
           .by_default("the file's shape, or for a raw file the geometry's"),
       custom("spacing", either({point(positive), positive_length()}),
              "The size of the map's voxels: one length for a cube, or one for each axis.")
           .by_default(placed),
       custom("origin", point(),
              "The position of the map's low corner, which is the outer corner of its first voxel.")
           .by_default(placed),
       custom("axes", list(direction(), 3, 3),
              "The directions of the map's own x, y and z axes in the world.")
           .by_default(placed)});
  return rows;
}

std::vector<Key> source_form_rows() {
  using enum SourceType;
  constexpr Types round = types(cone, disk, diffuse, fiber);
  return {
      key<&Source::inner_radius>("inner_radius", length_or_zero(),
                                 "The radius of a hole that makes the emitting disk a ring.")
          .of_types(round),
      key<&Source::sector>("sector", list(quantity(Dimension::angle, {-360, 720}), 2, 2),
                           "The two angles, `[from, to]`, between which the disk emits. For a beam "
                           "along +z, angles run from +x toward +y.")
          .of_types(round),
      custom("edge", point(),
             "The vector from one end of the line to the other. The middle of the line is at "
             "`position`.")
          .of_types(types(line))
          .required()
          .per_case(),
      key<&Source::stripes>("stripes", section(stripes()),
                            "Stripes make the rectangle's brightness vary as a cosine.")
          .of_types(types(rectangle))
          .nullable(),
      key<&Source::pencils>("pencils", list(number({1, 1e6}), 2, 2),
                            "The number of pencil beams along each side, which makes the rectangle "
                            "an array of beams. The outer beams lie on its edges.")
          .of_types(types(rectangle))
          .excludes({"stripes"}),
      key<&Source::rayleigh_range>("rayleigh_range", positive_length(),
                                   "The Rayleigh range of a laser beam. With it, the beam narrows "
                                   "to its `waist` at the distance `focus`, and then widens again.")
          .only_for(particles::light)
          .of_types(types(gaussian)),
      custom<&Source::spread>(
          "spread", either({word({"isotropic", "lambertian", "parallel"}), section(spread())}),
          "The directions in which each point of the source emits.")
          .by_default("`parallel`, or `isotropic` for a `volume`")
          .of_types(types(pencil, disk, gaussian, rectangle, pattern, line, volume))
          .nullable(),
      custom<&Source::map>(
          "map", either({path(), section(source_map())}),
          "A volume file that says how strongly each voxel emits, such as a map of activity.")
          .of_types(types(volume))
          .one_of()
          .excludes({"rotate", "translate"})};
}

}  // namespace mcsim::keys
