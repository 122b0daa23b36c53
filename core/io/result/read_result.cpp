#include <system_error>

#include "core/io/result/hdf5.hpp"
#include "core/io/result/state.hpp"
#include "core/io/result_file.hpp"
#include "core/model/errors.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

h5::Handle open_result(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    throw InputError(path.string(), error ? error.message() : "not a regular file");
  }
  h5::Handle file = h5::open_file(path);
  if (!h5::has_attribute(file, "mcsim_version")) {
    throw InputError(path.string(), "an HDF5 file, but not a result of mcsim");
  }
  if (const int version = h5::get_number<int>(file, "format_version"); version > format_version) {
    throw InputError(path.string(), "has format version " + std::to_string(version) +
                                        ", and this mcsim reads up to " +
                                        std::to_string(format_version) + "; use a newer mcsim");
  }
  return file;
}

template <class Read>
auto read_from(const fs::path& path, Read read) {
  try {
    return read(open_result(path));
  } catch (const h5::Error& error) {
    throw InputError(path.string(), std::string("not a readable result of mcsim: ") + error.what());
  }
}

Provenance read_provenance(hid_t root) {
  return {.format_version = h5::get_number<int>(root, "format_version"),
          .stream_version = h5::get_number<int>(root, "stream_version"),
          .mcsim_version = h5::get_text(root, "mcsim_version"),
          .histories = h5::get_number<std::uint64_t>(root, "histories"),
          .complete = h5::get_number<int>(root, "complete") != 0,
          .seed = h5::get_number<std::uint64_t>(root, "seed"),
          .engine = h5::get_text(root, "engine"),
          .math = h5::get_text(root, "math"),
          .backend = h5::get_text(root, "backend"),
          .device = h5::get_text(root, "device"),
          .transport_seconds = h5::get_number<double>(root, "transport_seconds")};
}

std::vector<SummaryEntry> read_summary(hid_t group) {
  const auto scalar = [&](const std::string& name) {
    return h5::only(h5::read_numbers<double>(h5::open(group, name), {}, {}));
  };
  std::vector<SummaryEntry> summary;
  for (const std::string& name : h5::child_names(group)) {
    if (!name.ends_with("_errors"))
      summary.push_back({name, {scalar(name), scalar(name + "_errors")}});
  }
  return summary;
}

AxisEntry read_axis(hid_t tally, const std::string& name) {
  const h5::Handle coordinate = h5::open(tally, name);
  AxisEntry axis;
  axis.name = name;
  axis.units = h5::get_text(coordinate, "units");
  axis.count = h5::only(h5::shape_of(coordinate));
  if (h5::has_child(tally, name + "_names")) {
    axis.labels = h5::read_texts(h5::open(tally, name + "_names"));
  } else {
    const h5::Handle bounds = h5::open(tally, name + "_bounds");
    axis.from = h5::only(h5::read_numbers<double>(bounds, {0, 0}, {1, 1}));
    axis.to = h5::only(h5::read_numbers<double>(bounds, {axis.count - 1, 1}, {1, 1}));
  }
  return axis;
}

std::vector<TallyEntry> read_tallies(hid_t group) {
  std::vector<TallyEntry> tallies;
  for (const std::string& name : h5::child_names(group)) {
    const h5::Handle tally = h5::open(group, name);
    const h5::Handle value = h5::open(tally, "value");
    tallies.push_back({name, h5::get_text(value, "long_name"), h5::get_text(value, "units"), {}});
    for (const std::string& axis : h5::get_texts(tally, "axes")) {
      tallies.back().axes.push_back(read_axis(tally, axis));
    }
  }
  return tallies;
}

}  // namespace

ResultOverview read_overview(const fs::path& file) {
  return read_from(file, [](hid_t root) {
    return ResultOverview{
        read_provenance(root), h5::only(h5::read_texts(h5::open(root, "scenario"))),
        read_summary(h5::open(root, "summary")), read_tallies(h5::open(root, "tallies"))};
  });
}

ResultState read_state(const fs::path& file) {
  return read_from(file, [](hid_t root) { return read_state_group(h5::open(root, "state")); });
}

}  // namespace mcsim
