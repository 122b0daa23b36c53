#include <algorithm>
#include <stdexcept>
#include <string>

#include "mcsim/rng/catalogue.hpp"
#include "mcsim/rng/fill.hpp"
#include "mcsim/rng/gpu/states.hpp"
#include "mcsim/rng/registry.hpp"

namespace mcsim::rng {
namespace {

template <class E>
__global__ void draw(E* state, std::uint32_t* words, std::size_t count) {
  fill_words(*state, words, count);
}

template <class E>
std::vector<std::uint32_t> draw_words(Position position, std::size_t count) {
  check_position<E>(position);
  std::vector<std::uint32_t> words(count);
  if constexpr (AvailableEngine<E>) {
    // One thread draws them all, so short launches keep clear of a display's watchdog.
    const std::size_t per_launch = std::min(count, std::size_t{1} << 20);
    const gpu::States<E> state(1, position);
    const gpu::DeviceArray<std::uint32_t> drawn(per_launch);
    for (std::size_t done = 0; done < count; done += per_launch) {
      const std::size_t batch = std::min(per_launch, count - done);
      draw<<<1, 1>>>(state.view().data, drawn.data(), batch);
      gpu::finish_launch("drawing random words");
      drawn.read(0, batch, words.data() + done);
    }
  }
  return words;
}

}  // namespace

std::vector<std::uint32_t> gpu_words(std::string_view engine, Position position,
                                     std::size_t count) {
  const EngineInfo* info = find_engine(engine);
  if (info == nullptr) throw std::invalid_argument("there is no engine " + std::string(engine));
  return Registry::visit(info - engines().data(), [&](auto type) {
    return draw_words<typename decltype(type)::type>(position, count);
  });
}

}  // namespace mcsim::rng
