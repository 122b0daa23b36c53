// Each kernel stores `draws` words for each work-item, and the states that the next launch resumes.

#define ENGINE_KERNEL(name, State, at, next)                                               \
  kernel void name(global const ulong* positions, global State* saved, global uint* words, \
                   uint draws, uint resume) {                                              \
    const size_t item = get_global_id(0);                                                  \
    global const ulong* position = positions + 3 * item;                                   \
    State state = resume ? saved[item] : at(position[0], position[1], position[2]);        \
    for (uint draw = 0; draw < draws; ++draw) words[item * draws + draw] = next(&state);   \
    saved[item] = state;                                                                   \
  }

ENGINE_KERNEL(philox, McsimPhilox, mcsim_philox_at, mcsim_philox_next)
ENGINE_KERNEL(xoshiro128pp, McsimXoshiro, mcsim_xoshiro_at, mcsim_xoshiro_next)
ENGINE_KERNEL(curand_xorwow, McsimXorwow, mcsim_curand_xorwow_at, mcsim_xorwow_next)
ENGINE_KERNEL(rocrand_xorwow, McsimXorwow, mcsim_rocrand_xorwow_at, mcsim_xorwow_next)

kernel void twister(global const uint* seeds, global McsimTwister* saved, global uint* words,
                    uint draws, uint resume) {
  local McsimTwister state;
  const size_t group = get_group_id(0);
  if (resume) {
    mcsim_twister_load(&state, saved + group);
  } else {
    mcsim_twister_seed(&state, seeds[group]);
  }
  for (uint draw = 0; draw < draws; ++draw) {
    const uint word = mcsim_twister_next(&state);
    words[(group * draws + draw) * mcsim_group_size() + mcsim_rank_in_group()] = word;
  }
  mcsim_twister_save(&state, saved + group);
}

/// Replaces each word by the bits of its uniform.
kernel void uniforms(global uint* words) {
  words[get_global_id(0)] = as_uint(mcsim_uniform(words[get_global_id(0)]));
}
