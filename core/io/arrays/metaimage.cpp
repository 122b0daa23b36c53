// The header is lines of "Key = Value", and ElementDataFile is the last. Synonyms, defaults and the
// keys that are ignored are those of ITK's reader.
#include <cmath>
#include <initializer_list>
#include <map>
#include <sstream>

#include "core/io/arrays/compressed.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

constexpr std::size_t longest_meta_header = 1'000'000;

struct MetaField {
  std::string where, key, value;

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(where, key + " " + cause);
  }

  [[nodiscard]] std::vector<double> numbers(std::size_t count) const {
    std::istringstream stream(value);
    stream.imbue(std::locale::classic());
    std::vector<double> found(count);
    for (double& number : found) stream >> number;
    if (std::string rest; !stream || stream >> rest)
      fail(count == 1 ? "must be a number" : "must be " + std::to_string(count) + " numbers");
    return found;
  }

  [[nodiscard]] std::uint64_t as_count(double number) const {
    if (number < 0 || number > 0x1p53 || number != std::trunc(number))
      fail("takes whole numbers from 0 up");
    return static_cast<std::uint64_t>(number);
  }

  [[nodiscard]] bool flag() const {
    const std::string word = lower_case(value);
    if (word == "true" || word == "t" || word == "1") return true;
    if (word != "false" && word != "f" && word != "0") fail("must be True or False");
    return false;
  }
};

class MetaHeader {
 public:
  explicit MetaHeader(const std::filesystem::path& file) : file_(file) {
    const std::string text = leading_bytes(file, longest_meta_header);
    for (int line = 1; size_ < text.size() && !find({"ElementDataFile"}); ++line) {
      const std::size_t end = std::min(text.find('\n', size_), text.size());
      add(text.substr(size_, end - size_), line);
      size_ = end + 1;
    }
    if (!find({"ElementDataFile"})) {
      throw InputError(file.string(),
                       "it is not a MetaImage, or its header is truncated: there is no "
                       "ElementDataFile in its first MB");
    }
  }

  /// In bytes.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The first of these synonyms that it has, or null.
  [[nodiscard]] const MetaField* find(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
      const auto found = fields_.find(lower_case(key));
      if (found != fields_.end()) return &found->second;
    }
    return nullptr;
  }

  [[nodiscard]] const MetaField& require(std::string_view key) const {
    if (const MetaField* field = find({key})) return *field;
    throw InputError(file_.string(), "it has no " + std::string(key) +
                                         " before ElementDataFile, which ends the header");
  }

  [[nodiscard]] bool is_set(std::initializer_list<std::string_view> keys) const {
    const MetaField* field = find(keys);
    return field && field->flag();
  }

 private:
  void add(std::string line, int number) {
    drop_byte_order_mark(line);
    const std::size_t sign = line.find_first_of("=:");
    if (sign == std::string::npos) return;
    const std::string key = without_blanks(line.substr(0, sign));
    fields_[lower_case(key)] = {file_.string() + ":" + std::to_string(number), key,
                                without_blanks(line.substr(sign + 1))};
  }

  std::filesystem::path file_;
  std::map<std::string, MetaField> fields_;
  std::size_t size_ = 0;
};

ElementType meta_type(const MetaField& field) {
  using enum ElementType;
  // A LONG has four bytes on every machine.
  const std::map<std::string, ElementType> types{
      {"met_uchar", uint8},       {"met_char", int8},       {"met_ushort", uint16},
      {"met_short", int16},       {"met_uint", uint32},     {"met_int", int32},
      {"met_ulong", uint32},      {"met_long", int32},      {"met_float", float32},
      {"met_ulong_long", uint64}, {"met_long_long", int64}, {"met_double", float64}};
  const auto found = types.find(lower_case(field.value));
  if (found == types.end()) field.fail("must be that of a number, such as MET_UCHAR or MET_FLOAT");
  return found->second;
}

StoredArray meta_array(const MetaHeader& header) {
  const MetaField& axes = header.require("NDims");
  if (axes.numbers(1).front() != 3) axes.fail("must be 3, because a volume has three axes");
  const MetaField* channels = header.find({"ElementNumberOfChannels"});
  if (channels && channels->numbers(1).front() != 1)
    channels->fail("must be 1; save each channel as a file of its own");
  const MetaField* binary = header.find({"BinaryData"});
  if (binary && !binary->flag()) binary->fail("must be True; save the values as binary, not text");

  StoredArray array;
  const MetaField& sizes = header.require("DimSize");
  for (const double size : sizes.numbers(3)) array.sizes.push_back(sizes.as_count(size));
  array.type = meta_type(header.require("ElementType"));
  array.bytes_swapped = header.is_set({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}) !=
                        (std::endian::native == std::endian::big);
  return array;
}

ByteStream meta_stream(const MetaHeader& header, const std::filesystem::path& file,
                       const StoredArray& array) {
  const MetaField& name = header.require("ElementDataFile");
  const bool is_local = lower_case(name.value) == "local";
  const std::filesystem::path data = is_local ? file : file.parent_path() / name.value;
  const bool is_series = name.value.starts_with("LIST") || name.value.find('%') != name.value.npos;
  if (std::error_code error; is_series && !std::filesystem::exists(data, error))
    name.fail("names a file for each slice; save the volume as one .mha");
  std::uint64_t offset = is_local ? header.size() : 0;
  if (const MetaField* skipped = header.find({"HeaderSize"})) {
    const double bytes = skipped->numbers(1).front();
    if (bytes == -1) {  // The values are at the end of the file.
      const double spare = static_cast<double>(size_of_file(data)) - array.bytes();
      offset = std::max(offset, static_cast<std::uint64_t>(std::max(spare, 0.0)));
    } else if (bytes != 0) {
      offset = skipped->as_count(bytes);
    }
  }
  return (header.is_set({"CompressedData"}) ? deflated_stream : file_stream)(data, offset, array);
}

Affine meta_affine(const MetaHeader& header, std::vector<Doubt>& doubts) {
  const MetaField* spacing = header.find({"ElementSpacing", "ElementSize"});
  const MetaField* origin = header.find({"Origin", "Offset", "Position"});
  const MetaField* matrix = header.find({"TransformMatrix", "Rotation", "Orientation"});
  const auto widths = spacing ? spacing->numbers(3) : std::vector<double>(3, 1);
  const auto centre = origin ? origin->numbers(3) : std::vector<double>(3, 0);
  const auto cosines = matrix ? matrix->numbers(9) : std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1};
  const auto from_itk = [](const double* part) { return Point{-part[0], -part[1], part[2]}; };
  Affine affine{.first_centre = from_itk(centre.data())};
  for (std::size_t index = 0; index < 3; ++index)
    affine.steps[index] = from_itk(&cosines[3 * index]) * widths[index];

  if (!spacing)
    doubts.push_back({"it has no ElementSpacing, so voxels are 1 mm; give 'spacing'", "spacing"});
  const MetaField* unit = header.find({"DistanceUnits"});
  if (unit && unit->value != "mm" && unit->value != "?") {
    doubts.push_back(
        {"its DistanceUnits are ignored, as ITK does, and lengths taken as mm; give 'spacing' and "
         "'origin'",
         "spacing"});
  }
  const MetaField* letters = header.find({"AnatomicalOrientation"});
  if (!matrix && letters && letters->value != "RAI" && !letters->value.starts_with('?')) {
    doubts.push_back(
        {"its AnatomicalOrientation is ignored, as ITK does; add a TransformMatrix", ""});
  }
  return affine;
}

}  // namespace

Volume open_metaimage(const std::filesystem::path& file) {
  const MetaHeader header(file);
  Volume volume;
  volume.array = meta_array(header);
  volume.affine = meta_affine(header, volume.doubts);
  volume.array.next_bytes = meta_stream(header, file, volume.array);
  return volume;
}

}  // namespace mcsim::volume_io
