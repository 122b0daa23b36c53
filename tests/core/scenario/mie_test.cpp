// Mie's series, and the tables that are made of it.
#include "core/scenario/mie.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/scenario/host_functions.hpp"

namespace mcsim::test {
namespace {

struct KnownSphere {
  double diameter, wavelength;
  std::complex<double> index;
  double medium_index, extinction, scattering, g;
  std::array<SphereMatrix, 7> matrices;  ///< At `known_angles`.
};

constexpr std::array known_angles{0.0, 10.0, 45.0, 90.0, 135.0, 170.0, 180.0};

/// Worked out directly from spherical Bessel functions, and checked against miepython 3.3.0. They
/// are good to 1e-7 of S11, and to 1e-8 of the efficiencies and g.
const KnownSphere known_spheres[] = {
    {0.1,
     0.6328,
     {1.59, 0.0},
     1.33,
     0.00720521352,
     0.00720521352,
     0.0754974633,
     {{{0.00140600998, 0.0, 0.00140600998, 0.0},
       {0.00138132882, -2.08307901e-05, 0.00138117174, -5.31232517e-09},
       {0.00100356368, -0.000329776647, 0.000947833012, -8.72253603e-08},
       {0.000585489362, -0.000585418194, 9.12700831e-06, -1.70117877e-07},
       {0.000766227748, -0.000259304437, -0.00072101745, -8.29334763e-08},
       {0.00095785883, -1.49029663e-05, -0.000957742888, -4.95182948e-09},
       {0.000969942078, 0.0, -0.000969942078, 0.0}}}},
    {1.0,
     0.6328,
     {1.59, 0.0},
     1.33,
     2.59645581,
     2.59645581,
     0.916908824,
     {{{1237.43374, 0.0, 1237.43374, 0.0},
       {893.061116, -3.67921444, 892.990243, 10.632299},
       {15.7592951, -1.91831444, 15.5826163, -1.36290855},
       {0.731479789, 0.096531677, 0.699781281, 0.189869629},
       {0.309724389, -0.16855201, 0.0154534041, -0.25938506},
       {0.421761575, -0.127268857, -0.374804932, -0.145625298},
       {0.402203044, 0.0, -0.402203044, 0.0}}}},
    {2.0,
     0.6328,
     {1.59, 0.0},
     1.0,
     2.6350278,
     2.6350278,
     0.768607183,
     {{{4491.68289, 0.0, 4491.68289, 0.0},
       {1913.91466, 133.755363, 1891.88152, 256.832915},
       {37.911719, -5.60703152, 37.4686481, -1.40001406},
       {9.42075624, 0.844025524, 0.412751859, -9.37378818},
       {3.30143597, 1.72072623, 1.59672263, -2.32143437},
       {64.0575849, 34.8018833, -53.0262533, -8.96769592},
       {250.414877, 0.0, -250.414877, 0.0}}}},
    {10.0,
     0.8,
     {1.42, 0.0},
     1.36,
     3.15235241,
     3.15235241,
     0.993603859,
     {{{5073601.39, 0.0, 5073601.39, 0.0},
       {23387.1601, 124.191323, 23385.5806, 241.775831},
       {22.6354843, 1.8141044, 22.511236, 1.52263924},
       {2.14858181, -1.45601329, -0.161866178, 1.57169603},
       {0.960376898, -0.218478906, -0.736858004, -0.575874149},
       {0.357386203, -0.0447000564, -0.319261519, -0.154268874},
       {0.423123428, 0.0, -0.423123428, 0.0}}}},
    {0.5,
     0.55,
     {1.7, 0.1},
     1.33,
     2.05938986,
     1.32235466,
     0.856927805,
     {{{81.850247, 0.0, 81.850247, 0.0},
       {72.560851, -0.638944001, 72.5551626, 0.645934539},
       {4.88666712, -0.337664638, 4.60889327, 1.58858456},
       {0.478122537, -0.34049588, 0.326362814, 0.078428499},
       {0.14330473, -0.0213208369, -0.0243208393, -0.139607179},
       {0.27671375, -0.00896629927, -0.275763534, -0.0210850255},
       {0.291733781, 0.0, -0.291733781, 0.0}}}},
};

TEST(MieSeries, GivesKnownEfficienciesAndMatrices) {
  for (const KnownSphere& known : known_spheres) {
    SCOPED_TRACE(known.diameter);
    const MieSeries series(
        std::numbers::pi * known.diameter * known.medium_index / known.wavelength,
        known.index / known.medium_index);
    EXPECT_NEAR(series.extinction() / known.extinction, 1, 1e-8);
    EXPECT_NEAR(series.scattering() / known.scattering, 1, 1e-8);
    EXPECT_NEAR(series.mean_cosine() / known.g, 1, 1e-8);
    for (std::size_t i = 0; i < known_angles.size(); ++i) {
      const SphereMatrix own = series.matrices(std::array{cosine_of_degrees(known_angles[i])})[0];
      const SphereMatrix& exact = known.matrices[i];
      for (const auto element :
           {&SphereMatrix::s11, &SphereMatrix::s12, &SphereMatrix::s33, &SphereMatrix::s34})
        EXPECT_NEAR(own.*element, exact.*element, 1e-7 * exact.s11) << known_angles[i];
    }
  }
}

TEST(MieSeries, HoldsAtBothEndsOfItsRange) {
  constexpr double tiny = 1e-6, polarisability = (1.5 * 1.5 - 1) / (1.5 * 1.5 + 2);
  EXPECT_NEAR(MieSeries(tiny, 1.5).scattering() / std::pow(tiny, 4),
              8 * polarisability * polarisability / 3, 1e-9);
  // The first Riccati-Bessel function is 0 here, which a recurrence of ratios would not survive.
  EXPECT_NEAR(MieSeries(std::numbers::pi, 1.5).scattering(),
              MieSeries(std::numbers::pi + 1e-9, 1.5).scattering(), 1e-8);
  // By miepython 3.3.0.
  const MieSeries large(2000, {1.33, 1e-4});
  EXPECT_NEAR(large.extinction(), 2.01104083, 1e-7);
  EXPECT_NEAR(large.scattering(), 1.53596274, 1e-7);
  EXPECT_NEAR(large.mean_cosine(), 0.92393083, 1e-7);
}

/// Their diameters are size parameters.
Spheres spheres_of_size(std::vector<double> diameters, double k = 0) {
  return {.diameters = std::move(diameters), .wavelength = std::numbers::pi, .n = 1.2, .k = k};
}

TEST(MieTables, HoldTheMeansOverEachStep) {
  constexpr double size = 150;
  const MieSeries series(size, 1.2);
  const MieTable table = mie_table(spheres_of_size({size}));
  EXPECT_NEAR(table.steps.mean_cosine(), series.mean_cosine(), 1e-6);
  for (const int step : {0, 30, 300, 512, 800, 1000}) {
    constexpr int points = 200;
    const double width = table.steps.edges[step + 1] - table.steps.edges[step];
    std::vector<double> cosines(points);
    for (int i = 0; i < points; ++i)
      cosines[i] = 1 - table.steps.edges[step] - width * (i + 0.5) / points;
    SphereMatrix sum;
    for (const auto& [s11, s12, s33, s34] : series.matrices(cosines))
      sum = {sum.s11 + s11, sum.s12 + s12, sum.s33 + s33, sum.s34 + s34};
    const double share = 2 * width * sum.s11 / points / (size * size * series.scattering());
    EXPECT_NEAR(table.steps.shares[step] / share, 1, 1e-4) << step;
    EXPECT_NEAR(table.matrix[step].f12, sum.s12 / sum.s11, 1e-4) << step;
    EXPECT_NEAR(table.matrix[step].f33, sum.s33 / sum.s11, 1e-4) << step;
    EXPECT_NEAR(table.matrix[step].f34, sum.s34 / sum.s11, 1e-4) << step;
  }
}

TEST(MieTables, WeighAMixtureByWhatEachSizeScatters) {
  Spheres mixture = spheres_of_size({2, 9}, 0.01);
  mixture.weights = {30, 10};
  const MieTable both = mie_table(mixture);
  const MieTable fine = mie_table(spheres_of_size({2}, 0.01));
  const MieTable coarse = mie_table(spheres_of_size({9}, 0.01));
  EXPECT_NEAR(both.scattering, 0.75 * fine.scattering + 0.25 * coarse.scattering, 1e-10);
  EXPECT_NEAR(both.absorption, 0.75 * fine.absorption + 0.25 * coarse.absorption, 1e-10);
  const double part = 0.75 * fine.scattering / both.scattering;
  for (const int step : {100, 700}) {
    const double first = part * fine.steps.shares[step];
    const double second = (1 - part) * coarse.steps.shares[step];
    EXPECT_NEAR(both.steps.shares[step] / (first + second), 1, 1e-9);
    EXPECT_NEAR(both.matrix[step].f12 * (first + second),
                first * fine.matrix[step].f12 + second * coarse.matrix[step].f12, 1e-12);
  }
}

// Small spheres scatter as the sixth power of their size, so these are the distributions' moments.
TEST(MieTables, HaveTheMomentsOfTheirDistributions) {
  Spheres spheres = spheres_of_size({1e-4});
  const MieTable one = mie_table(spheres);
  spheres.cv = 0.5;
  const MieTable lognormal = mie_table(spheres);
  EXPECT_NEAR(lognormal.volume / one.volume / std::pow(1.25, 3), 1, 1e-5);
  EXPECT_NEAR(lognormal.scattering / one.scattering / std::pow(1.25, 15), 1, 1e-5);
  spheres.cv = 0.1;
  spheres.distribution = SizeDistribution::normal;
  const MieTable normal = mie_table(spheres);
  EXPECT_NEAR(normal.volume / one.volume, 1.03, 1e-5);
  EXPECT_NEAR(normal.scattering / one.scattering, 1 + 15e-2 + 45e-4 + 15e-6, 1e-5);
}

TEST(MieTables, AreMadeOnce) {
  MieTables tables;
  const auto first = tables.of(spheres_of_size({1}));
  EXPECT_NE(tables.of(spheres_of_size({2})), first);
  EXPECT_EQ(tables.of(spheres_of_size({1})), first);
}

}  // namespace
}  // namespace mcsim::test
