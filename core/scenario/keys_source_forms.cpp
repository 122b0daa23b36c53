// Most of these forms need a kernel with more than a plain beam, so cases that differ in them share
// no launch.
#include "core/scenario/keys_source_forms.hpp"

#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {

const Section& stripes() {
  const auto cycles = [] { return list(number({-1e4, 1e4}), 2, 2); };
  const auto phase = [] { return quantity(Dimension::angle, {-1e6, 1e6}); };
  static const Section rows(
      "stripes", "Stripes",
      {key<&Stripes::cycles>("cycles", cycles(), "Of the cosine, along each of the two sides.")
           .required(),
       key<&Stripes::phase>("phase", phase(), "Its angle at the corner where both sides start."),
       key<&Stripes::depth>("depth", number({0, 1}),
                            "The brightness is 1 plus this times the cosine."),
       key<&Stripes::cross_cycles>("cross_cycles", cycles(),
                                   "Those of a second cosine, which multiplies the first."),
       key<&Stripes::cross_phase>("cross_phase", phase(), "The phase of that second cosine.")});
  return rows;
}

const Section& spread() {
  using enum SpreadType;
  const auto angle = [] { return quantity(Dimension::angle, {0, 180}); };
  static const Section rows(
      "spread", "Spread",
      {key<&AngularSpread::type>("type", word<SpreadType>(), "The kind of spread.")
           .selects()
           .required(),
       key<&AngularSpread::half_angle>("half_angle", angle(), "From `direction` to its edge.")
           .of_types(types(cone, fan))
           .required(),
       key<&AngularSpread::angles>("angles", list(angle(), 1, max_launch_angles),
                                   "Angles from `direction`, in rising order.")
           .of_types(types(table))
           .required(),
       key<&AngularSpread::weights>(
           "weights", list(number(any_scale), 1, max_launch_angles),
           "The share between each two angles, which is spread evenly in angle. If there are as "
           "many as angles, the share at exactly each.")
           .of_types(types(table))
           .one_of(),
       key<&AngularSpread::intensities>(
           "intensities", list(number(any_scale), 2, max_launch_angles),
           "The intensity per solid angle at each angle, on any scale. It is straight between "
           "them, and 0 beyond.")
           .of_types(types(table))
           .one_of(),
       key<&AngularSpread::slopes>(
           "slopes", list(number({0, 1e3}), 2, 2),
           "The standard deviations of a ray's slope, along the source's first side and across it.")
           .of_types(types(gaussian))
           .required(),
       key<&AngularSpread::focus>("focus", quantity(Dimension::length, {.or_infinite = true}),
                                  "Aims every ray at the point this far from the volume's centre.")
           .of_types(types(parallel))});
  return rows;
}

const Section& source_map() {
  constexpr std::string_view placed = "from a header, or the geometry's if its grid has this shape";
  static const Section rows(
      "source_map", "Source map",
      {custom("file", {Type::Kind::volume_file}, "How strongly each voxel emits, on any scale.")
           .required(),
       custom("shape", list(count(1, max_voxels), 3, 3), "`[nx, ny, nz]`.")
           .by_default("the file's, or for a raw file the geometry's"),
       custom("spacing", either({point(positive), positive_length()}), "The size of a voxel.")
           .by_default(placed),
       custom("origin", point(), "The low corner of the first voxel, in the world.")
           .by_default(placed),
       custom("axes", list(direction(), 3, 3), "The directions of its own x, y and z.")
           .by_default(placed)});
  return rows;
}

std::vector<Key> source_form_rows() {
  using enum SourceType;
  constexpr Types round = types(cone, disk, diffuse, fiber);
  return {
      key<&Source::inner_radius>("inner_radius", quantity(Dimension::length, not_negative),
                                 "Makes the disk a ring.")
          .of_types(round),
      key<&Source::sector>("sector", list(quantity(Dimension::angle, {-360, 720}), 2, 2),
                           "`[from, to]`: the part of the disk that emits. Angles run from where a "
                           "rectangle's width would lie toward its height.")
          .of_types(round),
      custom("edge", point(), "The line from end to end, as a vector.")
          .of_types(types(line))
          .required()
          .per_case(),
      key<&Source::stripes>("stripes", section(stripes()), "Lights it by a cosine.")
          .of_types(types(rectangle))
          .nullable(),
      key<&Source::pencils>("pencils", list(number({1, 1e6}), 2, 2),
                            "Makes it an array of this many points along each side, from end to "
                            "end.")
          .of_types(types(rectangle))
          .excludes({"stripes"}),
      key<&Source::rayleigh_range>(
          "rayleigh_range", quantity(Dimension::length, positive),
          "Makes it narrow to `waist` at `focus`, and widen again, as a laser's beam does.")
          .only_for(particles::light)
          .of_types(types(gaussian)),
      custom<&Source::spread>(
          "spread", either({word({"isotropic", "lambertian", "parallel"}), section(spread())}),
          "The directions in which each of its points emits.")
          .by_default("parallel, or for a `volume` isotropic")
          .of_types(types(pencil, disk, gaussian, rectangle, pattern, line, volume))
          .nullable(),
      custom<&Source::map>("map", either({path(), section(source_map())}),
                           "A volume file that says how strongly each voxel emits.")
          .of_types(types(volume))
          .one_of()
          .excludes({"rotate", "translate"})};
}

}  // namespace mcsim::keys
