/* Neighbouring samples that one access moves: 16 bytes of them, unless told otherwise. */
#pragma once

template <typename Sample, int count = 16 / sizeof (Sample)>
struct alignas (count * sizeof (Sample)) FscPack
{
  static constexpr int size = count;
  Sample at[count];
};
