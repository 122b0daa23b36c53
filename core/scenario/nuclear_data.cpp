#include "core/scenario/nuclear_data.hpp"

#include <algorithm>
#include <charconv>

#include "core/scenario/words.hpp"

namespace mcsim::nuclear {
namespace {

constexpr auto named_reactions = std::to_array<std::pair<std::string_view, int>>(
    {{"(n,total)", 1},   {"(n,elastic)", 2}, {"inelastic", 4},    {"(n,level)", 4},
     {"(n,2n)", 16},     {"(n,3n)", 17},     {"(n,fission)", 18}, {"(n,f)", 18},
     {"(n,na)", 22},     {"(n,np)", 28},     {"(n,4n)", 37},      {"(n,nc)", 91},
     {"(n,gamma)", 102}, {"(n,g)", 102},     {"(n,p)", 103},      {"(n,d)", 104},
     {"(n,t)", 105},     {"(n,3he)", 106},   {"(n,a)", 107},      {"(n,alpha)", 107},
     {"(n,2a)", 108},    {"(n,2p)", 111},    {"(n,xp)", 203},     {"(n,xd)", 204},
     {"(n,xt)", 205},    {"(n,x3he)", 206},  {"(n,xa)", 207}});

/// Probability tables change these, so they are not read from a reaction's own table.
constexpr auto numbered_rates = std::to_array<std::pair<int, Rate>>({{1, Rate::total},
                                                                     {2, Rate::elastic},
                                                                     {18, Rate::fission},
                                                                     {27, Rate::absorption},
                                                                     {102, Rate::capture}});

/// The numbers of the levels that a reaction is the sum of.
std::pair<int, int> levels_of(int mt) {
  if (mt == 4) return {50, 91};
  if (mt == 16) return {875, 891};
  if (mt >= 103 && mt <= 107) return {600 + 50 * (mt - 103), 649 + 50 * (mt - 103)};
  return {mt, mt};
}

}  // namespace

std::vector<const ReactionData*> NuclideData::parts_of(int mt) const {
  const auto own = std::ranges::find(reactions, mt, &ReactionData::mt);
  if (own != reactions.end()) return {&*own};
  const auto [first, last] = levels_of(mt);
  std::vector<const ReactionData*> parts;
  for (const ReactionData& reaction : reactions) {
    if (reaction.mt >= first && reaction.mt <= last) parts.push_back(&reaction);
  }
  return parts;
}

std::optional<std::string> canonical_reaction(std::string_view name) {
  if (name == "nu-fission") name = "nu_fission";
  if (rate_named(name)) return std::string(name);
  int mt = 0;
  for (const auto& [label, number] : named_reactions) mt = label == name ? number : mt;
  const char* const end = name.data() + name.size();
  if (mt == 0 && std::from_chars(name.data(), name.data() + name.size(), mt).ptr != end)
    return std::nullopt;
  for (const auto& [number, rate] : numbered_rates) {
    if (number == mt) return std::string(word_for(rate));
  }
  // The numbers between and after these are energies, and not counts of reactions.
  const bool is_reaction = (mt > 0 && mt < 300) || (mt >= 600 && mt < 900);
  return is_reaction ? std::optional(std::to_string(mt)) : std::nullopt;
}

std::optional<Rate> rate_named(std::string_view canonical) {
  constexpr auto names = words(Rate{});
  const auto* const found = std::ranges::find(names, canonical);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Rate>(found - names.begin()));
}

std::string_view element_of(std::string_view nuclide) {
  return nuclide.substr(0, nuclide.find_first_of("0123456789"));
}

}  // namespace mcsim::nuclear
