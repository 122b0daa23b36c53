// No geometry loses a history on purpose, so this one stands in for a faulty one.
#include <gmock/gmock.h>

#include <limits>
#include <map>

#include "core/kernel/transport/history_loop.hpp"
#include "core/kernel/transport/streams.hpp"

namespace mcsim::test {
namespace {

struct LeakyLayers : Layers {
  static void move(Location<float>& at, const Vec3<float>& /*direction*/, float distance) {
    if (distance > 0) at.local.x = std::numeric_limits<float>::quiet_NaN();
  }
};

struct Recorder {
  void add(bool mask, std::uint32_t bin, std::uint32_t quanta) {
    if (mask && quanta != 0) bins[bin] += quanta;
  }
  void add_floor(bool mask, std::uint32_t bin, float quanta) { add(mask, bin, to_word(quanta)); }
  static void add_sparse(bool /*mask*/, std::uint32_t /*batch_offset*/, std::uint32_t /*bin*/,
                         float /*quanta*/) {}
  static void note_hit(bool /*mask*/, const Hit<float>& /*hit*/) {}
  static void note_runaway() {}
  void note_lost(bool /*mask*/, std::uint32_t index) { lost.push_back(index); }

  std::map<std::uint32_t, std::uint32_t> bins;
  std::vector<std::uint32_t> lost;
};

TEST(LostHistory, IsCountedAndNamed) {
  const std::vector<OpticalMedium<float>> media{{0, endless, 1, 1, 0, 0}};
  const std::vector<Slab<float>> slabs{{0, 0, 0, 0}, {0, 1, 0, 1}, {1, 0, 0, 2}};
  Problem<Optical, LeakyLayers> problem{};
  problem.physics.media = media.data();
  problem.geometry.slabs = slabs.data();
  problem.geometry.count = 1;
  problem.geometry.bottom = 1;
  problem.source.axis = {0, 0, 1};
  problem.limits.time = no_time_limit;

  using Plain = Description<decltype(problem), PortableMath, XoshiroStream<float>, 0>;
  Track<float, Plain> track{};
  Recorder recorder;
  const Kernel<Plain, Recorder> kernel{problem, recorder, {0}};
  start_histories(track, kernel, 0, {true, 17, 17, 17, 0});
  fly(track, kernel, true);
  cross(track, kernel, true);
  ASSERT_TRUE(track.ended());
  finish(track, kernel, true);
  EXPECT_THAT(recorder.bins, testing::ElementsAre(testing::Pair(summary::lost, 1U << 30)));
  EXPECT_THAT(recorder.lost, testing::ElementsAre(17));
}

}  // namespace
}  // namespace mcsim::test
