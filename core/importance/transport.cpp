#include "core/importance/transport.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/importance/diffusion.hpp"
#include "core/importance/ordinates.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::importance {
namespace {

/// Whether neutrons go to faster groups often enough to matter, by fission or by scattering.
bool has_upscatter(const Matter& matter, bool is_fastest_first) {
  std::set<const GroupConstants*> seen{nullptr};
  const std::size_t groups = matter.groups();
  for (std::size_t cell = 0; cell < matter.mesh.cells(); ++cell) {
    for (const Constituent& part : matter.constituents(cell)) {
      if (!seen.insert(part.constants).second) continue;
      for (std::size_t slower = 1; slower < groups; ++slower) {
        const std::size_t from = is_fastest_first ? slower : groups - 1 - slower;
        const double* const row = &part.constants->transfer[from * groups];
        const double* const faster = is_fastest_first ? row : row + from + 1;
        if (*std::max_element(faster, faster + slower) >
            0.1 * (part.constants->total[from] - row[from]))
          return true;
      }
    }
  }
  return false;
}

void add_to(Field& sum, const Field& more) {
  for (std::size_t cell = 0; cell < sum.size(); ++cell) sum[cell] += more[cell];
}

}  // namespace

RoughTransport::RoughTransport(const Survey& survey, const Matter& matter, TimeSlices slices,
                               int threads)
    : matter_(matter),
      particle_(survey.scenario.particle),
      is_fastest_first_(has_groups(survey.scenario)),
      slices_(slices),
      threads_(threads),
      rays_(static_cast<double>(survey.rays.size())),
      uncollided_(matter.groups(), Field(matter.mesh.cells())),
      first_checks_(uncollided_) {
  if (particle_ == Particle::neutron && has_upscatter(matter, is_fastest_first_)) passes_ = 3;
  for (const SourceRay& ray : survey.rays) follow_ray(ray);
}

/// Discrete directions would serve a beam badly, so the source's own rays go as far as their first
/// collisions.
void RoughTransport::follow_ray(const SourceRay& ray) {
  const double most_depth = particle_ == Particle::optical ? 50 : 70;
  double depth = 0, left = 1;
  walk(matter_.mesh, ray.point, ray.direction, [&](std::size_t cell, double length) {
    const double total = matter_.total[ray.group][cell];
    if (length == infinity) length = total > 0 ? most_depth / total : 1;
    const double own = total * length;
    const double passes = own < 0.01 ? 1 - own : portable_exp(-std::min(own, most_depth));
    if (matter_.is_inside(cell))
      uncollided_[ray.group][cell] +=
          left * (own < 0.01 ? length : (1 - passes) / total) / matter_.volume[cell];
    first_checks_[ray.group][cell] += std::clamp(WeightWindows::least_step - depth, 0.0, own);
    depth += own;
    left *= passes;
    return depth < most_depth;
  });
}

/// Adds to `source` what the other groups send to `group`.
void RoughTransport::add_transfers(const GroupFields& fluence, std::size_t group, Equation equation,
                                   Field& source) const {
  const std::size_t groups = matter_.groups();
  if (groups == 1) return;
  const std::size_t first = equation == Equation::forward ? group : group * groups;
  const std::size_t stride = equation == Equation::forward ? groups : 1;
  for (std::size_t cell = 0; cell < source.size(); ++cell) {
    for (const Constituent& part : matter_.constituents(cell)) {
      if (part.constants == nullptr) continue;
      double sum = 0;
      for (std::size_t other = 0; other < groups; ++other)
        sum += other == group
                   ? 0
                   : part.constants->transfer[first + other * stride] * fluence[other][cell];
      source[cell] += sum * part.amount * matter_.volume[cell];
    }
  }
}

Field RoughTransport::solve_group(std::size_t group, const Field& source) const {
  const double decay_rate = 1 / slices_.duration;
  if (particle_ == Particle::optical) return Diffusion(matter_, group, decay_rate).solve(source);
  const Field &within = matter_.within[group], &total = matter_.total[group];
  const auto scattered = [&](Field fluence) {
    for (std::size_t cell = 0; cell < fluence.size(); ++cell)
      fluence[cell] *= within[cell] * matter_.volume[cell];
    return fluence;
  };
  const auto streamed = [&](const Field& from) {
    return stream(matter_, group, decay_rate, from, threads_);
  };
  double albedo = 0;
  for (std::size_t cell = 0; cell < source.size(); ++cell) {
    if (total[cell] > 0) albedo = std::max(albedo, within[cell] / total[cell]);
  }
  Field fluence = streamed(source);
  if (albedo < 0.15) return fluence;
  Field last = streamed(scattered(fluence));
  add_to(fluence, last);
  if (albedo < 0.45) return fluence;
  // Diffusion gives all the later collisions at once, and one more sweep carries them down ducts.
  add_to(last, Diffusion(matter_, group, decay_rate).solve(scattered(last)));
  add_to(fluence, streamed(scattered(last)));
  return fluence;
}

GroupFields RoughTransport::solve_groups(const GroupFields& source, Equation equation) const {
  const std::size_t groups = matter_.groups();
  const bool starts_at_first = is_fastest_first_ == (equation == Equation::forward);
  GroupFields fluence(groups, Field(matter_.mesh.cells()));
  for (std::size_t turn = 0; turn < passes_ * groups; ++turn) {
    const std::size_t group = starts_at_first ? turn % groups : groups - 1 - turn % groups;
    Field all = source[group];
    add_transfers(fluence, group, equation, all);
    fluence[group] = solve_group(group, all);
  }
  return fluence;
}

/// The share of a cell's excited dye that has yet to emit at the end of a slice of time.
double RoughTransport::share_delayed(std::size_t cell) const {
  const double lifetime = matter_.dye.lifetime[cell];
  return 50 * lifetime > slices_.duration ? portable_exp(-slices_.duration / lifetime) : 0;
}

/// Solves one slice of time. `excited` carries the dye from slice to slice: going forward, the
/// photons that each cell has yet to emit, and in the adjoint the importance of one of them.
GroupFields RoughTransport::solve(GroupFields source, Equation equation, Field& excited) const {
  if (!matter_.has_dye()) return solve_groups(source, equation);
  const std::size_t first = equation == Equation::forward ? excitation : emission,
                    second = 1 - first;
  GroupFields fluence(2);
  fluence[first] = solve_group(first, source[first]);
  for (std::size_t cell = 0; cell < excited.size(); ++cell) {
    const double yield = matter_.dye.rate[cell] * matter_.volume[cell], kept = share_delayed(cell);
    if (equation == Equation::forward) {
      excited[cell] += yield * fluence[first][cell];
      source[second][cell] += (1 - kept) * excited[cell];
      excited[cell] *= kept;
    } else {
      excited[cell] = (1 - kept) * fluence[first][cell] + kept * excited[cell];
      source[second][cell] += yield * excited[cell];
    }
  }
  fluence[second] = solve_group(second, source[second]);
  return fluence;
}

/// Adds to the source of one slice of time what its neighbour leaves.
void RoughTransport::carry_over(const GroupFields& fluence, GroupFields& source) const {
  for (std::size_t group = 0; group < source.size(); ++group) {
    for (std::size_t cell = 0; cell < source[group].size(); ++cell) {
      const double path = slices_.duration / matter_.slowness[cell];
      // An implicit step absorbs too little, which this makes good.
      const double depth = particle_ == Particle::optical
                               ? std::min(matter_.absorption[group][cell] * path, 50.0)
                               : 0;
      source[group][cell] +=
          fluence[group][cell] * matter_.volume[cell] / path * (1 + depth) * portable_exp(-depth);
    }
  }
}

TimeFields RoughTransport::forward() const {
  GroupFields source = uncollided_;
  for (std::size_t group = 0; group < source.size(); ++group) {
    for (std::size_t cell = 0; cell < source[group].size(); ++cell)
      source[group][cell] *= matter_.within[group][cell] * matter_.volume[cell];
    add_transfers(uncollided_, group, Equation::forward, source[group]);
  }
  Field excited = matter_.dye.rate;
  for (std::size_t cell = 0; cell < excited.size(); ++cell)
    excited[cell] *= uncollided_[excitation][cell] * matter_.volume[cell];
  TimeFields fluence{solve(source, Equation::forward, excited)};
  while (fluence.size() < slices_.count) {
    for (Field& field : source) std::ranges::fill(field, 0);
    carry_over(fluence.back(), source);
    fluence.push_back(solve(source, Equation::forward, excited));
  }
  for (std::size_t group = 0; group < source.size(); ++group)
    add_to(fluence[0][group], uncollided_[group]);
  return fluence;
}

TimeFields RoughTransport::adjoint(const TimeFields& response) const {
  TimeFields importance(slices_.count);
  GroupFields later;
  Field excited(matter_.dye.rate.size());
  for (std::size_t slice = slices_.count; slice-- > 0;) {
    GroupFields source = response[slice];
    if (!later.empty()) carry_over(later, source);
    importance[slice] = later = solve(std::move(source), Equation::adjoint, excited);
    // A photon gets its weight before its delay is drawn, so its window must allow for that delay.
    for (std::size_t cell = 0; cell < excited.size(); ++cell)
      importance[slice][emission][cell] = std::max(later[emission][cell], excited[cell]);
  }
  return importance;
}

double RoughTransport::mean_at_source(const TimeFields& importance) const {
  double sum = 0, checks = 0;
  for (std::size_t group = 0; group < first_checks_.size(); ++group) {
    for (std::size_t cell = 0; cell < first_checks_[group].size(); ++cell) {
      sum += first_checks_[group][cell] * importance[0][group][cell];
      checks += first_checks_[group][cell];
    }
  }
  // Diffusion knows little of a beam in a clear dye, which is worth what it makes that emit.
  double direct = 0;
  for (std::size_t cell = 0; cell < matter_.dye.rate.size(); ++cell)
    direct += uncollided_[excitation][cell] * matter_.dye.rate[cell] * matter_.volume[cell] *
              importance[0][emission][cell];
  return std::max(checks > 0 ? sum / checks : 0, direct / rays_);
}

double RoughTransport::emitted(const TimeFields& fluence) const {
  double sum = 0;
  for (const GroupFields& slice : fluence) {
    for (std::size_t cell = 0; cell < matter_.dye.rate.size(); ++cell)
      sum += slice[excitation][cell] * matter_.dye.rate[cell] * matter_.volume[cell];
  }
  return sum / rays_;
}

}  // namespace mcsim::importance
