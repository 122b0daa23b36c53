// The generations and fission sites of a criticality run.
#include <cmath>
#include <cstring>

#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

class Criticality : public Store {
 protected:
  static constexpr std::uint64_t inactive = 2;

  Criticality() { plan(5); }

  void plan(std::uint64_t generations, std::uint64_t size = 600, const std::string& sweep = "") {
    study_ = parse_scenario("histories: " + std::to_string(size) +
                            "\neigenvalue: {generations: " + std::to_string(generations) +
                            ", inactive: " + std::to_string(inactive) + R"(}
particle: neutron
materials: {fuel: {total: 1, nu_fission: 2, chi: 1}, water: {total: 2}}
geometry: {layers: [{material: fuel, thickness: 1}, {material: water, thickness: 1}]}
tallies: {depth: {score: absorption, bins: {z: {from: 0, to: 2, count: 600}}}}
)" + sweep);
  }

  /// Makes up the generations that the case lacks of `end`, each from the sites of the last.
  static void breed(CaseResult& result, std::uint64_t end) {
    FissionChain& chain = result.chain;
    const std::uint64_t size = result.sums.batch_size;
    for (std::uint64_t generation = chain.k.size(); generation < end; ++generation) {
      chain.k.push_back(1 + static_cast<double>(generation + result.number) / 7);
      chain.entropy.push_back(chain.k.back() / 3);
      chain.sites.resize(size);
      std::minstd_rand random(generation + result.number + 1);
      for (FissionSite<float>& site : chain.sites) {
        site = {{site.point.x + static_cast<float>(random()) / 3e9F, -0.0F, site.point.x},
                static_cast<std::uint32_t>(random() % 2),
                2.43F};
      }
      if (generation < inactive) continue;
      make_up(result, {(generation - inactive) * size, (generation - inactive + 1) * size});
    }
  }

  CaseResult bred(ResultStore& results, std::uint64_t number, std::uint64_t end) {
    CaseResult result = empty_case(study_, number);
    results.load(result);
    breed(result, end);
    return result;
  }

  void expect_chain(const FissionChain& chain, std::uint64_t number, std::uint64_t generations) {
    CaseResult expected = empty_case(study_, number);
    breed(expected, generations);
    EXPECT_EQ(chain.k, expected.chain.k);
    EXPECT_EQ(chain.entropy, expected.chain.entropy);
    ASSERT_EQ(chain.sites.size(), expected.chain.sites.size());
    EXPECT_EQ(std::memcmp(chain.sites.data(), expected.chain.sites.data(),
                          std::span(chain.sites).size_bytes()),
              0);
  }

  /// Takes every case to generation `end` or its last, going on from the file if there is one.
  void run_to(const std::string& name, std::uint64_t end, std::uint64_t held = roomy) {
    ResultStore results = store(name, held);
    if (fs::exists(folder_ / name)) results.resume();
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      const std::uint64_t last = case_of(study_, number).eigenvalue->generations;
      results.keep(bred(results, number, std::min(end, last)));
    }
    results.finish(some_effort);
  }
};

TEST_F(Criticality, InactiveGenerationsAreSavedWithoutEstimates) {
  {
    ResultStore results = store("a.h5");
    std::vector<CaseResult> open;
    open.push_back(bred(results, 0, 1));
    results.checkpoint(open, some_effort);
  }
  expect_fit_for_netcdf(folder_ / "a.h5");
  EXPECT_THAT(numbers("a.h5", "summary/absorbed"), Each(IsNan()));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/value"), Each(IsNan()));
  EXPECT_THAT(numbers("a.h5", "generations/generation"), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(numbers("a.h5", "generations/active"), ElementsAre(0, 0, 1, 1, 1));
  const ResultOverview overview = read_overview(folder_ / "a.h5");
  EXPECT_FALSE(overview.provenance.complete);
  ASSERT_TRUE(overview.generations);
  EXPECT_THAT(overview.generations->k, ElementsAre(1, IsNan(), IsNan(), IsNan(), IsNan()));
  EXPECT_EQ(overview.generations->run, 1U);
  EXPECT_EQ(overview.generations->inactive, inactive);

  run_to("a.h5", 5);
  run_to("whole.h5", 5);
  expect_same_datasets(folder_ / "a.h5", folder_ / "whole.h5");
}

TEST_F(Criticality, FinishedRunExtends) {
  plan(4, 40'000);  // Several chunks of sites.
  CaseResult first = empty_case(study_, 0);
  breed(first, 4);
  Result result;
  result.scenario = study_;
  result.outputs = first.outputs;
  result.sums = std::move(first.sums);
  result.chain = first.chain;
  write_result(result, OutputFile(folder_ / "a.h5", IfExists::replace), 2);
  EXPECT_TRUE(read_resume_point(folder_ / "a.h5").complete);
  expect_chain(read_state(folder_ / "a.h5").chain, 0, 4);

  plan(5, 40'000);
  run_to("a.h5", 5, tight);
  run_to("whole.h5", 5);
  expect_same_datasets(folder_ / "a.h5", folder_ / "whole.h5");
}

TEST_F(Criticality, SitesCountTowardPartsAndComeBackFromThem) {
  plan(6, 5000, "sweep: {materials.fuel.total: [1, 2, 3]}");
  constexpr std::uint64_t held = 90'000;  // More than the sums, and less than one case's sites.
  {
    ResultStore results = store("a.h5", held);
    results.keep(bred(results, 0, 6));
    results.keep(bred(results, 1, 1));
    std::vector<CaseResult> open;
    open.push_back(bred(results, 2, 3));
    results.checkpoint(open, some_effort);
  }
  EXPECT_TRUE(fs::exists(parts() / "2.h5"));
  expect_chain(read_state(folder_ / "a.h5", 1).chain, 1, 1);
  run_to("a.h5", 4, held);
  EXPECT_FALSE(read_resume_point(folder_ / "a.h5").complete);
  run_to("a.h5", 6, held);
  EXPECT_TRUE(read_resume_point(folder_ / "a.h5").complete);
  run_to("whole.h5", 6);
  expect_same_datasets(folder_ / "a.h5", folder_ / "whole.h5");
  expect_fit_for_netcdf(folder_ / "a.h5");

  const std::vector<double> k = numbers("a.h5", "generations/k");
  ASSERT_EQ(k.size(), 3U * 6);
  EXPECT_THAT(std::vector(&k[6], &k[12]),
              ElementsAre(1 + 1. / 7, 1 + 2. / 7, 1 + 3. / 7, 1 + 4. / 7, 1 + 5. / 7, 1 + 6. / 7));
}

TEST_F(Criticality, ChainComesBackFromMemory) {
  run_to("a.h5", 2);
  ResultStore results = store("a.h5", roomy);
  results.resume();
  results.checkpoint({}, some_effort);
  expect_chain(bred(results, 0, 0).chain, 0, 2);
}

TEST_F(Criticality, DamagedChainIsAnInputError) {
  run_to("good.h5", 5);
  const auto resume = [&] { run_to("a.h5", 5); };
  spoil<std::uint64_t>("chain_sites", 599);
  EXPECT_THAT(resume, refusal("belong to no case"));
  spoil<std::uint64_t>("chain_generations", 6);
  EXPECT_THAT(resume, refusal("rows that it does not have"));
  spoil<std::uint64_t>("case_batch_size", 900);
  EXPECT_THAT(resume, refusal("does not fit its batches"));
  spoil<std::uint32_t>("site_medium", 2);
  EXPECT_THAT(resume, refusal("in no material"));
  spoil("site_y", std::nanf(""));
  EXPECT_THAT(resume, refusal("site that is not finite"));
  spoil("generation_k", std::nan(""));
  EXPECT_THAT(resume, refusal("k or entropy"));
}

TEST_F(Criticality, TwoFilesDoNotMerge) {
  run_to("a.h5", 1);
  run_to("b.h5", 5);
  EXPECT_THAT([&] { merge({"a.h5", "b.h5"}, "c.h5"); }, refusal("criticality run"));
}

TEST_F(Store, OtherRunsHaveNoTraceOfGenerations) {
  run("a.h5", {0, 10});
  for (const auto& [name, dataset] : datasets_of(folder_ / "a.h5")) {
    for (const char* word : {"generation", "chain", "site"}) {
      EXPECT_THAT(name, ::testing::Not(HasSubstr(word)));
    }
  }
}

}  // namespace
}  // namespace mcsim::test
