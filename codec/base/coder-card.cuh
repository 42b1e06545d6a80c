/* The arithmetic coder on a card; part of coder.h. All threads of a warp hold the same coder, and
 * its models lie in shared memory.
 *
 * A writer never reads what it has written. The stream is one long number, to which it adds: each
 * of `words` holds four of its bytes, below what they carry. Bytes beyond `size` are lost. */
#pragma once

/* As fsc_model_rates. No quotient is near enough to a whole number for rounding to matter. The
 * sum leaves the whole part in a float's low bits, sooner than a conversion would. */
static __device__ __forceinline__ int
fsc_card_model_get_rate (int seen)
{
  float inverse;

  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"((float)(2 * seen + 3)));
  return __float_as_int (__fmaf_rz (inverse, 65536, 1 << 23)) & 0xffff;
}

static __device__ __forceinline__ guint32
fsc_card_coder_peek (const FscCoder *coder, int ahead)
{
  return (guint32)coder->position + ahead < (guint32)coder->size
             ? __ldg (coder->in + (guint32)coder->position + ahead)
             : 0;
}

FSC_INLINE gsize
fsc_card_coder_count_words (gsize size)
{
  return size / 4 + 3;
}

/* Adds to the four bytes from `position` on. Each thread that calls this adds. */
static __device__ __forceinline__ void
fsc_card_coder_add (const FscCoder *coder, guint32 position, guint32 value)
{
  guint32 last = min (position, (guint32)coder->size) + 3;

  atomicAdd (coder->words + last / 4, (unsigned long long)value << 8 * (~last % 4));
}

/* Moves the up to two bytes that a range of at least 2^8 calls for. */
static __device__ __forceinline__ void
fsc_card_coder_widen (FscCoder *coder)
{
  guint bits = __clz (coder->range) & ~7U;

  if (coder->reading)
    coder->value = __funnelshift_l (fsc_card_coder_peek (coder, 0) << 24
                                        | fsc_card_coder_peek (coder, 1) << 16,
                                    coder->value, bits);
  else if (threadIdx.x == 0)
    fsc_card_coder_add (coder, coder->position, coder->low);
  coder->low = 0;
  coder->range <<= bits;
  coder->position = (guint32)coder->position + bits / 8;
}

/* Moves a model on from `before`, its word as all threads have read it. The store is predicated,
 * as the compiler would move the sums into a branch. */
static __device__ __forceinline__ void
fsc_card_model_move (FscModel *model, guint32 before, int goal)
{
  int one = before & 0xffff, seen = before >> 16;
  guint32 after = one + (goal - one) * fsc_card_model_get_rate (seen) / 32768
                  + (min (seen + 1, FSC_MODEL_MEMORY) << 16);

  __syncwarp ();
  asm volatile(
      "{ .reg .pred first; setp.eq.u32 first, %0, 0; @first st.shared.u32 [%1], %2; }" ::"r"(
          threadIdx.x),
      "r"((guint32)__cvta_generic_to_shared (model)), "r"(after)
      : "memory");
  __syncwarp ();
}

static __device__ __forceinline__ FscCoder
fsc_card_coder_make_reader (const guint8 *data, gsize size)
{
  FscCoder coder = {};

  coder.reading = TRUE;
  coder.in = data;
  coder.size = size;
  for (; coder.position < 4; coder.position++)
    coder.value = coder.value << 8 | fsc_card_coder_peek (&coder, 0);
  coder.range = G_MAXUINT32;
  return coder;
}

static __device__ __forceinline__ FscCoder
fsc_card_coder_make_writer (unsigned long long *words, gsize size)
{
  FscCoder coder = {};

  coder.range = G_MAXUINT32;
  coder.words = words;
  coder.size = size;
  for (gsize i = threadIdx.x; i < fsc_card_coder_count_words (size); i += warpSize)
    words[i] = 0;
  __threadfence ();
  __syncwarp ();
  return coder;
}

/* A word's own bytes, with the next word's carry. That can only carry 1. */
static __device__ __forceinline__ guint64
fsc_card_coder_get_digit (const FscCoder *coder, gsize index)
{
  return (guint32)__ldcg (coder->words + index) + (__ldcg (coder->words + index + 1) >> 32);
}

/* Ends a writer, whose `position` is below its `size`, in `position` + 1 bytes. */
static __device__ __forceinline__ void
fsc_card_coder_finish (const FscCoder *coder, guint8 *bytes)
{
  gsize last = (coder->position + 3) / 4;

  if (threadIdx.x == 0)
    fsc_card_coder_add (coder, coder->position, coder->low + 0xffffff);
  __threadfence ();
  __syncwarp ();
  for (gsize i = threadIdx.x; i <= last; i += warpSize)
    {
      guint64 after = G_MAXUINT32;

      for (gsize next = i + 1; next <= last && after == G_MAXUINT32; next++)
        after = fsc_card_coder_get_digit (coder, next);

      guint32 digit = fsc_card_coder_get_digit (coder, i) + (after >> 32);

      for (gsize at = 4 * i; at < 4 * i + 4 && at <= coder->position; at++, digit <<= 8)
        bytes[at] = digit >> 24;
    }
}
