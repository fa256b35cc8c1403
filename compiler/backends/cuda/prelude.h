// What every generated CUDA kernel is compiled with. It is the twin of backends/cells.h, and needs
// no header, so NVRTC alone can build it.
#pragma once

#include <string_view>

namespace skew::compiler::cuda {

inline constexpr std::string_view prelude = R"cuda(
#define INLINE __device__ __forceinline__

struct boolean { unsigned char bits; };
typedef unsigned char uint8;
typedef signed char int8;
typedef short int16;
typedef int int32;
typedef long long int64;
typedef unsigned long long uint64;
struct float16 { unsigned short bits; };
struct bfloat16 { unsigned short bits; };
typedef float float32;
typedef double float64;

template <typename T, int64 Width>
struct alignas(sizeof(T) * Width < 16 ? sizeof(T) * Width : 16) Vector { T at[Width]; };

template <typename T> INLINE int64 widen(T x) { return x; }
INLINE int64 widen(boolean x) { return x.bits != 0; }
INLINE float widen(float x) { return x; }
INLINE double widen(double x) { return x; }
INLINE float widen(bfloat16 x) { return __uint_as_float((unsigned)x.bits << 16); }
INLINE float widen(float16 x) {
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
  return wide;
}

template <typename T, typename From> INLINE void convert(T& to, From x) { to = (T)(int64)x; }
template <typename From> INLINE void convert(boolean& to, From x) { to.bits = x != 0; }
template <typename From> INLINE void convert(float& to, From x) { to = (float)x; }
template <typename From> INLINE void convert(double& to, From x) { to = (double)x; }
template <typename From> INLINE void convert(float16& to, From x) {
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(to.bits) : "f"((float)x));
}
template <typename From> INLINE void convert(bfloat16& to, From x) {
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(to.bits) : "f"((float)x));
#else
  const unsigned bits = __float_as_uint((float)x);
  to.bits = x != x ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}
template <typename T, typename From> INLINE T narrow(From x) {
  T to;
  convert(to, x);
  return to;
}

template <typename T> INLINE T op_add(T x, T y) { return x + y; }
template <typename T> INLINE T op_subtract(T x, T y) { return x - y; }
template <typename T> INLINE T op_multiply(T x, T y) { return x * y; }
template <typename T> INLINE T op_divide(T x, T y) { return x / y; }
template <typename T> INLINE T op_remainder(T x, T y) { return fmod(x, y); }
template <typename T> INLINE T op_negate(T x) { return -x; }
template <typename T> INLINE T op_minimum(T x, T y) { return x < y || x != x ? x : y; }
template <typename T> INLINE T op_maximum(T x, T y) { return x > y || x != x ? x : y; }
template <typename T> INLINE int64 op_equal(T x, T y) { return x == y; }
template <typename T> INLINE int64 op_less(T x, T y) { return x < y; }
template <typename T> INLINE int64 op_less_equal(T x, T y) { return x <= y; }

INLINE int64 op_add(int64 x, int64 y) { return (uint64)x + (uint64)y; }
INLINE int64 op_subtract(int64 x, int64 y) { return (uint64)x - (uint64)y; }
INLINE int64 op_multiply(int64 x, int64 y) { return (uint64)x * (uint64)y; }
INLINE int64 op_negate(int64 x) { return -(uint64)x; }
INLINE int64 op_divide(int64 x, int64 y) { return y == 0 || y == -1 ? op_multiply(x, y) : x / y; }
INLINE int64 op_remainder(int64 x, int64 y) { return y == 0 || y == -1 ? 0 : x % y; }
INLINE int64 op_floor_divide(int64 x, int64 y) {
  return op_divide(x, y) - (op_remainder(x, y) != 0 && (x < 0) != (y < 0));
}
INLINE int64 op_and(int64 x, int64 y) { return x & y; }
INLINE int64 op_or(int64 x, int64 y) { return x | y; }
INLINE int64 op_xor(int64 x, int64 y) { return x ^ y; }
INLINE int64 op_shift_left(int64 x, int64 y) { return (uint64)x << (y & 63); }
INLINE int64 op_shift_right(int64 x, int64 y) { return x >> (y & 63); }

// A trap would cost the process its context, so the kernel goes on with an index that is safe.
INLINE int64 check_index(int64 index, int64 bound, int* failed) {
  if (index >= 0 && index < bound) return index;
  *failed = 1;
  return 0;
}

template <int Threads> INLINE void* shared_words() {
  __shared__ uint64 words[Threads];
  return words;
}

// The threads whose numbers differ only in the bits from Distance up to Distance * Lanes all get
// the fold of their values: by shuffles within a warp, and through shared memory across warps.
template <int Threads, int Lanes, int Distance, typename T, typename Fold>
INLINE T combine_lanes(T value, Fold fold) {
  constexpr int end = Lanes * Distance;
  #pragma unroll
  for (int bit = Distance; bit < end && bit < 32; bit *= 2) {
    value = fold(value, __shfl_xor_sync(0xffffffffu, value, bit));
  }
  constexpr int step = Distance < 32 ? 32 : Distance;
  if constexpr (step < end) {
    T* values = (T*)shared_words<Threads>();
    values[threadIdx.x] = value;
    __syncthreads();
    const T* own = values + (threadIdx.x & ~(end - step));
    value = own[0];
    #pragma unroll
    for (int other = step; other < end; other += step) value = fold(value, own[other]);
    __syncthreads();
  }
  return value;
}
)cuda";

}  // namespace skew::compiler::cuda
