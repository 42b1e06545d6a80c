/* What lets one header serve C, AVX2 and CUDA alike. */
#pragma once

/* CUDA before 13 defines this as a macro, which breaks GLib's test for the attribute. */
#pragma push_macro("__noinline__")
#undef __noinline__
#include <glib.h>
#pragma pop_macro("__noinline__")

/* A function that both host code and kernels call. */
#ifdef __CUDACC__
#define FSC_INLINE static __host__ __device__ __forceinline__
#else
#define FSC_INLINE static inline __attribute__ ((always_inline))
#endif

/* A loop that the compiler builds twice, for AVX2 and for any processor; the loader picks one. */
#if defined(__x86_64__) && !defined(__clang__)
#define FSC_VECTORISED __attribute__ ((target_clones ("arch=x86-64-v3", "default")))
#else
#define FSC_VECTORISED
#endif

/* Before a loop: one in which no round reads what another writes, one to unroll, and one to keep
 * whole. On the host a short loop that is unrolled first is no longer made into vectors. The
 * sanitizers' checks in a loop's condition make GCC warn of any annotation. */
#if defined(__CUDA_ARCH__)
#define FSC_INDEPENDENT
#define FSC_UNROLL _Pragma ("unroll")
#define FSC_ROLLED _Pragma ("unroll 1")
#elif defined(__CUDACC__)
#define FSC_INDEPENDENT
#define FSC_UNROLL
#define FSC_ROLLED
#elif defined(__clang__) || defined(__SANITIZE_ADDRESS__)
#define FSC_INDEPENDENT
#define FSC_UNROLL _Pragma ("GCC unroll 16")
#define FSC_ROLLED
#else
#define FSC_INDEPENDENT _Pragma ("GCC ivdep")
#define FSC_UNROLL _Pragma ("GCC unroll 16")
#define FSC_ROLLED _Pragma ("GCC unroll 1")
#endif

/* Starts to fetch what will be read soon, from any address. A processor needs no telling. */
#ifdef __CUDACC__
#define fsc_prefetch(address) asm volatile("prefetch.L1 [%0];" ::"l"(address))
#else
#define fsc_prefetch(address) ((void)0)
#endif

/* Reads what no thread writes. A card's compiler then knows that one address gives all the same. */
#ifdef __CUDACC__
#define fsc_load_fixed(pointer) __ldg (pointer)
#else
#define fsc_load_fixed(pointer) (*(pointer))
#endif

/* The quotient rounded up, for positive arguments. */
FSC_INLINE int
fsc_divide_up (int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}

FSC_INLINE int
fsc_clamp (int value, int low, int high)
{
  return value < low ? low : value > high ? high : value;
}
