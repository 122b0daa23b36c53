#include "core/io/import/mcx/media.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/io/common/reading.hpp"
#include "core/io/import/mcx/shapes.hpp"
#include "core/scenario/points.hpp"

namespace mcsim::mcx {
namespace {

using Kind = MediaFormat::Kind;

constexpr auto formats = std::to_array<MediaFormat>({{"byte", Kind::labels, "uint8", 1},
                                                     {"short", Kind::labels, "uint16", 1},
                                                     {"integer", Kind::labels, "uint32", 1},
                                                     {"mua_float", Kind::floats, "single", 1},
                                                     {"muamus_float", Kind::floats, "single", 2},
                                                     {"asgn_float", Kind::floats, "single", 4},
                                                     {"muamus_half", Kind::halves, "uint16", 2},
                                                     {"muamus_short", Kind::ramp, "uint16", 2},
                                                     {"asgn_byte", Kind::ramp, "uint8", 4},
                                                     {"labelplus", Kind::label_plus, "uint16", 2},
                                                     {"mixlabel", Kind::mixture, "uint16", 2},
                                                     {"svmc", Kind::split, "uint8", 8}});

/// The values of mua, mus, g and n.
std::vector<Value> medium_values(const Value& medium) {
  if (medium.is_list()) {
    if (medium.items().size() != 4) medium.fail("this must be a list of 4 numbers");
    return medium.items();
  }
  std::vector<Value> values;
  for (const char* key : property_names) {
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

std::uint16_t to_label(double value, const Value& where) {
  if (!(value >= 0 && value <= max_label) || value != std::floor(value)) {
    where.fail("the volume holds " + std::to_string(value) +
               ", and labels are whole numbers from 0 to " + std::to_string(max_label));
  }
  return static_cast<std::uint16_t>(value);
}

/// The size of a number in IEEE's 16-bit format. MCX keeps a flag of its own in the sign.
double half_value(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const double fraction = bits & 1023;
  if (exponent == 31) return fraction == 0 ? HUGE_VAL : std::nan("");
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

/// Turns the numbers of each voxel into a label, and the values that replace its medium's.
class Decoder {
 public:
  Decoder(const Value& root, const Value& where, VolumeData& volume)
      : format_(media_format(root)),
        domain_(root.require("Domain")),
        where_(where),
        volume_(volume),
        voxel_size_(read_voxel_size(domain_)) {
    if (format_.kind == Kind::ramp || format_.kind == Kind::label_plus ||
        format_.kind == Kind::mixture) {
      for (const Medium& one : read_media(domain_.require("Media")))
        media_.push_back({one.mua, one.mus, one.g, one.n});
    }
    if (format_.kind == Kind::ramp && media_.size() < 3) {
      domain_.require("Media").fail(
          "the format '" + std::string(format_.name) +
          "' needs three media: the outside, and the two ends of its scale");
    }
  }

  void decode(std::size_t voxel, std::span<const double> numbers) {
    voxel_ = voxel;
    std::array<unsigned, 8> words{};
    for (std::size_t i = 0; i < numbers.size() && format_.kind != Kind::floats; ++i)
      words[i] = to_label(numbers[i], where_);
    switch (format_.kind) {
      case Kind::labels: break;
      case Kind::floats: return floats(numbers);
      case Kind::halves: return halves(words[0], words[1]);
      case Kind::ramp: return ramp(std::span(words).first(numbers.size()));
      case Kind::label_plus: return label_plus(words[0], words[1]);
      case Kind::mixture: return mixture(words[0] & 255, words[0] >> 8, words[1] & 32'767);
      case Kind::split: return split(words);
    }
  }

  /// Gives the voxels that a map has left out the value of their medium.
  void finish() {
    for (std::size_t property = 0; property < property_names.size(); ++property) {
      for (std::size_t voxel = 0; arrays_[property] && voxel < volume_.labels.size(); ++voxel) {
        float& value = (*arrays_[property])[voxel];
        if (std::isnan(value) && volume_.labels[voxel] != 0 && !media_.empty())
          value = static_cast<float>(medium(volume_.labels[voxel])[property]);
      }
    }
    if (!caveat_.empty()) domain_.require("MediaFormat").warn(std::string(caveat_));
  }

 private:
  using Properties = std::array<double, 4>;
  static constexpr std::array array_names{"mua",   "mus",   "g",     "n",
                                          "cut_x", "cut_y", "cut_z", "cut_labels"};
  static constexpr std::size_t first_cut = 4;

  [[nodiscard]] const Properties& medium(std::size_t label) const {
    if (label >= media_.size()) fail_on_missing_medium(domain_.require("Media"), label);
    return media_[label];
  }
  void set_label(unsigned label) { volume_.labels[voxel_] = static_cast<std::uint16_t>(label); }

  /// An array is made when it gets its first value.
  void set(std::size_t array, double value) {
    if (!arrays_[array]) {
      require_memory(where_.where(), 4.0 * static_cast<double>(volume_.labels.size()));
      arrays_[array] = &volume_.arrays[array_names[array]];
      arrays_[array]->assign(volume_.labels.size(), array < first_cut ? NAN : 0.F);
    }
    (*arrays_[array])[voxel_] = static_cast<float>(std::clamp(value, -3e38, 3e38));
  }

  void floats(std::span<const double> values) {
    const auto is_nan = [](double value) { return std::isnan(value); };
    if (std::ranges::any_of(values.first(std::min<std::size_t>(values.size(), 2)), is_nan)) return;
    set_label(1);
    for (std::size_t property = 0; property < values.size(); ++property)
      set(property, values[property]);
  }

  /// MCX passes halves on as they are, so they are for each voxel's length and not each mm.
  void halves(unsigned mua, unsigned mus) {
    if (mua == 0 && (mus & 32'767) == 0) return;
    floats(std::array{half_value(mua) / voxel_size_, half_value(mus) / voxel_size_});
  }

  /// Steps from medium 1 to medium 2. The index has only seven bits.
  void ramp(std::span<unsigned> steps) {
    const bool has_bytes = steps.size() == 4;
    if (has_bytes) steps[3] &= 127;
    if (std::ranges::max(steps) == 0) return;
    if (!has_bytes && steps[1] > 32'767) {
      caveat_ =
          "steps of mus above 32767 are taken as MCX's manual says, but MCX itself takes "
          "32768 from them";
    }
    set_label(1);
    for (std::size_t property = 0; property < steps.size(); ++property) {
      const double last = has_bytes ? (property == 3 ? 127 : 255) : 65'535;
      const double low = media_[1][property], high = media_[2][property];
      if (low != high) set(property, low + (high - low) * steps[property] / last);
    }
  }

  /// The top two bits of the label say which of its medium's properties the half replaces.
  void label_plus(unsigned tagged, unsigned half) {
    const unsigned property = tagged >> 14, label = tagged & 16'383;
    set_label(label);
    if (label != 0) set(property, half_value(half) / (property < 2 ? voxel_size_ : 1));
  }

  /// MCX draws one of the two for each step. Here the voxel holds them both, finely mixed.
  void mixture(unsigned first, unsigned second, unsigned steps) {
    const double share = steps / 32'767.0;
    set_label(share > 0.5 ? second : first);
    if (share == 0 || share == 1 || first == second) return;
    caveat_ =
        "this is approximated: a voxel of two labels holds their mixture, under the label "
        "and the index of the larger share, where MCX draws one of the two for each step";
    if (first == 0 || second == 0) return;
    const auto mean = [&](auto of) {
      return (1 - share) * of(medium(first)) + share * of(medium(second));
    };
    const double mus = mean([](const Properties& one) { return one[1]; });
    set(0, mean([](const Properties& one) { return one[0]; }));
    set(1, mus);
    if (mus > 0) set(2, mean([](const Properties& one) { return one[1] * one[2]; }) / mus);
  }

  /// Two labels, a point of the plane between them, and its normal toward the second.
  void split(const std::array<unsigned, 8>& bytes) {
    set_label(bytes[0]);
    if (bytes[1] == 0) return;
    Point offset{}, normal{};
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] = bytes[2 + axis] / 255.0 - 0.5;
      normal[axis] = bytes[5 + axis] / 127.5 - 1;
    }
    normal = normalised(normal);
    // A plane right through the centre would lose its direction.
    const double height = dot(offset, normal);
    const double distance = std::abs(height) < 1e-9 ? 1e-9 : height;
    set_label(bytes[distance > 0 ? 0 : 1]);
    for (int axis = 0; axis < 3; ++axis) set(first_cut + axis, normal[axis] * distance);
    set(first_cut + 3, bytes[distance > 0 ? 1 : 0]);
  }

  const MediaFormat& format_;
  Value domain_;
  const Value& where_;
  VolumeData& volume_;
  double voxel_size_;
  std::vector<Properties> media_;
  std::array<std::vector<float>*, array_names.size()> arrays_{};
  std::size_t voxel_ = 0;
  std::string_view caveat_;
};

/// Calls `work(voxel, item)` with each voxel's number in the volume and in the array.
template <class Work>
void for_each_voxel(const VolumeData& volume, bool has_z_fastest, Work work) {
  const auto [nx, ny, nz] = volume.shape;
  for (std::size_t y = 0; y < ny; ++y) {
    for (std::size_t z = 0; z < nz; ++z) {
      for (std::size_t x = 0; x < nx; ++x) {
        const std::size_t voxel = (z * ny + y) * nx + x;
        work(voxel, has_z_fastest ? (x * ny + y) * nz + z : voxel);
      }
    }
  }
}

}  // namespace

std::vector<Medium> read_media(const Value& list) {
  std::vector<Medium> media;
  for (const Value& medium : list.items()) media.push_back(read_medium(medium, media.empty()));
  return media;
}

void fail_on_missing_medium(const Value& list, std::size_t label) {
  list.fail("the volume has label " + std::to_string(label) + ", but this list ends at label " +
            std::to_string(list.items().size() - 1));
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

const MediaFormat& media_format(const Value& root) {
  const std::optional<Value> given = root.find_in("Domain", "MediaFormat");
  if (!given) return formats.front();
  std::string names;
  for (const MediaFormat& format : formats) {
    if (format.name == given->word()) return format;
    names.append(names.empty() ? "" : ", ").append(format.name);
  }
  given->fail("'" + given->text() + "' is not one of MCX's formats (valid: " + names + ")");
}

void decode_voxels(const Value& root, const Array& voxels, bool has_z_fastest, const Value& where,
                   VolumeData& volume) {
  const MediaFormat& format = media_format(root);
  if (format.kind == Kind::labels) {
    return for_each_voxel(volume, has_z_fastest, [&](std::size_t voxel, std::size_t item) {
      volume.labels[voxel] = to_label(voxels[item], where);
    });
  }
  Decoder decoder(root, where, volume);
  std::vector<double> numbers(format.count);
  for_each_voxel(volume, has_z_fastest, [&](std::size_t voxel, std::size_t item) {
    for (std::size_t i = 0; i < format.count; ++i) numbers[i] = voxels[item * format.count + i];
    decoder.decode(voxel, numbers);
  });
  decoder.finish();
}

}  // namespace mcsim::mcx
