/* The first include of a file whose floating-point results must be the same to the last bit on
 * every machine. Single-precision + - * / and sqrt have one right answer in IEEE 754, as long as
 * the compiler does not fuse, reorder or widen them. */
#pragma once

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

#if defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2
#error "Strict single precision is needed: no -ffast-math, and SSE on 32-bit x86"
#endif
