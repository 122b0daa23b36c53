#include "core/io/nuclear/library.hpp"

#include <algorithm>
#include <sstream>

#include "core/io/common/reading.hpp"
#include "core/io/nuclear/data_file.hpp"
#include "core/io/nuclear/xml.hpp"

namespace mcsim::nuclear {
namespace {

namespace fs = std::filesystem;

Library library_of_index(const fs::path& index) {
  if (h5::is_hdf5(index)) {
    throw InputError(index.string(),
                     "this is one HDF5 file; give the folder of the whole library, or its "
                     "cross_sections.xml");
  }
  const xml::Element root = xml::read_file(index);
  if (root.name != "cross_sections")
    root.fail("this is not a cross_sections.xml, but a <" + root.name + ">");
  if (const xml::Element* ace = root.find("ace_table"))
    ace->fail("this lists ACE files; convert them to HDF5 with openmc.data");
  const fs::path folder = index.parent_path() / root.text_of("directory");
  Library library;
  for (const xml::Element* entry : root.all("library")) {
    const std::string type = entry->text_of("type", "neutron");
    if (type != "neutron" && type != "thermal") continue;
    std::istringstream names(entry->require("materials").text);
    for (std::string name; names >> name;)
      (type == "neutron" ? library.nuclides : library.thermal_laws)[name] =
          folder / entry->require("path").text;
  }
  return library;
}

/// Files go by what they hold, since each library has its own way of naming them.
void add_file(Library& library, const fs::path& file) {
  try {
    const h5::Handle root = h5::open_file(file);
    const std::string type = h5::has_attribute(root, "filetype") ? text_of(root, "filetype") : "";
    if (type != "data_neutron" && type != "data_thermal") return;
    for (const std::string& name : h5::subgroup_names(root))
      (type == "data_neutron" ? library.nuclides : library.thermal_laws).try_emplace(name, file);
  } catch (const h5::Error&) {
    // It may be a result that is being written. If it is wanted, its own error is told then.
    library.nuclides.try_emplace(file.stem().string(), file);
    library.thermal_laws.try_emplace(file.stem().string(), file);
  }
}

Library library_of_folder(const fs::path& folder) {
  std::vector<std::pair<int, fs::path>> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder,
                                         fs::directory_options::follow_directory_symlink |
                                             fs::directory_options::skip_permission_denied,
                                         error);
  for (; entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (entry.depth() > 0) entry.disable_recursion_pending();
    if (lower_case(entry->path().extension().string()) == ".h5" && entry->is_regular_file(error))
      files.emplace_back(entry.depth(), entry->path());
  }
  std::ranges::sort(files);
  Library library;
  for (const auto& [depth, file] : files) add_file(library, file);
  if (!library.nuclides.empty()) return library;
  if (fs::exists(folder / "cross_sections.xml", error))
    return library_of_index(folder / "cross_sections.xml");
  throw InputError(folder.string(),
                   "this folder has no nuclear data in OpenMC's format, as .h5 files or a "
                   "cross_sections.xml. Packed files must be unpacked first");
}

}  // namespace

Library open_library(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) return library_of_folder(path);
  if (!fs::is_regular_file(path, error))
    throw InputError(path.string(), "cannot read it: " + (error ? error.message() : "not a file"));
  return library_of_index(path);
}

std::vector<Tabulation> tabulations_in(const fs::path& file, const std::string& name) {
  return reading_data(file, name, [](hid_t top) {
    const h5::Handle group = h5::open(top, "kTs");
    std::vector<Tabulation> all;
    for (const std::string& label : h5::dataset_paths(group))
      all.push_back({label, DataReader().single(group, label) / boltzmann});
    if (all.empty()) throw h5::Error("it has no temperatures");
    return all;
  });
}

}  // namespace mcsim::nuclear
