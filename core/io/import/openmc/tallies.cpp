#include "core/io/import/openmc/tallies.hpp"

#include <algorithm>
#include <numbers>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::openmc {
namespace {

using scenario_io::in_quotes;
using scenario_io::yaml_string;

/// The keys of a tally's `bins`, with their values.
using Bins = std::map<std::string, std::string>;

std::string edges_text(std::vector<double> edges, double shift) {
  for (double& edge : edges) edge += shift;
  return "{edges: " + yaml_list(edges) + "}";
}

Bins regular_bins(const Element& mesh, const Point& shift) {
  const std::vector<double> low = numbers_in(mesh.require("lower_left"), 1, 3);
  const auto read = [&](std::string_view name) {
    return numbers_in(mesh.require(name), low.size(), low.size());
  };
  read("dimension");
  const std::vector<Id> counts = ids_in(mesh.require("dimension"));
  const bool has_width = mesh.find("upper_right") == nullptr && mesh.find("width") != nullptr;
  const std::vector<double> given = read(has_width ? "width" : "upper_right");
  Bins bins;
  for (std::size_t axis = 0; axis < low.size(); ++axis) {
    const double high =
        has_width ? low[axis] + given[axis] * static_cast<double>(counts[axis]) : given[axis];
    // Models give a mesh no end along an axis by making it vast.
    if (counts[axis] == 1 && low[axis] < -1e9 && high > 1e9) continue;
    bins[{"xyz"[axis]}] = yaml_bins(low[axis] + shift[axis], high + shift[axis], counts[axis]);
  }
  return bins;
}

Bins cylindrical_bins(const Element& mesh, Point shift) {
  if (const Element* origin = mesh.find("origin")) shift = shift + point_in(*origin);
  const std::vector<double> angles = numbers_in(mesh.require("phi_grid"));
  if (angles.size() != 2 || angles[1] - angles[0] < 2 * std::numbers::pi - 1e-3)
    refuse(mesh, "a cylindrical mesh with bins of phi");
  if (shift[0] != 0 || shift[1] != 0) refuse(mesh, "a cylindrical mesh off the z axis");
  return {{"r", edges_text(numbers_in(mesh.require("r_grid")), 0)},
          {"z", edges_text(numbers_in(mesh.require("z_grid")), shift[2])}};
}

Bins mesh_bins(const Element& mesh, const Point& shift) {
  const std::string type = lower_case(mesh.text_of("type", "regular"));
  if (type == "regular") return regular_bins(mesh, shift);
  if (type == "cylindrical") return cylindrical_bins(mesh, shift);
  if (type != "rectilinear") refuse(mesh, "a mesh of the type " + in_quotes(type));
  Bins bins;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name{"xyz"[axis]};
    bins[name] = edges_text(numbers_in(mesh.require(name + "_grid")), shift[axis]);
  }
  return bins;
}

class TallyReader {
 public:
  TallyReader(const Element& tallies, const Element& settings, const Settings& read, Output& out)
      : read_(read), out_(out) {
    allow_only(tallies, {"tally", "filter", "mesh", "assume_separate"});
    filters_.add_all(tallies, "filter");
    meshes_.add_all(tallies, "mesh");
    other_meshes_.add_all(settings, "mesh");
    for (const Element* tally : tallies.all("tally")) add(*tally);
  }

  Tallies take() && { return std::move(tallies_); }

 private:
  std::string energy_text(const Element& filter) {
    std::vector<double> edges = numbers_in(filter.require("bins"));
    // An axis spans no more than 40 doublings, and no library has data below 1e-5 eV.
    constexpr double lowest = 1e-5;
    if (std::ranges::any_of(edges, [](double edge) { return edge > 0 && edge < lowest * 0.99; })) {
      out_.warn(filter, "the bins below 1e-5 eV are joined into one" +
                            std::string(edges.back() < 1e3
                                            ? "; if these energies are in MeV, they must be in eV"
                                            : ""));
      std::erase_if(edges, [](double edge) { return edge < lowest * 0.99; });
      edges.insert(edges.begin(), 0);
    }
    std::vector<std::string> words;
    words.reserve(edges.size());
    for (const double edge : edges) words.push_back(yaml_number(edge) + " eV");
    return "{edges: " + yaml_words(words) + "}";
  }

  Bins bins_of(const Element& filter) {
    const std::string type = lower_case(filter.require("type").text);
    if (type == "material") return {{"material", "all"}};
    if (type == "particle" && filter.text_of("bins") == "neutron") return {};
    if (type == "energy")
      return read_.has_groups ? Bins{{"group", "all"}} : Bins{{"energy", energy_text(filter)}};
    if (type == "cell") {
      for (const Id cell : ids_in(filter.require("bins"))) tallies_.cells.emplace(cell, &filter);
      return {{"region", "all"}};
    }
    if (type == "time") {
      tallies_.are_timed = true;
      std::vector<double> edges = numbers_in(filter.require("bins"));
      for (double& edge : edges) edge *= 1e9;
      return {{"t", edges_text(edges, 0)}};
    }
    if (type != "mesh") refuse(filter, "the filter " + in_quotes(type));
    allow_only(filter, {"id", "type", "bins", "translation"});
    const Id mesh = id_in(filter.require("bins"));
    const Element* const shift = filter.find("translation");
    return mesh_bins((meshes_.has(mesh) ? meshes_ : other_meshes_).at(mesh, filter),
                     shift != nullptr ? point_in(*shift) : Point{});
  }

  /// Old files have the filters within the tally.
  Bins all_bins_of(const Element& tally) {
    std::vector<const Element*> filters = tally.all("filter");
    if (const Element* listed = tally.find("filters")) {
      for (const Id id : ids_in(*listed)) filters.push_back(&filters_.at(id, *listed));
    }
    Bins all;
    for (const Element* filter : filters) {
      Bins own = bins_of(*filter);
      all.merge(own);
      if (!own.empty())
        refuse(tally, "a tally with two filters of " + in_quotes(own.begin()->first));
    }
    return all;
  }

  static std::string score_text(const Element& scores, std::string_view score) {
    if (score == "flux") return "score: fluence";
    std::string reaction(score);
    std::ranges::replace(reaction, '-', '_');
    if (!nuclear::canonical_reaction(lower_case(reaction)))
      refuse(scores, "the score " + in_quotes(score));
    return "score: reaction_rate, reaction: " + yaml_string(reaction);
  }

  void add_line(const Element& tally, const std::string& name, const std::string& score,
                const Bins& bins) {
    std::string axes;
    for (const auto& [axis, value] : bins)
      axes += (axes.empty() ? ", bins: {" : ", ") + axis + ": " + value;
    tallies_.lines.emplace_back(&tally, "  " + yaml_string(scored_.unique(name)) + ": {" + score +
                                            axes + (axes.empty() ? "}" : "}}"));
  }

  static std::string suffix_for(std::string_view score) {
    std::string suffix;
    for (const std::string_view word : scenario_io::words_of(score, "(),-"))
      suffix.append("_").append(word);
    return suffix;
  }

  void add(const Element& tally) {
    allow_only(tally,
               {"id", "name", "filters", "filter", "scores", "nuclides", "estimator", "trigger"});
    if (const Element* trigger = tally.find("trigger"))
      out_.warn(*trigger, "the trigger is left out; mcsim runs to a precision with `until`");
    const Bins bins = all_bins_of(tally);
    const Element* const listed = tally.find("nuclides");
    std::vector<std::string> nuclides;
    bool has_total = listed == nullptr || listed->text.empty();
    for (const std::string_view nuclide :
         has_total ? std::vector<std::string_view>{} : words_in(*listed)) {
      has_total = has_total || nuclide == "total" || nuclide == "all";
      if (nuclide != "total") nuclides.push_back(yaml_string(std::string(nuclide)));
    }
    Bins by_nuclide = bins;
    by_nuclide["nuclide"] = std::ranges::count(nuclides, "all") > 0 ? "all" : yaml_words(nuclides);
    const Element& scores = tally.require("scores");
    const std::vector<std::string_view> words = words_in(scores);
    if (words.empty()) scores.fail("this tally has no score");
    const std::string stem = names_.of(tally);
    for (const std::string_view score : words) {
      const std::string name = stem + (words.size() > 1 ? suffix_for(score) : "");
      if (has_total || score == "flux") add_line(tally, name, score_text(scores, score), bins);
      if (!nuclides.empty() && score != "flux")
        add_line(tally, name + (has_total ? "_by_nuclide" : ""), score_text(scores, score),
                 by_nuclide);
    }
  }

  const Settings& read_;
  Output& out_;
  Numbered filters_{"filter"}, meshes_{"mesh"}, other_meshes_{"mesh"};
  Names names_, scored_;
  Tallies tallies_;
};

}  // namespace

Tallies read_tallies(const Element& tallies, const Element& settings, const Settings& read,
                     Output& out) {
  return TallyReader(tallies, settings, read, out).take();
}

}  // namespace mcsim::openmc
