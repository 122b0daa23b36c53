// The part of HDF5's C API that mcsim needs, with ownership and exceptions. Objects that it creates
// record their order of creation, carry no times, and have UTF-8 names.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/io/hdf5/chunk_grid.hpp"

namespace mcsim::h5 {

/// A failure of HDF5, or a file that is not laid out as expected. Callers add the file's name.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each thread calls this before its first other call. Opening or creating a file does so.
void prepare_thread();

/// Throws Error, with the root cause on HDF5's error stack, if `status` is negative.
std::int64_t check(std::int64_t status);

/// Owns an HDF5 identifier of any kind, and closes it. Making one of a failed call throws Error.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

  /// Closing a file writes to it, and a destructor could not report a failure.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

template <class T>
hid_t type_of() {
  if constexpr (std::is_same_v<T, double>) {
    return H5T_NATIVE_DOUBLE;
  } else if constexpr (std::is_same_v<T, float>) {
    return H5T_NATIVE_FLOAT;
  } else if constexpr (std::is_same_v<T, std::uint16_t>) {
    return H5T_NATIVE_UINT16;
  } else if constexpr (std::is_same_v<T, std::uint32_t>) {
    return H5T_NATIVE_UINT32;
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    return H5T_NATIVE_UINT64;
  } else if constexpr (std::is_same_v<T, std::int64_t>) {
    return H5T_NATIVE_INT64;
  } else {
    static_assert(std::is_same_v<T, int>);
    return H5T_NATIVE_INT;
  }
}

inline std::vector<hsize_t> to_sizes(const Extents& shape) { return {shape.begin(), shape.end()}; }

// Writing

Handle create_file(const std::filesystem::path& path);
Handle create_group(hid_t parent, const std::string& name);

/// How a new dataset is laid out in the file.
struct Storage {
  Extents chunk{};             ///< Chunked data pass through the shuffle and gzip filters.
  bool grows = false;          ///< `resize` can lengthen its first axis.
  bool absent_is_nan = false;  ///< A chunk of doubles that is not stored reads as NaN, and not 0.
};
inline constexpr int gzip_level = 1;

/// Below this, a chunk index takes more space than compression saves.
inline constexpr std::uint64_t min_compressed_elements = 512;

Handle create_dataset(hid_t parent, const std::string& name, hid_t type, const Extents& shape,
                      const Storage& storage = {});
void resize(hid_t dataset, const Extents& shape);
void write_whole(hid_t dataset, hid_t type, const void* data);
/// Stores a chunk that has already passed through the dataset's filters.
void write_chunk(hid_t dataset, const Extents& corner, std::span<const std::byte> packed);

/// Writes an array of fewer than `min_compressed_elements`. It is stored in the dataset's header,
/// and so under its checksum.
Handle write_small(hid_t parent, const std::string& name, hid_t type, const Extents& shape,
                   const void* data);

Handle write_texts(hid_t parent, const std::string& name, const Extents& shape,
                   std::span<const std::string> texts);

void set_attribute(hid_t object, const std::string& name, hid_t type, const Extents& shape,
                   const void* data);
void set_text(hid_t object, const std::string& name, const std::string& text);
void set_texts(hid_t object, const std::string& name, std::span<const std::string> texts);
void set_numbers(hid_t object, const std::string& name, std::span<const double> numbers);

template <class T>
void set_number(hid_t object, const std::string& name, T value) {
  set_attribute(object, name, type_of<T>(), {}, &value);
}

// Reading

/// Whether the file begins as an HDF5 file does. It must be a regular file.
bool is_hdf5(const std::filesystem::path& path);
Handle open_file(const std::filesystem::path& path);
Handle open(hid_t parent, const std::string& name);
/// Returns nothing unless `path` leads to a dataset.
std::optional<Handle> find_dataset(hid_t parent, const std::string& path);
bool has_child(hid_t group, const std::string& name);
bool has_attribute(hid_t object, const std::string& name);

/// Lists a group that mcsim wrote, in the order of creation.
std::vector<std::string> child_names(hid_t group);
/// Lists the groups in any group by name, because h5py keeps no order of creation.
std::vector<std::string> subgroup_names(hid_t group);
/// Lists the datasets at any depth by their paths, without following soft or external links.
std::vector<std::string> dataset_paths(hid_t root);

Extents shape_of(hid_t dataset);
/// Returns nothing unless the dataset is stored in chunks.
std::optional<Extents> chunk_shape_of(hid_t dataset);

/// The type that a dataset's elements have in this machine's memory.
struct NativeType {
  Handle type;
  char kind;  ///< This is NumPy's letter u, i or f, or 0 if they are not numbers.
  std::size_t bytes;
};
NativeType native_type_of(hid_t dataset);

/// The number of elements, each of which will take `element_bytes`. Throws Error if they do not fit
/// in memory: an array that was never written can have any shape, in however small a file.
std::size_t room_for(const Extents& shape, std::size_t element_bytes);

/// Reads the box of shape `box` that begins at `corner`.
void read_box(hid_t dataset, hid_t type, const Extents& corner, const Extents& box, void* data);

template <class T>
std::vector<T> read_numbers(hid_t dataset, const Extents& corner, const Extents& box) {
  std::vector<T> numbers(room_for(box, sizeof(T)));
  read_box(dataset, type_of<T>(), corner, box, numbers.data());
  return numbers;
}

template <class T>
std::vector<T> read_numbers(hid_t dataset) {
  const Extents shape = shape_of(dataset);
  return read_numbers<T>(dataset, Extents(shape.size()), shape);
}

/// Throws Error unless the dataset has `count` elements, in any shape.
template <class T = double>
std::vector<T> read_sized(hid_t parent, const std::string& name, std::uint64_t count) {
  const Handle dataset = open(parent, name);
  if (element_count(shape_of(dataset)) != count) throw Error(name + " has the wrong shape");
  return read_numbers<T>(dataset);
}

std::vector<std::string> read_texts(hid_t dataset);

void get_scalar(hid_t object, const std::string& name, hid_t type, void* value);
std::string get_text(hid_t object, const std::string& name);
/// Also reads text of fixed length, as other programs write it, with any padding that it has.
std::string get_padded_text(hid_t object, const std::string& name);
/// Does the same for a list, and drops the padding.
std::vector<std::string> get_padded_texts(hid_t object, const std::string& name);
std::vector<std::string> get_texts(hid_t object, const std::string& name);
std::vector<double> get_numbers(hid_t object, const std::string& name);

template <class T>
T get_number(hid_t object, const std::string& name) {
  T value{};
  get_scalar(object, name, type_of<T>(), &value);
  return value;
}

/// Returns the single element. Throws Error unless there is exactly one.
template <class T>
T only(std::vector<T> values) {
  if (values.size() != 1) throw Error("an array stands where one value should");
  return std::move(values.front());
}

}  // namespace mcsim::h5
