#include "core/io/hdf5/hdf5.hpp"

#include <limits>
#include <string_view>

#include "core/io/common/reading.hpp"

namespace mcsim::h5 {
namespace {

constexpr unsigned creation_order = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

std::string root_cause() {
  std::string cause = "HDF5 failed";
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);

  // HDF5 buries the system's own words among addresses and offsets.
  constexpr std::string_view marker = "error message = '";
  const std::size_t found = cause.find(marker);
  if (found == std::string::npos) return cause;
  const std::size_t start = found + marker.size();
  return cause.substr(start, cause.find('\'', start) - start);
}

Handle file_access() {
  prepare_thread();
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // A result never changes once it has its name, so locks could only get in the way.
  check(H5Pset_file_locking(access, false, true));
  return access;
}

Handle object_creation(hid_t kind) {
  Handle creation(H5Pcreate(kind));
  check(H5Pset_obj_track_times(creation, false));
  check(H5Pset_attr_creation_order(creation, creation_order));
  return creation;
}

Handle group_creation(hid_t kind) {
  Handle creation = object_creation(kind);
  check(H5Pset_link_creation_order(creation, creation_order));
  return creation;
}

Handle utf8_link() {
  Handle link(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_char_encoding(link, H5T_CSET_UTF8));
  return link;
}

Handle text_type() {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Handle space_of(const Extents& shape, bool grows = false) {
  if (shape.empty()) return Handle(H5Screate(H5S_SCALAR));
  std::vector<hsize_t> limits = to_sizes(shape);
  if (grows) limits[0] = H5S_UNLIMITED;
  return Handle(
      H5Screate_simple(static_cast<int>(shape.size()), to_sizes(shape).data(), limits.data()));
}

std::size_t size_of(hid_t space) { return check(H5Sget_simple_extent_npoints(space)); }

std::vector<const char*> c_strings(std::span<const std::string> texts) {
  std::vector<const char*> pointers;
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

/// Copies and frees strings that HDF5 allocated.
std::vector<std::string> adopt(const std::vector<char*>& pointers) {
  std::vector<std::string> texts;
  for (char* pointer : pointers) {
    texts.emplace_back(pointer ? pointer : "");
    H5free_memory(pointer);
  }
  return texts;
}

/// A callback for HDF5's walks over links, which adds the name to a vector of strings.
herr_t collect_link(hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
  static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  return 0;
}

herr_t collect_hard_link(hid_t group, const char* name, const H5L_info_t* link, void* list) {
  return link->type == H5L_TYPE_HARD ? collect_link(group, name, link, list) : 0;
}

std::vector<std::string> of_kind(H5I_type_t kind, hid_t parent, std::vector<std::string> names) {
  std::erase_if(names,
                [&](const std::string& name) { return H5Iget_type(open(parent, name)) != kind; });
  return names;
}

/// h5py stores booleans, and some programs labels, as enumerations.
char numpy_kind(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_FLOAT: return 'f';
    case H5T_INTEGER:
    case H5T_ENUM: return H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i';
    default: return 0;
  }
}

}  // namespace

void prepare_thread() {
  // After a file has failed to close, as on a full disk, HDF5's own clean-up at exit crashes.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::int64_t check(std::int64_t status) {
  if (status < 0) throw Error(root_cause());
  return status;
}

Handle create_file(const std::filesystem::path& path) {
  const Handle access = file_access();
  // This is the oldest format that has checksums on its metadata.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  // Buffered data would be written when a dataset closes, where a failure goes unseen.
  check(H5Pset_sieve_buf_size(access, 0));
  return Handle(H5Fcreate(path.c_str(), H5F_ACC_EXCL, group_creation(H5P_FILE_CREATE), access));
}

Handle create_group(hid_t parent, const std::string& name) {
  return Handle(
      H5Gcreate2(parent, name.c_str(), utf8_link(), group_creation(H5P_GROUP_CREATE), H5P_DEFAULT));
}

Handle create_dataset(hid_t parent, const std::string& name, hid_t type, const Extents& shape,
                      const Storage& storage) {
  const Handle creation = object_creation(H5P_DATASET_CREATE);
  if (const Extents& chunk = storage.chunk; !chunk.empty()) {
    check(H5Pset_chunk(creation, static_cast<int>(chunk.size()), to_sizes(chunk).data()));
    check(H5Pset_shuffle(creation));
    check(H5Pset_deflate(creation, gzip_level));
  }
  if (storage.absent_is_nan) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    check(H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &nan));
  }
  const Handle space = space_of(shape, storage.grows);
  return Handle(H5Dcreate2(parent, name.c_str(), type, space, utf8_link(), creation, H5P_DEFAULT));
}

void resize(hid_t dataset, const Extents& shape) {
  check(H5Dset_extent(dataset, to_sizes(shape).data()));
}

void write_whole(hid_t dataset, hid_t type, const void* data) {
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

void write_chunk(hid_t dataset, const Extents& corner, std::span<const std::byte> packed) {
  check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, to_sizes(corner).data(), packed.size(),
                       packed.data()));
}

Handle write_small(hid_t parent, const std::string& name, hid_t type, const Extents& shape,
                   const void* data) {
  if (element_count(shape) == 0) return create_dataset(parent, name, type, shape);
  const Handle creation = object_creation(H5P_DATASET_CREATE);
  check(H5Pset_layout(creation, H5D_COMPACT));
  Handle dataset(
      H5Dcreate2(parent, name.c_str(), type, space_of(shape), utf8_link(), creation, H5P_DEFAULT));
  write_whole(dataset, type, data);
  return dataset;
}

Handle write_texts(hid_t parent, const std::string& name, const Extents& shape,
                   std::span<const std::string> texts) {
  const Handle type = text_type();
  Handle dataset = create_dataset(parent, name, type, shape);
  write_whole(dataset, type, static_cast<void*>(c_strings(texts).data()));
  return dataset;
}

void set_attribute(hid_t object, const std::string& name, hid_t type, const Extents& shape,
                   const void* data) {
  const Handle attribute(
      H5Acreate2(object, name.c_str(), type, space_of(shape), H5P_DEFAULT, H5P_DEFAULT));
  if (element_count(shape) > 0) check(H5Awrite(attribute, type, data));
}

void set_text(hid_t object, const std::string& name, const std::string& text) {
  const char* pointer = text.c_str();
  set_attribute(object, name, text_type(), {}, static_cast<void*>(&pointer));
}

void set_texts(hid_t object, const std::string& name, std::span<const std::string> texts) {
  set_attribute(object, name, text_type(), {texts.size()},
                static_cast<void*>(c_strings(texts).data()));
}

void set_numbers(hid_t object, const std::string& name, std::span<const double> numbers) {
  set_attribute(object, name, H5T_NATIVE_DOUBLE, {numbers.size()}, numbers.data());
}

bool is_hdf5(const std::filesystem::path& path) {
  prepare_thread();
  return H5Fis_hdf5(path.c_str()) > 0;
}

Handle open_file(const std::filesystem::path& path) {
  const Handle access = file_access();  // Before H5F_ACC_RDONLY, which starts the library.
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

Handle open(hid_t parent, const std::string& name) {
  return Handle(H5Oopen(parent, name.c_str(), H5P_DEFAULT));
}

std::optional<Handle> find_dataset(hid_t parent, const std::string& path) {
  const hid_t dataset = H5Dopen2(parent, path.c_str(), H5P_DEFAULT);
  if (dataset < 0) return std::nullopt;
  return Handle(dataset);
}

bool has_child(hid_t group, const std::string& name) {
  return check(H5Lexists(group, name.c_str(), H5P_DEFAULT)) > 0;
}

bool has_attribute(hid_t object, const std::string& name) {
  return check(H5Aexists(object, name.c_str())) > 0;
}

std::vector<std::string> child_names(hid_t group) {
  H5G_info_t info{};
  check(H5Gget_info(group, &info));
  std::vector<std::string> names;
  for (hsize_t child = 0; child < info.nlinks; ++child) {
    const auto get_name = [&](char* buffer, std::size_t size) {
      return check(H5Lget_name_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, child, buffer,
                                      size, H5P_DEFAULT));
    };
    std::string& name = names.emplace_back(get_name(nullptr, 0), '\0');
    get_name(name.data(), name.size() + 1);
  }
  return names;
}

std::vector<std::string> subgroup_names(hid_t group) {
  std::vector<std::string> names;
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_link, &names));
  return of_kind(H5I_GROUP, group, std::move(names));
}

std::vector<std::string> dataset_paths(hid_t root) {
  std::vector<std::string> paths;
  check(H5Lvisit(root, H5_INDEX_NAME, H5_ITER_INC, collect_hard_link, &paths));
  return of_kind(H5I_DATASET, root, std::move(paths));
}

Extents shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> sizes(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  return {sizes.begin(), sizes.end()};
}

std::optional<Extents> chunk_shape_of(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation) != H5D_CHUNKED) return std::nullopt;
  std::vector<hsize_t> sizes(shape_of(dataset).size(), 1);
  check(H5Pget_chunk(creation, static_cast<int>(sizes.size()), sizes.data()));
  return Extents(sizes.begin(), sizes.end());
}

NativeType native_type_of(hid_t dataset) {
  Handle type(H5Tget_native_type(Handle(H5Dget_type(dataset)), H5T_DIR_ASCEND));
  const char kind = numpy_kind(type);
  const std::size_t bytes = H5Tget_size(type);
  return {std::move(type), kind, bytes};
}

std::size_t room_for(const Extents& shape, std::size_t element_bytes) {
  const std::uint64_t count = element_count(shape);
  const auto lack = lack_of_memory(static_cast<double>(count) * static_cast<double>(element_bytes));
  if (lack) throw Error("an array " + *lack);
  return count;
}

void read_box(hid_t dataset, hid_t type, const Extents& corner, const Extents& box, void* data) {
  if (shape_of(dataset).size() != box.size()) throw Error("an array has the wrong number of axes");
  if (element_count(box) == 0) return;
  const Handle selection(H5Dget_space(dataset));
  if (!box.empty()) {
    check(H5Sselect_hyperslab(selection, H5S_SELECT_SET, to_sizes(corner).data(), nullptr,
                              to_sizes(box).data(), nullptr));
  }
  check(H5Dread(dataset, type, space_of(box), selection, H5P_DEFAULT, data));
}

std::vector<std::string> read_texts(hid_t dataset) {
  std::vector<char*> pointers(room_for(shape_of(dataset), sizeof(char*) + sizeof(std::string)));
  check(H5Dread(dataset, text_type(), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                static_cast<void*>(pointers.data())));
  return adopt(pointers);
}

void get_scalar(hid_t object, const std::string& name, hid_t type, void* value) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  if (size_of(Handle(H5Aget_space(attribute))) != 1) throw Error(name + " is not one number");
  check(H5Aread(attribute, type, value));
}

std::string get_text(hid_t object, const std::string& name) {
  return only(get_texts(object, name));
}

std::string get_padded_text(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING) throw Error(name + " is not text");
  if (H5Tis_variable_str(type) > 0) {
    char* pointer = nullptr;
    get_scalar(object, name, type, static_cast<void*>(&pointer));
    return adopt({pointer}).front();
  }
  std::string text(H5Tget_size(type), '\0');
  get_scalar(object, name, type, text.data());
  return text;
}

std::vector<std::string> get_padded_texts(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING) throw Error(name + " is not text");
  if (H5Tis_variable_str(type) > 0) return get_texts(object, name);
  const std::size_t width = H5Tget_size(type);
  std::string all(width * size_of(Handle(H5Aget_space(attribute))), '\0');
  check(H5Aread(attribute, type, all.data()));
  std::vector<std::string> texts;
  for (std::size_t start = 0; start < all.size(); start += width)
    texts.emplace_back(all.substr(start, width).c_str());
  return texts;
}

std::vector<double> get_numbers(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  std::vector<double> numbers(size_of(Handle(H5Aget_space(attribute))));
  if (!numbers.empty()) check(H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()));
  return numbers;
}

std::vector<std::string> get_texts(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  std::vector<char*> pointers(size_of(Handle(H5Aget_space(attribute))));
  if (pointers.empty()) return {};
  check(H5Aread(attribute, text_type(), static_cast<void*>(pointers.data())));
  return adopt(pointers);
}

}  // namespace mcsim::h5
