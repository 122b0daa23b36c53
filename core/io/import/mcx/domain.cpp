#include "core/io/import/mcx/domain.hpp"

#include <algorithm>

#include "core/io/import/mcx/shapes.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::mcx {
namespace {

constexpr std::array face_names{"x_min", "y_min", "z_min", "x_max", "y_max", "z_max"};

/// The values of mua, mus, g and n.
std::vector<Value> medium_values(const Value& medium) {
  if (medium.is_list()) {
    if (medium.items().size() != 4) medium.fail("this must be a list of 4 numbers");
    return medium.items();
  }
  std::vector<Value> values;
  for (const char* key : {"mua", "mus", "g", "n"}) {
    const std::optional<Value> value = medium.find_written(key);
    values.push_back(value ? *value : medium.require(key));
  }
  return values;
}

/// MCX reads null as 0, and other programs write NaN as null or as "_NaN_".
Medium read_medium(const Value& medium, bool is_outside) {
  const std::vector<Value> values = medium_values(medium);
  const auto number = [&](const Value& value, bool counts) {
    if (!value.is_null() && !(value.is_text() && value.word() == "_nan_")) return value.number();
    if (counts) value.warn("this has no value, and is taken as 0, as in MCX; write a number");
    return 0.0;
  };
  const double mua = number(values[0], !is_outside), mus = number(values[1], !is_outside);
  return {mua, mus, number(values[2], !is_outside && mus != 0), values[3].number()};
}

double read_voxel_size(const Value& section) {
  const auto positive = [](const Value& value) {
    if (value.number() <= 0) value.fail("this must be above 0");
    return value.number();
  };
  const std::optional<Value> unit = section.find("LengthUnit"), step = section.find("Step");
  const double size = unit ? positive(*unit) : 1;
  if (!step) return size;
  const auto [x, y, z] = step->triple();
  if (x != y || y != z) step->fail("the three steps must be equal, as in MCX");
  return size == 1 ? positive(step->items()[0]) : size;
}

std::vector<std::uint16_t> labels_in(const VolumeData& volume) {
  std::vector<char> seen(max_label + 1);
  for (const std::uint16_t label : volume.labels) seen[label] = 1;
  std::vector<std::uint16_t> labels;
  for (std::size_t label = 0; label < seen.size(); ++label) {
    if (seen[label]) labels.push_back(label);
  }
  return labels;
}

std::string material_name(std::size_t label) { return "medium_" + std::to_string(label); }

void translate_media(const Value& list, const Domain& domain, Translation& translation) {
  const std::vector<Value> items = list.items();
  translation.add(list.where(), "materials:");
  translation.add(items[0].where(), "  medium_0: {n: " + yaml_number(domain.media[0].n) + "}");
  for (std::size_t label = 1; label < items.size(); ++label) {
    const auto [mua, mus, g, n] = domain.media[label];
    translation.add(items[label].where(),
                    "  " + material_name(label) + ": {mua: " + yaml_number(mua) +
                        ", mus: " + yaml_number(mus) + ", g: " + yaml_number(g) +
                        ", n: " + yaml_number(n) + "}");
  }
}

void translate_voxels(const std::string& where, const Domain& domain,
                      const std::string& volume_file, Translation& translation) {
  const std::string size = yaml_number(domain.voxel_size);
  translation.add(where, "  voxels:");
  translation.add(where, "    spacing: [" + size + ", " + size + ", " + size + "]");
  if (domain.is_uniform()) {
    const auto [nx, ny, nz] = domain.volume.shape;
    translation.add(where, "    shape: [" + std::to_string(nx) + ", " + std::to_string(ny) + ", " +
                               std::to_string(nz) + "]");
    translation.add(where, "    fill: " + material_name(domain.labels_in_use[0]));
    return;
  }
  translation.add(where, "    file: " + scenario_io::yaml_string(volume_file));
  translation.add(where, "    labels:");
  for (const std::uint16_t label : domain.labels_in_use) {
    if (label != 0)
      translation.add(where, "      " + std::to_string(label) + ": " + material_name(label));
  }
}

/// A letter for each of `face_names`.
std::string read_face_letters(const Value& flags) {
  std::string letters = flags.word();
  const std::string digits = letters.substr(std::min(letters.size(), face_names.size()));
  letters.resize(face_names.size(), '_');
  if (letters.find_first_not_of("_ramc") != std::string::npos ||
      digits.find_first_not_of("01") != std::string::npos || digits.size() > face_names.size()) {
    flags.fail("this must be six letters out of '_ramc', and may go on with six digits 0 or 1");
  }
  if (digits.find('1') != std::string::npos) {
    flags.warn("faces that act as detectors are not supported, and detect nothing");
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if ((letters[axis] == 'c') != (letters[axis + 3] == 'c')) {
      flags.fail("'c' on only one of two opposite faces is not supported");
    }
  }
  return letters;
}

void translate_boundaries(const Value& root, const Domain& domain, Translation& translation) {
  const std::optional<Value> session = root.find("Session");
  const std::optional<Value> flags = session ? session->find("BCFlags") : std::nullopt;
  std::string letters = flags ? read_face_letters(*flags) : "";
  bool fresnel = has_mismatch(root);
  if (!fresnel && letters.find('r') != std::string::npos) {
    // Reflection at chosen faces alone is reflection everywhere, if nothing inside can reflect.
    const std::uint16_t lowest = domain.labels_in_use[0];
    if (lowest == 0 || !domain.has_only_index(domain.media[lowest].n)) {
      flags->fail(
          "'r' with DoMismatch off is supported only in a volume of one refractive index, with no "
          "label 0");
    }
    fresnel = true;
    std::ranges::replace(letters, '_', 'a');
  }

  std::string faces;
  for (std::size_t face = 0; face < letters.size(); ++face) {
    const char letter = letters[face];
    if (letter == '_' || letter == 'r') continue;
    const Boundary kind = letter == 'a'   ? Boundary::absorb
                          : letter == 'm' ? Boundary::mirror
                                          : Boundary::periodic;
    faces += std::string(faces.empty() ? "" : ", ") + face_names[face] + ": " +
             std::string(word_for(kind));
  }
  if (!faces.empty()) translation.add(flags->where(), "  boundaries: {" + faces + "}");
  translation.add(root.where(), fresnel ? "  fresnel: true" : "  fresnel: false");
}

}  // namespace

bool Domain::has_only_index(double n) const {
  return std::ranges::all_of(labels_in_use,
                             [&](std::uint16_t label) { return media[label].n == n; });
}

std::uint16_t Domain::label_at(const Point& position) const {
  std::size_t voxel = 0;
  for (int axis = 2; axis >= 0; --axis) {
    if (!(position[axis] >= 0 && position[axis] < volume.shape[axis])) return 0;
    voxel = voxel * volume.shape[axis] + static_cast<std::size_t>(position[axis]);
  }
  return volume.labels[voxel];
}

bool has_mismatch(const Value& root) {
  const std::optional<Value> session = root.find("Session");
  return !session || session->flag("DoMismatch", true);
}

Domain read_domain(const Value& root) {
  const Value section = root.require("Domain");
  section.ignore({"Dim", "CacheBoxP0", "CacheBoxP1"});
  section.refuse("MieScatter", "polarised light");
  section.refuse("InverseCDF", "a phase function given this way");
  section.refuse("VoxelSize", "a grid of uneven voxels");

  Domain domain;
  domain.voxel_size = read_voxel_size(section);
  const Value media = section.require("Media");
  for (const Value& medium : media.items())
    domain.media.push_back(read_medium(medium, domain.media.empty()));
  domain.volume = read_volume(root);
  domain.labels_in_use = labels_in(domain.volume);

  const std::uint16_t highest = domain.labels_in_use.back();
  if (highest == 0) section.fail("every voxel has label 0, which is the outside");
  if (highest >= domain.media.size()) {
    media.fail("the volume has label " + std::to_string(highest) +
               ", but this list ends at label " + std::to_string(domain.media.size() - 1));
  }
  if (std::ranges::count(domain.volume.shape, 1U) == 1) {
    section.fail(
        "MCX runs a volume that is one voxel thick in two dimensions, which is not supported");
  }
  return domain;
}

void translate_domain(const Value& root, const Domain& domain, const std::string& volume_file,
                      Translation& translation) {
  const Value section = root.require("Domain");
  translate_media(section.require("Media"), domain, translation);
  translation.add(section.where(), "geometry:");
  translate_voxels(section.where(), domain, volume_file, translation);
  translation.add(section.where(), "  outside: medium_0");
  translate_boundaries(root, domain, translation);
}

}  // namespace mcsim::mcx
