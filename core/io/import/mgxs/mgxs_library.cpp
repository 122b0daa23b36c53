#include "core/io/import/mgxs/mgxs_library.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/io/hdf5/hdf5.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::mgxs {
namespace {

/// OpenMC pads its texts to a fixed length.
std::string text_or(hid_t object, const std::string& name, const std::string& absent) {
  if (!h5::has_attribute(object, name)) return absent;
  const std::string text = h5::get_padded_text(object, name);
  return text.substr(0, text.find_first_of(std::string_view(" \0", 2)));
}

std::vector<int> temperatures_of(hid_t entry) {
  std::vector<int> temperatures;
  for (const std::string& name : h5::subgroup_names(entry)) {
    int kelvins = 0;
    std::from_chars(name.data(), name.data() + name.size(), kelvins);
    if (name == std::to_string(kelvins) + "K") temperatures.push_back(kelvins);
  }
  std::ranges::sort(temperatures);
  return temperatures;
}

template <class Read>
auto reading_library(const std::filesystem::path& file, Read read) {
  if (std::error_code error; !std::filesystem::is_regular_file(file, error))
    throw InputError(file.string(), "cannot read it: " + (error ? error.message() : "not a file"));
  try {
    const h5::Handle root = h5::open_file(file);
    if (!h5::has_attribute(root, "energy_groups") || text_or(root, "filetype", "mgxs") != "mgxs") {
      throw InputError(file.string(),
                       "it is not a multigroup library, as openmc.MGXSLibrary exports them");
    }
    return read(root);
  } catch (const h5::Error& error) {
    throw InputError(file.string(), std::string("cannot read it as mgxs.h5: ") + error.what());
  }
}

class EntryReader {
 public:
  EntryReader(const std::filesystem::path& file, hid_t root, const std::string& name, int kelvins)
      : where_(file.string() + ": '" + name + "'"),
        entry_(h5::open(root, name)),
        data_(h5::open(entry_, std::to_string(kelvins) + "K")),
        groups_(h5::get_number<std::uint64_t>(root, "energy_groups")) {}

  [[nodiscard]] NeutronProperties read() const {
    check_form();
    NeutronProperties neutron;
    neutron.total = numbers(data_, "total", {groups_});
    if (h5::has_child(data_, "absorption"))
      neutron.absorption = numbers(data_, "absorption", {groups_});
    read_scatter(neutron);
    read_fission(neutron);
    return neutron;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(where_, cause); }

  void check_form() const {
    if (groups_ < 1 || groups_ > max_groups)
      fail("it must have 1 to " + std::to_string(max_groups) + " groups");
    if (text_or(entry_, "representation", "isotropic") != "isotropic") {
      fail(
          "its cross sections depend on the angle; export them after "
          "convert_representation('isotropic')");
    }
    if (const std::string format = text_or(entry_, "scatter_format", "legendre");
        format != "legendre") {
      fail("its scattering is in " + format +
           " form; make the library with scatter_format = 'legendre'");
    }
    if (text_or(entry_, "scatter_shape", "[G][G'][Order]") != "[G][G'][Order]")
      fail("its scatter_shape must be [G][G'][Order]");
    if (h5::has_attribute(entry_, "atomic_weight_ratio")) {
      fail(
          "it has an atomic_weight_ratio, so it is a nuclide, in barns; make the library of "
          "macroscopic cross sections, with by_nuclide = False");
    }
  }

  [[nodiscard]] std::vector<double> numbers(hid_t group, const std::string& name,
                                            const Extents& shape) const {
    if (!h5::has_child(group, name)) fail("it has no '" + name + "'");
    const h5::Handle dataset = h5::open(group, name);
    if (h5::shape_of(dataset) != shape) {
      fail("'" + name + "' must have " + std::to_string(shape.front()) +
           (shape.size() > 1 ? " x " + std::to_string(shape.back()) : "") + " values");
    }
    std::vector<double> values = h5::read_numbers<double>(dataset);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      fail("'" + name + "' holds a value that is not finite");
    return values;
  }

  /// The groups that each one scatters to, from 0, in the order of the packed matrix.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> transfers(hid_t packed) const {
    const std::vector<double> first = numbers(packed, "g_min", {groups_});
    const std::vector<double> last = numbers(packed, "g_max", {groups_});
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t from = 0; from < groups_; ++from) {
      if (first[from] < 1 || last[from] < first[from] ||
          last[from] > static_cast<double>(groups_)) {
        fail("g_min and g_max of group " + std::to_string(from) + " must be in order, from 1 to " +
             std::to_string(groups_));
      }
      const auto end = static_cast<std::size_t>(last[from]);
      for (auto to = static_cast<std::size_t>(first[from]) - 1; to < end; ++to)
        pairs.emplace_back(from, to);
    }
    return pairs;
  }

  void read_scatter(NeutronProperties& neutron) const {
    const auto highest = h5::get_number<std::uint64_t>(entry_, "order");
    if (highest >= max_legendre_orders)
      fail("its Legendre order can be at most " + std::to_string(max_legendre_orders - 1));
    const std::uint64_t orders = highest + 1;
    if (groups_ * groups_ * orders > max_scatter_moments)
      fail("groups x groups x orders can be at most " + std::to_string(max_scatter_moments));
    const h5::Handle packed = h5::open(data_, "scatter_data");
    const auto pairs = transfers(packed);
    const std::vector<double> moments = numbers(packed, "scatter_matrix", {pairs.size() * orders});
    const std::vector<double> multiplicities =
        h5::has_child(packed, "multiplicity_matrix")
            ? numbers(packed, "multiplicity_matrix", {pairs.size()})
            : std::vector<double>(pairs.size(), 1);
    neutron.scatter.assign(orders, std::vector(groups_, std::vector<double>(groups_)));
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      const auto [from, to] = pairs[index];
      if (from == to) check_diagonal(from, moments[index * orders]);
      // OpenMC writes 0 where it has tallied no scattering, and reads that as 1.
      double multiplicity = multiplicities[index];
      if (moments[index * orders] == 0 || multiplicity == 0 || std::abs(multiplicity - 1) <= 1e-6) {
        multiplicity = 1;
      } else {
        if (neutron.multiplicity.empty())
          neutron.multiplicity.assign(groups_, std::vector<double>(groups_, 1));
        neutron.multiplicity[from][to] = multiplicity;
      }
      for (std::size_t order = 0; order < orders; ++order)
        neutron.scatter[order][from][to] = moments[index * orders + order] / multiplicity;
    }
  }

  /// No choice of positive cross sections gives the same leakage as a negative one does.
  void check_diagonal(std::size_t group, double within_group) const {
    if (within_group >= 0) return;
    fail(
        "its scattering within group " + std::to_string(group) +
        " is negative, which comes of a transport correction and cannot be sampled; make the "
        "library with correction = None and the types 'total', 'absorption', 'nu-scatter matrix' "
        "and 'multiplicity matrix', and with a legendre_order of 1 or more to keep the anisotropy");
  }

  void read_fission(NeutronProperties& neutron) const {
    if (h5::has_child(data_, "fission") &&
        h5::shape_of(h5::open(data_, "fission")) == Extents{groups_})
      neutron.fission = numbers(data_, "fission", {groups_});
    if (!h5::has_child(data_, "nu-fission")) {
      if (!h5::has_child(data_, "prompt-nu-fission")) return;
      fail("it keeps prompt and delayed neutrons apart; make it with 'nu-fission' and 'chi'");
    }
    if (h5::shape_of(h5::open(data_, "nu-fission")).size() == 2)
      return read_fission_matrix(neutron);
    neutron.nu_fission = numbers(data_, "nu-fission", {groups_});
    if (h5::has_child(data_, "chi")) neutron.chi = numbers(data_, "chi", {groups_});
  }

  /// [from][to], whose rows must all have one spectrum.
  void read_fission_matrix(NeutronProperties& neutron) const {
    const std::vector<double> matrix = numbers(data_, "nu-fission", {groups_, groups_});
    for (std::size_t from = 0; from < groups_; ++from) {
      const auto row = std::span(matrix).subspan(from * groups_, groups_);
      const double yield =
          neutron.nu_fission.emplace_back(std::accumulate(row.begin(), row.end(), 0.0));
      if (yield == 0) continue;
      for (std::size_t to = 0; to < groups_; ++to) {
        if (neutron.chi.size() == to) neutron.chi.push_back(row[to] / yield);
        if (std::abs(row[to] / yield - neutron.chi[to]) <= 1e-5) continue;
        fail("its fission spectrum depends on the incoming group (see group " +
             std::to_string(from) +
             "); make the library with 'nu-fission' and 'chi', not 'nu-fission matrix'");
      }
    }
  }

  std::string where_;
  h5::Handle entry_, data_;
  std::uint64_t groups_;
};

}  // namespace

std::vector<Entry> list_entries(const std::filesystem::path& file) {
  return reading_library(file, [](hid_t root) {
    std::vector<Entry> entries;
    for (const std::string& name : h5::subgroup_names(root)) {
      Entry entry{name, temperatures_of(h5::open(root, name))};
      if (!entry.temperatures.empty()) entries.push_back(std::move(entry));
    }
    return entries;
  });
}

NeutronProperties read_entry(const std::filesystem::path& file, const std::string& name,
                             int temperature) {
  return reading_library(
      file, [&](hid_t root) { return EntryReader(file, root, name, temperature).read(); });
}

std::vector<double> group_edges(const std::filesystem::path& file) {
  return reading_library(file, [](hid_t root) {
    constexpr const char* name = "group structure";
    std::vector<double> edges =
        h5::has_attribute(root, name) ? h5::get_numbers(root, name) : std::vector<double>{};
    for (double& edge : edges) edge /= 1000;
    std::ranges::reverse(edges);
    const bool fall = std::ranges::adjacent_find(edges, [](double high, double low) {
                        return !(high > low && low >= 0);
                      }) == edges.end();
    return fall ? edges : std::vector<double>{};
  });
}

}  // namespace mcsim::mgxs
