// OpenMC's multigroup libraries. The files are put together here, from the format's specification.
#include <gmock/gmock.h>
#include <hdf5.h>

#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/particles.hpp"

namespace mcsim::test {
namespace {

/// One material, uo2, of two groups and P1, in which only the first group scatters down.
class MgxsLibrary : public testing::Test {
 protected:
  struct Array {
    std::vector<double> values;
    std::vector<hsize_t> shape{values.size()};
  };

  void write() const {
    const hid_t file =
        H5Fcreate((folder_ / "mgxs.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE), scalar = H5Screate(H5S_SCALAR);
    H5Pset_create_intermediate_group(links, 1);
    for (const std::string& temperature : temperatures_) {
      for (const auto& [name, array] : arrays_) {
        const hid_t space =
            H5Screate_simple(static_cast<int>(array.shape.size()), array.shape.data(), nullptr);
        const hid_t data =
            H5Dcreate2(file, ("uo2/" + temperature + "/" + name).c_str(),
                       name.find("/g_") == std::string::npos ? H5T_IEEE_F64LE : H5T_STD_I64LE,
                       space, links, H5P_DEFAULT, H5P_DEFAULT);
        H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data());
        H5Dclose(data);
        H5Sclose(space);
      }
    }
    const auto set = [&](const char* object, const std::string& name, hid_t type,
                         const void* value) {
      const hid_t attribute = H5Acreate_by_name(file, object, name.c_str(), type, scalar,
                                                H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
      H5Awrite(attribute, type, value);
      H5Aclose(attribute);
    };
    const int groups = 2, order = 1;
    set(".", "energy_groups", H5T_NATIVE_INT, &groups);
    set("uo2", "order", H5T_NATIVE_INT, &order);
    for (const auto& [name, text] : texts_) {
      const hid_t type = H5Tcopy(H5T_C_S1);
      H5Tset_size(type, text.size());
      H5Tset_strpad(type, H5T_STR_NULLPAD);
      set("uo2", name, type, text.data());
      H5Tclose(type);
    }
    H5Sclose(scalar);
    H5Pclose(links);
    H5Fclose(file);
  }

  NeutronProperties read(const std::string& keys = "name: uo2", const std::string& unit = "cm") {
    write();
    const Scenario scenario = read_twice(
        problem("neutron", "m: {library: mgxs.h5, " + keys + "}", "units: {length: " + unit + "}"),
        folder_ / "in.yaml");
    warnings_ = scenario.warnings;
    return scenario.materials[0].neutron;
  }

  testing::AssertionResult refuses(const std::string& cause,
                                   const std::string& keys = "name: uo2") {
    return fails([&] { read(keys); }, (folder_ / "in.yaml").string() + ":3", cause);
  }

  ScratchFolder folder_;
  std::vector<std::string> warnings_;
  std::vector<std::string> temperatures_{"294K"};
  std::map<std::string, std::string> texts_{{"representation", "isotropic"},
                                            {"scatter_format", "legendre"}};
  std::map<std::string, Array> arrays_{
      {"total", {{1, 2}}},
      {"absorption", {{0.25, 1}}},
      {"nu-fission", {{0.5, 2}}},
      {"chi", {{0.75, 0.25}}},
      {"scatter_data/g_min", {{1, 2}}},
      {"scatter_data/g_max", {{2, 2}}},
      {"scatter_data/scatter_matrix", {{0.5, 0.1, 0.25, -0.05, 1, 0.3}}},
      {"scatter_data/multiplicity_matrix", {{1, 1, 1}}}};
};

TEST_F(MgxsLibrary, UnpacksTheMatrixAndConvertsUnits) {
  EXPECT_EQ(read(), (NeutronProperties{{1, 2},
                                       {0.25, 1},
                                       {0.5, 2},
                                       {0.75, 0.25},
                                       {{{0.5, 0.25}, {0, 1}}, {{0.1, -0.05}, {0, 0.3}}}}));
  const NeutronProperties in_mm = read("name: uo2", "mm");
  EXPECT_DOUBLE_EQ(in_mm.nu_fission[1], 0.2);
  EXPECT_DOUBLE_EQ(in_mm.scatter[1][1][1], 0.03);
  EXPECT_EQ(in_mm.chi[0], 0.75);
}

TEST_F(MgxsLibrary, NeedsANameAndOneTemperature) {
  EXPECT_TRUE(refuses("did you mean 'uo2'", "name: UO2"));
  EXPECT_TRUE(refuses("not both", "name: uo2, total: 1"));
  temperatures_ = {"1200K", "294K"};
  EXPECT_TRUE(refuses("at 294, 1200 K; choose one"));
  EXPECT_TRUE(refuses("not at 600", "name: uo2, temperature: 600"));
  EXPECT_EQ(read("name: uo2, temperature: 293.6 K").total[1], 2);
}

TEST_F(MgxsLibrary, TakesAFissionMatrixOnlyWithOneSpectrum) {
  const NeutronProperties expected = read();
  arrays_.erase("chi");
  arrays_.at("nu-fission") = {{0.375, 0.125, 1.5, 0.5}, {2, 2}};
  EXPECT_EQ(read(), expected);
  arrays_.at("nu-fission").values[3] = 0;
  EXPECT_TRUE(refuses("depends on the incoming group"));
}

TEST_F(MgxsLibrary, DividesNuScatterByItsMultiplicity) {
  NeutronProperties expected = read();
  arrays_.at("scatter_data/scatter_matrix") = {{0.5, 0.1, 0.5, -0.1, 1, 0.3}};
  arrays_.at("scatter_data/multiplicity_matrix") = {{1, 2, 0}};
  expected.multiplicity = {{1, 2}, {1, 1}};
  EXPECT_EQ(read(), expected);
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(MgxsLibrary, ScalesScatteringToWhatAbsorptionLeaves) {
  arrays_.at("total").values[1] = 2.01;
  EXPECT_DOUBLE_EQ(read().scatter[0][1][1], 1.01);
  EXPECT_THAT(warnings_, testing::IsEmpty());
  arrays_.at("total").values[1] = 2.5;
  const NeutronProperties scaled = read();
  EXPECT_EQ(scaled.absorption[1], 1);
  EXPECT_DOUBLE_EQ(scaled.scatter[1][1][1], 0.45);
  EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("20% of 'total' in group 1")));
  arrays_.at("total").values[1] = 0.5;
  EXPECT_EQ(read().absorption[1], 0.5);
}

TEST_F(MgxsLibrary, TakesNegativeAbsorptionForAGain) {
  arrays_.erase("scatter_data/multiplicity_matrix");
  arrays_.at("total").values[0] = 0.7;
  arrays_.at("absorption").values[0] = -0.05;
  for (const double nu_fission : {0.0, 0.5}) {
    arrays_.at("nu-fission").values[0] = nu_fission;
    const NeutronProperties neutron = read();
    EXPECT_EQ(neutron.total[0], 0.7);
    EXPECT_DOUBLE_EQ(neutron.scatter[0][0][0] * neutron.multiplicity[0][0], 0.5);
    EXPECT_DOUBLE_EQ(neutron.scatter[0][0][1] * neutron.multiplicity[0][1], 0.25);
    EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("negative, by 7.14%")));
  }
}

TEST_F(MgxsLibrary, ScalesChi) {
  arrays_.at("chi") = {{1.5, 0.5}};
  EXPECT_EQ(read().chi[0], 0.75);
  EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("'chi' adds up to 2")));
}

TEST_F(MgxsLibrary, RefusesWhatItCannotStandFor) {
  arrays_.at("scatter_data/multiplicity_matrix").values[0] = 200;
  EXPECT_TRUE(refuses("material 'm', group 0: 'multiplicity' is 200"));
  arrays_.at("scatter_data/scatter_matrix").values[0] = -0.1;
  EXPECT_TRUE(refuses("within group 0 is negative, which comes of a transport correction"));
  arrays_.at("scatter_data/g_max").values[0] = 1;
  EXPECT_TRUE(refuses("'scatter_matrix' must have 4 values"));
  arrays_.at("scatter_data/g_min").values[0] = 0;
  EXPECT_TRUE(refuses("g_min and g_max of group 0"));
  texts_["scatter_format"] = "histogram";
  EXPECT_TRUE(refuses("histogram form"));
  texts_["representation"] = "angle";
  EXPECT_TRUE(refuses("depend on the angle"));
  EXPECT_TRUE(refused(problem("neutron", "m: {library: absent.h5}"), materials_row, "cannot read"));
}

}  // namespace
}  // namespace mcsim::test
