// The energies and angles of the neutrons that inelastic scattering and fission emit, by the laws
// of the ENDF-6 manual (Trkov and others 2018, files 4 to 6). No two reactions are alike, so these
// run one lane at a time.
#pragma once

#include "core/kernel/physics/neutron/distributions.hpp"
#include "mcsim/rng/xoshiro.hpp"

namespace mcsim::nuclear {

/// Random numbers for one lane, as many as a rejection loop wants. They are seeded by one draw from
/// the history's stream, so that all lanes take alike from theirs.
class SideStream {
 public:
  MCSIM_INLINE explicit SideStream(const Vec3<float>& seed) {
    const std::uint32_t a = mix_bits(bits_as<std::uint32_t>(seed.x));
    const std::uint32_t b = mix_bits(bits_as<std::uint32_t>(seed.y) + a);
    const std::uint32_t c = mix_bits(bits_as<std::uint32_t>(seed.z) + b);
    state_ = {c, mix_bits(a + c), mix_bits(b + c), 0x9E3779B9U};
  }

  MCSIM_INLINE float uniform() { return to_uniform<float>(rng::xoshiro_next(state_)); }
  MCSIM_INLINE Vec3<float> uniforms() { return {uniform(), uniform(), uniform()}; }

 private:
  rng::Block<std::uint32_t> state_{};
};

enum class LawKind : std::uint32_t {
  level,
  maxwell,
  evaporation,
  watt,
  phase_space,
  /// These three have a Distribution of energies for each of several incident ones.
  tabulated,
  kalbach_mann,
  correlated
};

/// Consecutive Distributions, by rising incident energy.
struct Rows {
  std::uint32_t first, count;
};

struct Law {
  LawKind kind;
  Function chance;  ///< The chance that this law applies, if its reaction has several.
  Rows energies;
  /// By incident energy, or in a correlated law one for each bin of `energies`. If there are none,
  /// and it is not Kalbach and Mann's, the law is isotropic.
  Rows angles;
  Function a, b;  ///< The parameters of a spectrum. `a` is its temperature.
  /// `ratio` times the incident energy above `threshold` is a level's energy, or the greatest of a
  /// phase space or a spectrum.
  float threshold, ratio;
  std::uint32_t bodies;  ///< The number of particles that share a phase space.
  /// Where Kalbach and Mann's fraction and slope start among the numbers, a pair for each bin.
  std::uint32_t first_pair;
  bool holds_rows;  ///< A row of energies holds up to the next, without interpolation.
};

/// One kind of neutron that a nuclide emits.
struct Product {
  /// For scattering, the mean number of neutrons. For fission, the chance that one is of this kind.
  Function amount;
  std::uint32_t first_law, laws;
  float mean_delay;  ///< In ns.
  bool is_centred;   ///< Its laws are in the frame of the centre of mass.
};

struct Emitted {
  float energy;
  Angles<float> angles;
};

/// Draws what one law emits at one incident energy.
template <class Math>
class LawSampler {
 public:
  MCSIM_INLINE LawSampler(const Distributions& tables, const float* numbers, float incident,
                          SideStream& random)
      : tables_(tables), numbers_(numbers), incident_(incident), random_(random) {}

  MCSIM_INLINE Emitted sample(const Law* laws, const Product& product) {
    const Law* law = laws + product.first_law;
    float left = product.laws > 1 ? random_.uniform() : 0;
    for (std::uint32_t passed = 1; passed < product.laws; ++passed, ++law) {
      left -= at_incident(law->chance);
      if (left <= 0) break;
    }
    Emitted emitted{0, even_angles()};
    if (law->kind >= LawKind::tabulated) {
      emitted = from_table(*law);
    } else {
      emitted.energy = from_formula(*law);
    }
    if (law->kind <= LawKind::tabulated && law->angles.count > 0) {
      const Bracket rows = bracket(law->angles);
      emitted.angles = tabulated_angles(random_.uniform() < rows.fraction ? rows.high : rows.low);
    }
    emitted.energy = max(emitted.energy, lowest_energy);
    return emitted;
  }

 private:
  /// A spectrum that has been cut off at nearly nothing would otherwise never be accepted.
  static constexpr int most_tries = 1000;

  struct Bracket {
    std::uint32_t low, high;
    float fraction;
  };

  [[nodiscard]] MCSIM_INLINE float at_incident(const Function& function) const {
    return function.at<Math>(numbers_, incident_);
  }

  /// The two rows about the incident energy.
  [[nodiscard]] MCSIM_INLINE Bracket bracket(const Rows& rows) const {
    std::uint32_t low = rows.first;
    for (std::uint32_t left = rows.count; left > 1; left -= left / 2)
      low += tables_.all[low + left / 2].incident <= incident_ ? left / 2 : 0;
    const float start = tables_.all[low].incident;
    if (low + 1 == rows.first + rows.count || incident_ <= start) return {low, low, 0};
    return {low, low + 1, Math::divide(incident_ - start, tables_.all[low + 1].incident - start)};
  }

  /// One of the two rows is drawn, and stretched to a range between theirs.
  MCSIM_INLINE Emitted from_table(const Law& law) {
    Bracket rows = bracket(law.energies);
    if (law.holds_rows) rows = {rows.low, rows.low, 0};
    const Distribution<float> below = tables_.all[rows.low], above = tables_.all[rows.high];
    const Distribution<float> row = random_.uniform() < rows.fraction ? above : below;
    const Vec3<float> uniforms = random_.uniforms();
    const Sample<float> drawn = sample_bins<Math>(true, tables_.bins, row, uniforms);

    const auto start = [&](const Distribution<float>& of)
                           MCSIM_LAMBDA { return tables_.bins[of.first].low; };
    const auto end = [&](const Distribution<float>& of)
                         MCSIM_LAMBDA { return tables_.bins[of.first + of.bins].low; };
    const float share =
        Math::divide(drawn.value - start(row), max(end(row) - start(row), 1 / endless));
    Emitted emitted{between(between(start(below), start(above), rows.fraction),
                            between(end(below), end(above), rows.fraction), share),
                    even_angles()};

    const std::uint32_t place = drawn.bin - tables_.all[law.energies.first].first;
    if (law.kind == LawKind::kalbach_mann) {
      const std::uint32_t first = law.first_pair + 2 * place;
      const float* const pairs = numbers_ + first;
      const float fraction = row.is_stepped != 0 ? 0 : drawn.fraction;
      emitted.angles = kalbach_angles(between(pairs[0], pairs[2], fraction),
                                      between(pairs[1], pairs[3], fraction));
    } else if (law.kind == LawKind::correlated) {
      const bool is_nearer_end = row.is_stepped == 0 && uniforms.z > 0.5F;
      emitted.angles = tabulated_angles(law.angles.first + place + (is_nearer_end ? 1 : 0));
    }
    return emitted;
  }

  MCSIM_INLINE float from_formula(const Law& law) {
    const float most = law.ratio * (incident_ - law.threshold);
    if (law.kind == LawKind::level || most <= 0) return most;
    if (law.kind == LawKind::phase_space) {
      const float own = gamma_of_halves(3);
      return most * Math::divide(own, max(own + gamma_of_halves(3 * law.bodies - 6), 1 / endless));
    }
    const float temperature = at_incident(law.a);
    const float watt =
        law.kind == LawKind::watt ? temperature * temperature * at_incident(law.b) : 0;
    // Each of an evaporation's two exponentials is cut off too, so at least half the tries pass.
    const float kept = max(1 - transmission(Math::divide(most, temperature)), 1e-6F);
    for (int tries = 0; tries < most_tries; ++tries) {
      float energy = 0;
      if (law.kind == LawKind::evaporation) {
        const float first = fma(-kept, random_.uniform(), 1.F);
        const float second = fma(-kept, random_.uniform(), 1.F);
        energy = -temperature * Math::log(max(first * second, 1 / endless));
      } else {
        // Watt's spectrum is Maxwell's, emitted by a moving fragment.
        energy = temperature * gamma_of_halves(3);
        energy += fma(fma(random_.uniform(), 2.F, -1.F), Math::root(abs(watt * energy)), watt / 4);
      }
      if (energy <= most) return energy;
    }
    return most * random_.uniform();
  }

  /// A number whose density goes as x^(halves / 2 - 1) exp(-x). Three halves are Maxwell's.
  MCSIM_INLINE float gamma_of_halves(std::uint32_t halves) {
    float sum = 0;
    for (; halves > 1; halves -= 2) sum -= Math::log(random_.uniform());
    if (halves == 0) return sum;
    const float cosine = Math::azimuth(random_.uniform()).cosine;
    return fma(-Math::log(random_.uniform()), cosine * cosine, sum);
  }

  const Distributions& tables_;
  const float* numbers_;
  float incident_;
  SideStream& random_;
};

}  // namespace mcsim::nuclear
