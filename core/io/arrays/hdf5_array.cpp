#include <algorithm>
#include <memory>
#include <utility>

#include "core/io/arrays/compressed.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/hdf5/hdf5.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

std::vector<std::string> volume_names(hid_t root) {
  std::vector<std::string> paths = h5::dataset_paths(root);
  std::erase_if(paths, [&](const std::string& path) {
    return h5::shape_of(h5::open(root, path)).size() != 3;
  });
  return paths;
}

h5::Handle open_dataset(hid_t root, const std::filesystem::path& file, const std::string& name) {
  if (!name.empty()) {
    if (auto dataset = h5::find_dataset(root, name)) return std::move(*dataset);
  }
  const std::vector<std::string> names = volume_names(root);
  if (name.empty() && names.size() == 1) return h5::open(root, names.front());
  constexpr std::size_t most_listed = 10;
  std::string listed = names.empty() ? "none" : names.front();
  for (std::size_t i = 1; i < std::min(names.size(), most_listed); ++i) listed += ", " + names[i];
  if (names.size() > most_listed) listed += " ...";
  throw InputError(file.string(), (name.empty() ? "name the volume with 'dataset'"
                                                : "it has no dataset '" + name + "'") +
                                      " (its arrays of three axes: " + listed + ")");
}

/// Reads whole layers of chunks, so that each chunk is inflated once.
class SlabReader {
 public:
  SlabReader(std::filesystem::path file, h5::Handle dataset, h5::NativeType type)
      : file_(std::move(file)), dataset_(std::move(dataset)), type_(std::move(type)) {}

  void read(std::span<std::byte> bytes) {
    while (!bytes.empty()) {
      if (unread_.empty()) read_slab();
      const std::size_t count = std::min(bytes.size(), unread_.size());
      std::copy_n(unread_.begin(), count, bytes.begin());
      unread_ = unread_.subspan(count);
      bytes = bytes.subspan(count);
    }
  }

 private:
  void read_slab() try {
    auto box = h5::shape_of(dataset_);
    const Extents chunk = h5::chunk_shape_of(dataset_).value_or(Extents{1});
    box[0] = std::min<std::uint64_t>(chunk[0], box[0] - next_plane_);
    const std::size_t size = box[0] * box[1] * box[2] * type_.bytes;
    if (next_plane_ == 0) require_memory(file_, static_cast<double>(size));
    slab_.resize(size);
    h5::read_box(dataset_, type_.type, {next_plane_, 0, 0}, box, slab_.data());
    next_plane_ += box[0];
    unread_ = slab_;
  } catch (const h5::Error& error) {
    throw InputError(file_.string(), std::string("cannot read its values: ") + error.what());
  }

  std::filesystem::path file_;
  h5::Handle dataset_;
  h5::NativeType type_;
  std::uint64_t next_plane_ = 0;
  std::vector<std::byte> slab_;
  std::span<std::byte> unread_;
};

/// HDF5 has no rule for spacing or for the order of axes, but some programs leave signs of theirs.
std::vector<Doubt> hdf5_doubts(const VolumeFile& file, hid_t root, hid_t dataset) {
  std::vector<Doubt> doubts;
  for (const char* name : {"element_size_um", "spacing", "voxel_size", "resolution"}) {
    if (!h5::has_attribute(dataset, name)) continue;
    doubts.push_back(
        {"its attribute " + std::string(name) + " is not read; give 'spacing'", "spacing"});
  }
  if (file.order) return doubts;
  const char* writer = h5::has_attribute(root, "mcsim_version")            ? "mcsim"
                       : leading_bytes(file.path, 6).starts_with("MATLAB") ? "MATLAB"
                                                                           : nullptr;
  if (writer) {
    doubts.push_back({"it was read as [x, y, z], but " + std::string(writer) +
                          " writes [z, y, x]; give 'order: zyx', or 'order: xyz' if that is meant",
                      ""});
  }
  return doubts;
}

}  // namespace

Volume open_hdf5(const VolumeFile& file) try {
  const h5::Handle root = h5::open_file(file.path);
  h5::Handle opened = open_dataset(root, file.path, file.dataset);
  h5::NativeType type = h5::native_type_of(opened);
  Volume volume;
  volume.doubts = hdf5_doubts(file, root, opened);
  StoredArray& array = volume.array;
  array.sizes = h5::shape_of(opened);
  array.first_index_fastest = false;
  array.type = element_type(file.path, type.kind, type.bytes);
  const auto reader = std::make_shared<SlabReader>(file.path, std::move(opened), std::move(type));
  array.next_bytes = [reader](std::span<std::byte> bytes) { reader->read(bytes); };
  return volume;
} catch (const h5::Error& error) {
  throw InputError(file.path.string(), std::string("cannot read it as HDF5: ") + error.what());
}

}  // namespace mcsim::volume_io
