#include "tests/fuzz/hdf5_edits.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "core/io/hdf5/hdf5.hpp"

namespace mcsim::fuzz {
namespace {

/// An array with more elements is left unwritten, which costs its file nothing.
constexpr double most_written = 1e5;

/// What a dataset or an attribute holds.
struct Item {
  hid_t type = H5T_NATIVE_DOUBLE;  ///< Of numbers in the file, or H5T_C_S1.
  Extents shape;
  std::vector<long double> numbers{0};  ///< Exact for 64-bit integers too. They repeat to fill.
  std::vector<std::string> texts{""};

  [[nodiscard]] double size() const {
    double product = 1;
    for (const std::uint64_t extent : shape) product *= static_cast<double>(extent);
    return product;
  }
};

template <class T>
std::vector<T> repeated(const std::vector<T>& values, double size) {
  std::vector<T> all(static_cast<std::size_t>(size));
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index] = values[index % values.size()];
  }
  return all;
}

std::vector<std::string> attribute_names(hid_t object) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5A_info_t*, void* list) {
    // Dimension scales are for other programs.
    const bool is_ours = name[0] >= 'a';
    if (is_ours) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  h5::check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

/// By name, since other programs keep no order of creation.
std::vector<std::string> link_names(hid_t group) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  h5::check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

/// A dataset or group of `owner`, or an attribute of it.
struct Slot {
  hid_t owner;
  std::string name;
  bool is_attribute;

  [[nodiscard]] Item load() const {
    const h5::Handle id(is_attribute ? H5Aopen(owner, name.c_str(), H5P_DEFAULT)
                                     : H5Oopen(owner, name.c_str(), H5P_DEFAULT));
    Item item;
    if (H5Iget_type(id) == H5I_GROUP) return item;
    const h5::Handle space(is_attribute ? H5Aget_space(id) : H5Dget_space(id));
    std::vector<hsize_t> sizes(H5Sget_simple_extent_ndims(space));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    item.shape.assign(sizes.begin(), sizes.end());
    const h5::Handle type(is_attribute ? H5Aget_type(id) : H5Dget_type(id));
    if (H5Tget_class(type) == H5T_STRING) item.type = H5T_C_S1;
    if (H5Tget_class(type) == H5T_INTEGER) {
      item.type = H5Tget_sign(type) == H5T_SGN_NONE ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64;
    }
    if (item.size() == 0 || item.size() > most_written) return item;
    if (item.type == H5T_C_S1) {
      item.texts = is_attribute ? h5::get_padded_texts(owner, name) : h5::read_texts(id);
      return item;
    }
    item.numbers = repeated(item.numbers, item.size());
    h5::check(is_attribute ? H5Aread(id, H5T_NATIVE_LDOUBLE, item.numbers.data())
                           : H5Dread(id, H5T_NATIVE_LDOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                                     item.numbers.data()));
    return item;
  }

  void remove() const {
    h5::check(is_attribute ? H5Adelete(owner, name.c_str())
                           : H5Ldelete(owner, name.c_str(), H5P_DEFAULT));
  }

  void replace(const Item& item) const {
    if (is_attribute) {
      remove();
      if (item.size() <= 1000) write_attribute(item);
      return;
    }
    const h5::Handle old = h5::open(owner, name);
    remove();
    const h5::Handle dataset = write_dataset(item);
    for (const std::string& attribute : attribute_names(old)) {
      Slot{dataset, attribute, true}.write_attribute(Slot{old, attribute, true}.load());
    }
  }

  void write_attribute(const Item& item) const {
    if (item.type == H5T_C_S1) return h5::set_texts(owner, name, repeated(item.texts, item.size()));
    std::vector<long double> numbers = repeated(item.numbers, item.size() + 1);
    h5::check(H5Tconvert(H5T_NATIVE_LDOUBLE, item.type, numbers.size(), numbers.data(), nullptr,
                         H5P_DEFAULT));
    h5::set_attribute(owner, name, item.type, item.shape, numbers.data());
  }

  [[nodiscard]] h5::Handle write_dataset(const Item& item) const {
    if (item.size() == 0 || item.size() > most_written) {
      const h5::Handle text(H5Tcopy(H5T_C_S1));
      h5::check(H5Tset_size(text, H5T_VARIABLE));
      return h5::create_dataset(owner, name, item.type == H5T_C_S1 ? hid_t{text} : item.type,
                                item.shape, {.chunk = Extents(item.shape.size(), 1)});
    }
    if (item.type == H5T_C_S1) {
      return h5::write_texts(owner, name, item.shape, repeated(item.texts, item.size()));
    }
    h5::Handle dataset = h5::create_dataset(owner, name, item.type, item.shape);
    h5::write_whole(dataset, H5T_NATIVE_LDOUBLE, repeated(item.numbers, item.size()).data());
    return dataset;
  }
};

long double changed_number(long double old, Choices& choices) {
  if (choices.below(2) == 0) return old + static_cast<long double>(choices.below(9)) - 4;
  return std::stold(std::string(choices.among(edge_numbers)));
}

void change_value(Item& item, Choices& choices) {
  if (item.type != H5T_C_S1) {
    long double& number = item.numbers[choices.below(item.numbers.size())];
    number = changed_number(number, choices);
    return;
  }
  // At a digit, since few other changes leave a scenario that can be read.
  std::string& text = item.texts[choices.below(item.texts.size())];
  const std::size_t at = text.find_first_of("0123456789", choices.below(text.size() + 1));
  if (at == std::string::npos) {
    text = choices.take(choices.below(16));
  } else {
    text.replace(at, 1, choices.among(edge_numbers));
  }
}

void change_extent(Item& item, Choices& choices) {
  if (item.shape.empty()) item.shape.push_back(1);
  std::uint64_t& extent = item.shape[choices.below(item.shape.size())];
  const long double changed = changed_number(static_cast<long double>(extent), choices);
  extent = changed >= 0 && changed < 1e18 ? static_cast<std::uint64_t>(changed) : 0;
}

void change(const Slot& slot, Choices& choices) {
  const hid_t types[]{H5T_C_S1,      H5T_STD_I8LE,   H5T_STD_U16BE,  H5T_STD_I64LE,
                      H5T_STD_U64LE, H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_NATIVE_LDOUBLE};
  Item item = slot.load();
  switch (choices.below(12)) {
    case 0: return slot.remove();
    case 1: item.type = choices.among(types); break;
    case 2: item.shape.resize(choices.below(5), 1); break;
    case 3:
    case 4: change_extent(item, choices); break;
    case 5: item.numbers = {changed_number(item.numbers[0], choices)}; break;
    case 6:
      std::ranges::reverse(item.numbers);
      std::ranges::reverse(item.texts);
      break;
    default: change_value(item, choices);
  }
  if (std::getenv("MCSIM_FUZZ_EXPLAIN") != nullptr) {
    std::cerr << "  shape";
    for (const std::uint64_t extent : item.shape) std::cerr << ' ' << extent;
    std::cerr << ", values " << item.texts[0];
    item.numbers.resize(std::min<std::size_t>(item.numbers.size(), 20));
    for (const long double number : item.numbers) std::cerr << ' ' << number;
    std::cerr << '\n';
  }
  slot.replace(item);
}

/// Walks down from `object`, and stops at an attribute or at a child.
void edit_within(hid_t object, Choices& choices) {
  const std::vector<std::string> attributes = attribute_names(object);
  std::vector<std::string> children;
  if (H5Iget_type(object) == H5I_GROUP) children = link_names(object);
  if (attributes.empty() && children.empty()) return;
  const bool is_attribute = children.empty() || (!attributes.empty() && choices.below(4) == 0);
  const Slot slot{object, choices.among(is_attribute ? attributes : children), is_attribute};
  if (std::getenv("MCSIM_FUZZ_EXPLAIN") != nullptr) std::cerr << slot.name << '\n';
  if (is_attribute) return change(slot, choices);

  const h5::Handle child = h5::open(object, slot.name);
  const bool rarely = choices.below(16) == 15;
  if ((H5Iget_type(child) == H5I_GROUP) != rarely) return edit_within(child, choices);
  change(slot, choices);
}

}  // namespace

void edit_hdf5(const std::filesystem::path& file, Choices choices) {
  h5::prepare_thread();
  const h5::Handle handle(H5Fopen(file.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
  const h5::Handle root = h5::open(handle, "/");
  for (int edits = 0; edits < 8 && !choices.rest().empty(); ++edits) {
    try {
      edit_within(root, choices);
    } catch (const h5::Error&) {
      return;  // HDF5 cannot store this edit, such as a shape of 2^64 elements.
    }
  }
}

}  // namespace mcsim::fuzz
