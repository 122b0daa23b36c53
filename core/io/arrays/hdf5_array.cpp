#include "core/io/arrays/hdf5_array.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/io/arrays/compressed.hpp"
#include "core/io/common/memory.hpp"
#include "core/io/hdf5/hdf5.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

std::vector<std::string> volume_names(hid_t root) {
  std::vector<std::string> links;
  const auto collect = [](hid_t /*group*/, const char* name, const H5L_info_t* link,
                          void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD)
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  h5::check(H5Lvisit(root, H5_INDEX_NAME, H5_ITER_INC, collect, &links));
  std::erase_if(links, [&](const std::string& name) {
    const h5::Handle object = h5::open(root, name);
    return H5Iget_type(object) != H5I_DATASET || h5::shape_of(object).size() != 3;
  });
  return links;
}

h5::Handle open_dataset(hid_t root, const std::filesystem::path& file, const std::string& name) {
  if (!name.empty()) {
    if (const hid_t dataset = H5Dopen2(root, name.c_str(), H5P_DEFAULT); dataset >= 0)
      return h5::Handle(dataset);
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

/// h5py stores booleans, and some programs labels, as enumerations.
char kind_of(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_FLOAT: return 'f';
    case H5T_INTEGER:
    case H5T_ENUM: return H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i';
    default: return 0;
  }
}

/// Reads whole layers of chunks, so that each chunk is inflated once.
class SlabReader {
 public:
  SlabReader(std::filesystem::path file, h5::Handle dataset, h5::Handle type)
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
    std::array<hsize_t, 3> chunk{1, 1, 1};
    const h5::Handle creation(H5Dget_create_plist(dataset_));
    if (H5Pget_layout(creation) == H5D_CHUNKED) h5::check(H5Pget_chunk(creation, 3, chunk.data()));
    box[0] = std::min<std::uint64_t>(chunk[0], box[0] - next_plane_);
    const std::size_t size = box[0] * box[1] * box[2] * H5Tget_size(type_);
    if (next_plane_ == 0) require_memory(file_, static_cast<double>(size));
    slab_.resize(size);
    h5::read_box(dataset_, type_, {next_plane_, 0, 0}, box, slab_.data());
    next_plane_ += box[0];
    unread_ = slab_;
  } catch (const h5::Error& error) {
    throw InputError(file_.string(), std::string("cannot read its values: ") + error.what());
  }

  std::filesystem::path file_;
  h5::Handle dataset_, type_;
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
  h5::Handle type(H5Tget_native_type(h5::Handle(H5Dget_type(opened)), H5T_DIR_ASCEND));
  Volume volume;
  volume.doubts = hdf5_doubts(file, root, opened);
  StoredArray& array = volume.array;
  array.sizes = h5::shape_of(opened);
  array.first_index_fastest = false;
  array.type = element_type(file.path, kind_of(type), H5Tget_size(type));
  const auto reader = std::make_shared<SlabReader>(file.path, std::move(opened), std::move(type));
  array.next_bytes = [reader](std::span<std::byte> bytes) { reader->read(bytes); };
  return volume;
} catch (const h5::Error& error) {
  throw InputError(file.path.string(), std::string("cannot read it as HDF5: ") + error.what());
}

}  // namespace mcsim::volume_io
