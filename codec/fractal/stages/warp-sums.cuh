/* Sums and extremes over a warp on a card; part of warp.h. Every thread gets the result. */
#pragma once

/* From Ampere on, one instruction reduces the integers of a full warp. */
#if __CUDA_ARCH__ >= 800
#define FSC_HAS_REDUX
#endif

/* For a value on which all threads agree already. In a full warp the compiler then knows so, and
 * need not prepare for them to part at each branch that follows from it. */
template <typename T>
FSC_STAGE T
fsc_warp_agree (T value)
{
  return FSC_WARP_SIZE == FSC_FULL_WARP_SIZE ? fsc_warp_read (value, 0) : value;
}

template <typename T>
FSC_STAGE T
fsc_warp_sum (T value)
{
  FSC_UNROLL
  for (int gap = FSC_WARP_SIZE / 2; gap > 0; gap /= 2)
    value += __shfl_xor_sync (fsc_warp_mask (), value, gap);
  return fsc_warp_agree (value);
}

template <typename T>
FSC_STAGE T
fsc_warp_min (T value)
{
  FSC_UNROLL
  for (int gap = FSC_WARP_SIZE / 2; gap > 0; gap /= 2)
    value = min (value, __shfl_xor_sync (fsc_warp_mask (), value, gap));
  return fsc_warp_agree (value);
}

#if defined(FSC_HAS_REDUX) && FSC_WARP_SIZE == FSC_FULL_WARP_SIZE

FSC_STAGE int
fsc_warp_sum (int value)
{
  return __reduce_add_sync (~0U, value);
}

/* In parts that cannot overflow, for values below 2^51. */
FSC_STAGE long long
fsc_warp_sum (long long value)
{
  constexpr int LOW = 1 << 25;

  return (long long)fsc_warp_sum ((int)(value >> 25)) * LOW + fsc_warp_sum ((int)value & (LOW - 1));
}

FSC_STAGE int
fsc_warp_min (int value)
{
  return __reduce_min_sync (~0U, value);
}

/* With its other bits turned over, a negative float orders as an integer does. */
FSC_STAGE float
fsc_warp_min (float value)
{
  int bits = __float_as_int (value), least = fsc_warp_min (bits ^ (bits >> 31 & G_MAXINT));

  return __int_as_float (least ^ (least >> 31 & G_MAXINT));
}

#endif

FSC_STAGE int
fsc_full_warp_max (int value)
{
#ifdef FSC_HAS_REDUX
  return __reduce_max_sync (~0U, value);
#else
  for (int gap = FSC_FULL_WARP_SIZE / 2; gap > 0; gap /= 2)
    value = max (value, __shfl_xor_sync (~0U, value, gap));
  return value;
#endif
}

/* Of this thread and those before it. */
FSC_STAGE float
fsc_warp_prefix_sum (float value)
{
  FSC_UNROLL
  for (int gap = 1; gap < FSC_WARP_SIZE; gap *= 2)
    {
      float before = __shfl_up_sync (fsc_warp_mask (), value, gap, FSC_WARP_SIZE);

      value += fsc_warp_rank () >= gap ? before : 0;
    }
  return value;
}
