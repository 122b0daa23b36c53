// mcsim's engines for OpenCL C 1.2, word for word as in C++. Every state is plain bytes: copy it
// to global memory to carry a stream from one launch to the next.
#ifndef MCSIM_RNG_H
#define MCSIM_RNG_H

/// A value in [2^-32, 1 - 2^-24]: never 0 or 1.
static inline float mcsim_uniform(uint word) {
  return fma(convert_float_rte(word >> 1), 0x1.fffffep-32f, 0x1p-32f);
}

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011).

typedef struct {
  ulong seed, subsequence, block;
  uint4 words;
  uint unread;
} McsimPhilox;

static inline uint4 mcsim_philox_block(ulong seed, ulong subsequence, ulong block) {
  const uint2 multipliers = (uint2)(0xD2511F53U, 0xCD9E8D57U);
  uint4 counter = convert_uint4((ulong4)(block, block >> 32, subsequence, subsequence >> 32));
  uint2 key = convert_uint2((ulong2)(seed, seed >> 32));
  for (int step = 0; step < 10; ++step) {
    const uint2 high = mul_hi(counter.xz, multipliers).yx ^ counter.yw ^ key;
    const uint2 low = (counter.xz * multipliers).yx;
    counter = (uint4)(high.x, low.x, high.y, low.y);
    key += (uint2)(0x9E3779B9U, 0xBB67AE85U);
  }
  return counter;
}

static inline uint mcsim_philox_next(McsimPhilox* state) {
  if (state->unread == 0) {
    state->words = mcsim_philox_block(state->seed, state->subsequence, state->block++);
    state->unread = 4;
  }
  const uint word = state->words.x;
  state->words = state->words.yzwx;
  --state->unread;
  return word;
}

static inline McsimPhilox mcsim_philox_at(ulong seed, ulong subsequence, ulong offset) {
  McsimPhilox state = {seed, subsequence, offset / 4, (uint4)(0), 0};
  for (uint skip = offset % 4; skip > 0; --skip) mcsim_philox_next(&state);
  return state;
}

// xoshiro128++ (Blackman and Vigna 2021), started for each subsequence from a Philox block.

typedef struct {
  uint4 words;
} McsimXoshiro;

static inline uint mcsim_xoshiro_next(McsimXoshiro* state) {
  const uint4 old = state->words;
  const uint yw = old.y ^ old.w;
  const uint xz = old.x ^ old.z;
  state->words = (uint4)(old.x ^ yw, old.y ^ xz, xz ^ (old.y << 9), rotate(yw, 11U));
  return rotate(old.x + old.w, 7U) + old.x;
}

/// Takes time in proportion to `offset`.
static inline McsimXoshiro mcsim_xoshiro_at(ulong seed, ulong subsequence, ulong offset) {
  McsimXoshiro state = {mcsim_philox_block(seed, subsequence, 0)};
  for (; offset > 0; --offset) mcsim_xoshiro_next(&state);
  return state;
}

// XORWOW (Marsaglia 2003): a linear recurrence on 160 bits, added to a counter.

/// The recurrence's state, or a polynomial over GF(2) with its lowest term first.
typedef struct {
  uint word[5];
} McsimBits160;

typedef struct {
  McsimBits160 linear;
  uint counter;
} McsimXorwow;

#define MCSIM_XORWOW_COUNTER_STEP 362437U

static inline McsimBits160 mcsim_xorwow_step(McsimBits160 old) {
  const uint first = old.word[0] ^ (old.word[0] >> 2);
  const uint last = old.word[4] ^ (old.word[4] << 4) ^ first ^ (first << 1);
  return (McsimBits160){{old.word[1], old.word[2], old.word[3], old.word[4], last}};
}

static inline uint mcsim_xorwow_next(McsimXorwow* state) {
  state->linear = mcsim_xorwow_step(state->linear);
  state->counter += MCSIM_XORWOW_COUNTER_STEP;
  return state->linear.word[4] + state->counter;
}

/// `sum`, plus `term` if bit number `bit` of `selector` is set.
static inline McsimBits160 mcsim_add_if(McsimBits160 sum, McsimBits160 term, McsimBits160 selector,
                                        int bit) {
  const uint mask = 0U - ((selector.word[bit / 32] >> (bit % 32)) & 1U);
  for (int i = 0; i < 5; ++i) sum.word[i] ^= term.word[i] & mask;
  return sum;
}

/// The product modulo the recurrence's characteristic polynomial, x^160 + `lower_terms`.
static inline McsimBits160 mcsim_xorwow_product(McsimBits160 left, McsimBits160 right) {
  const McsimBits160 lower_terms = {{0x00060001, 0x08610030, 0x00062121, 0x0F3C0035, 0x00000F0E}};
  McsimBits160 product = {{0}};
  for (int bit = 159; bit >= 0; --bit) {
    McsimBits160 shifted = {{product.word[0] << 1}};
    for (int i = 1; i < 5; ++i) shifted.word[i] = product.word[i] << 1 | product.word[i - 1] >> 31;
    product = mcsim_add_if(mcsim_add_if(shifted, lower_terms, product, 159), left, right, bit);
  }
  return product;
}

/// Makes `count` jumps. A jump of n steps is the polynomial x^n evaluated at the step, which needs
/// no tables of matrices (Haramoto, Matsumoto, Nishimura, Panneton and L'Ecuyer 2008).
static inline McsimBits160 mcsim_xorwow_jump(McsimBits160 from, McsimBits160 jump, ulong count) {
  for (; count > 0; count >>= 1) {
    if (count & 1) {
      McsimBits160 to = {{0}};
      for (int bit = 159; bit >= 0; --bit) {
        to = mcsim_add_if(mcsim_xorwow_step(to), from, jump, bit);
      }
      from = to;
    }
    jump = mcsim_xorwow_product(jump, jump);
  }
  return from;
}

/// The vendors differ only in how they scramble the seed's halves into `low` and `high`.
static inline McsimXorwow mcsim_xorwow_at(uint low, uint high, ulong subsequence, ulong offset) {
  const McsimBits160 one_step = {{2}};
  const McsimBits160 one_subsequence = {
      // x^(2^67)
      {0x26294934, 0x77BBC248, 0x1A87DAD0, 0x930052D4, 0x947E6DD2}};
  McsimBits160 linear = {
      {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low}};
  linear = mcsim_xorwow_jump(linear, one_subsequence, subsequence);
  linear = mcsim_xorwow_jump(linear, one_step, offset);
  // A whole subsequence brings the counter round to where it was.
  return (McsimXorwow){linear, 6615241U + low + high + (uint)offset * MCSIM_XORWOW_COUNTER_STEP};
}

static inline McsimXorwow mcsim_curand_xorwow_at(ulong seed, ulong subsequence, ulong offset) {
  return mcsim_xorwow_at(1099087573U * ((uint)seed ^ 0xAAD26B49U),
                         2591861531U * ((uint)(seed >> 32) ^ 0xF7DCEFDDU), subsequence, offset);
}

static inline McsimXorwow mcsim_rocrand_xorwow_at(ulong seed, ulong subsequence, ulong offset) {
  return mcsim_xorwow_at(1228688033U * ((uint)seed ^ 0x2C7F967FU),
                         2073658381U * ((uint)(seed >> 32) ^ 0xA03697CBU), subsequence, offset);
}

// MT19937 (Matsumoto and Nishimura 1998), one state for a whole work-group. Every work-item of the
// group must make the same calls. Seeding and loading leave their barrier to the next call, since
// PoCL 3.1 miscompiles a kernel that chooses between two branches with barriers.

#define MCSIM_TWISTER_WORDS 624U
#define MCSIM_TWISTER_LAG 397U

typedef struct {
  uint words[MCSIM_TWISTER_WORDS];
  uint used;
} McsimTwister;

static inline uint mcsim_group_size(void) {
  return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

static inline uint mcsim_rank_in_group(void) {
  return get_local_id(0) +
         get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

/// As the constructor of std::mt19937.
static inline void mcsim_twister_seed(local McsimTwister* state, uint seed) {
  if (mcsim_rank_in_group() == 0) {
    for (uint i = 0; i < MCSIM_TWISTER_WORDS; ++i) {
      state->words[i] = seed;
      seed = 1812433253U * (seed ^ (seed >> 30)) + i + 1;
    }
    state->used = MCSIM_TWISTER_WORDS;
  }
}

static inline void mcsim_twister_load(local McsimTwister* state, global const McsimTwister* saved) {
  for (uint i = mcsim_rank_in_group(); i < MCSIM_TWISTER_WORDS; i += mcsim_group_size()) {
    state->words[i] = saved->words[i];
  }
  if (mcsim_rank_in_group() == 0) state->used = saved->used;
}

static inline void mcsim_twister_save(local const McsimTwister* state, global McsimTwister* saved) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = mcsim_rank_in_group(); i < MCSIM_TWISTER_WORDS; i += mcsim_group_size()) {
    saved->words[i] = state->words[i];
  }
  if (mcsim_rank_in_group() == 0) saved->used = state->used;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

static inline void mcsim_twister_refill(local uint* words) {
  // A new word depends on the new one 227 places back, so no more can be made at once.
  const uint width = min(mcsim_group_size(), MCSIM_TWISTER_WORDS - MCSIM_TWISTER_LAG);
  for (uint first = 0; first < MCSIM_TWISTER_WORDS; first += width) {
    const uint i = first + mcsim_rank_in_group();
    const bool has_work = i < min(first + width, MCSIM_TWISTER_WORDS);
    uint word = 0;
    if (has_work) {
      const uint joined = bitselect(words[(i + 1) % MCSIM_TWISTER_WORDS], words[i], 0x80000000U);
      word = words[(i + MCSIM_TWISTER_LAG) % MCSIM_TWISTER_WORDS] ^ (joined >> 1) ^
             (joined & 1) * 0x9908B0DFU;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_work) words[i] = word;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

/// Deals the stream's next words to the work-items, one each in the order of their ranks.
static inline uint mcsim_twister_next(local McsimTwister* state) {
  barrier(CLK_LOCAL_MEM_FENCE);
  uint used = state->used;
  const uint place = used + mcsim_rank_in_group();
  uint word = state->words[place % MCSIM_TWISTER_WORDS];
  used += mcsim_group_size();
  for (uint refills = 1; used > MCSIM_TWISTER_WORDS; ++refills, used -= MCSIM_TWISTER_WORDS) {
    mcsim_twister_refill(state->words);
    if (place / MCSIM_TWISTER_WORDS == refills) word = state->words[place % MCSIM_TWISTER_WORDS];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (mcsim_rank_in_group() == 0) state->used = used;

  word ^= word >> 11;
  word ^= (word << 7) & 0x9D2C5680U;
  word ^= (word << 15) & 0xEFC60000U;
  return word ^ (word >> 18);
}

#endif
