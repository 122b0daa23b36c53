#include "core/io/import/mcx/domain.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/import/mcx/angles.hpp"
#include "core/io/import/mcx/shapes.hpp"

namespace mcsim::mcx {
namespace {

std::vector<std::uint16_t> labels_in(const VolumeData& volume) {
  std::vector<char> seen(max_label + 1);
  for (const std::uint16_t label : volume.labels) seen[label] = 1;
  if (const auto beyond = volume.arrays.find("cut_labels"); beyond != volume.arrays.end()) {
    for (std::size_t voxel = 0; voxel < volume.labels.size(); ++voxel) {
      const auto label = static_cast<std::size_t>(beyond->second[voxel]);
      if (label != 0) seen[label] = 1;
    }
  }
  std::vector<std::uint16_t> labels;
  for (std::size_t label = 0; label < seen.size(); ++label) {
    if (seen[label]) labels.push_back(label);
  }
  return labels;
}

std::string material_name(std::size_t label) { return "medium_" + std::to_string(label); }

void translate_media(const Value& section, const Domain& domain, Translation& translation) {
  const Value list = section.require("Media");
  const std::optional<Value> table = section.find("InverseCDF");
  const std::vector<Value> items = list.items();
  if (table && domain.is_polarised())
    table->warn("as in MCX this has no effect on polarised light");
  translation.add(list.where(), "materials:");
  translation.add(items[0].where(), "  medium_0: {n: " + yaml_number(domain.media[0].n) + "}");
  for (std::size_t label = 1; label < items.size(); ++label) {
    if (domain.is_polarised()) {
      const Suspension& spheres = domain.suspensions[label - 1];
      translation.add(spheres.where, "  " + material_name(label) + ": {" +
                                         suspension_keys(spheres, domain.media[label]) + "}");
      continue;
    }
    const auto [mua, mus, g, n] = domain.media[label];
    // One table serves all the media, in place of their g.
    const std::string phase =
        !table ? "g: " + yaml_number(g)
               : (label > 1 ? "phase: *table" : "phase: &table " + phase_table(*table));
    translation.add(items[label].where(), "  " + material_name(label) + ": {mua: " +
                                              yaml_number(mua) + ", mus: " + yaml_number(mus) +
                                              ", " + phase + ", n: " + yaml_number(n) + "}");
  }
}

void translate_voxels(const std::string& where, const Domain& domain, ArrayFiles& files,
                      Translation& translation) {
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
  translation.add(where, "    file: " + files.labels());
  translation.add(where, "    labels:");
  for (const std::uint16_t label : domain.labels_in_use) {
    if (label != 0)
      translation.add(where, "      " + std::to_string(label) + ": " + material_name(label));
  }
}

/// The maps of a continuous medium, or the cuts of split voxels.
void translate_arrays(const Value& section, const Domain& domain, ArrayFiles& files,
                      Translation& translation) {
  bool has_any = false;
  for (const auto& [name, values] : domain.volume.arrays) {
    if (name == "g" && section.find("InverseCDF")) continue;
    const bool is_cut = name.starts_with("cut_");
    if (!std::exchange(has_any, true))
      translation.add(section.where(), is_cut ? "    cuts:" : "    maps:");
    translation.add(section.where(), "      " + name.substr(is_cut ? 4 : 0) + ": " +
                                         files.add(name, domain.volume.shape, values));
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
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if ((letters[axis] == 'c') != (letters[axis + 3] == 'c')) {
      flags.fail("'c' on only one of two opposite faces is not supported");
    }
  }
  return letters;
}

/// Whether light can be reflected anywhere, given the `letters` of the grid's faces.
bool has_reflections(const Domain& domain, const std::string& letters, bool fresnel) {
  if (letters.find('m') != std::string::npos) return true;
  const bool is_open = letters.empty() || letters.find_first_of("_r") != std::string::npos;
  return fresnel && !domain.has_only_index(domain.media[is_open ? 0 : domain.labels_in_use[0]].n);
}

void translate_boundaries(const Value& root, const Domain& domain, Translation& translation) {
  const std::optional<Value> flags = root.find_in("Session", "BCFlags");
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
  if (domain.is_polarised() && has_reflections(domain, letters, fresnel)) {
    root.require("Domain")
        .require("MieScatter")
        .warn(
            "the answer differs from MCX's: here reflection and refraction depend on the "
            "polarisation and change it, which MCX leaves out");
  }
}

}  // namespace

bool Domain::has_only_index(double n) const {
  if (const auto map = volume.arrays.find("n"); map != volume.arrays.end()) {
    return std::ranges::all_of(map->second, [&](float own) {
      return (std::isnan(own) ? static_cast<float>(media[0].n) : own) == static_cast<float>(n);
    });
  }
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

bool has_mismatch(const Value& root) { return root.flag_in("Session", "DoMismatch", true); }

Domain read_domain(const Value& root) {
  const Value section = root.require("Domain");
  section.ignore({"Dim", "CacheBoxP0", "CacheBoxP1"});
  section.refuse("VoxelSize", "a grid of uneven voxels");

  Domain domain;
  domain.voxel_size = read_voxel_size(section);
  const Value media = section.require("Media");
  domain.media = read_media(media);
  domain.suspensions = read_suspensions(root);
  for (std::size_t label = 1; label <= domain.suspensions.size(); ++label)
    domain.media[label].n = domain.suspensions[label - 1].medium_index;
  domain.volume = read_volume(root);
  domain.labels_in_use = labels_in(domain.volume);

  const std::uint16_t highest = domain.labels_in_use.back();
  if (highest == 0) section.fail("every voxel has label 0, which is the outside");
  if (highest >= domain.media.size()) fail_on_missing_medium(media, highest);
  if (std::ranges::count(domain.volume.shape, 1U) == 1) {
    section.fail(
        "MCX runs a volume that is one voxel thick in two dimensions, which is not supported");
  }
  return domain;
}

std::vector<std::size_t> detecting_faces(const Value& root) {
  const std::optional<Value> flags = root.find_in("Session", "BCFlags");
  std::vector<std::size_t> faces;
  for (std::size_t face = 0; flags && face < face_names.size(); ++face) {
    const std::size_t digit = face_names.size() + face;
    if (digit < flags->text().size() && flags->text()[digit] == '1') faces.push_back(face);
  }
  return faces;
}

void translate_domain(const Value& root, const Domain& domain, ArrayFiles& files,
                      Translation& translation) {
  const Value section = root.require("Domain");
  if (domain.is_polarised())
    translate_wavelength(root.require("Optode").require("Source"), translation);
  translate_media(section, domain, translation);
  translation.add(section.where(), "geometry:");
  translate_voxels(section.where(), domain, files, translation);
  translate_arrays(section, domain, files, translation);
  translation.add(section.where(), "  outside: medium_0");
  translate_boundaries(root, domain, translation);
}

}  // namespace mcsim::mcx
