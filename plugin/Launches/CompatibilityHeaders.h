//===- CompatibilityHeaders.h - What only nvcc supplies ---------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_COMPATIBILITYHEADERS_H
#define OCCUPANCY_GUARD_LAUNCHES_COMPATIBILITYHEADERS_H

#include "llvm/ADT/StringRef.h"

namespace occupancy {

/// A folder that exists only in memory, searched after all others.
constexpr llvm::StringLiteral CompatibilityFolder = "/occupancy-guard/include";
/// Included before the source.
constexpr llvm::StringLiteral NvccPrelude = "__occupancy_guard_prelude.h";
/// Defined by the prelude's last line.
constexpr llvm::StringLiteral PreludeEndMacro = "__occupancy_guard_prelude_end";

struct CompatibilityHeader {
  llvm::StringLiteral Name, Text;
};

inline constexpr CompatibilityHeader CompatibilityHeaders[] = {
    {NvccPrelude, R"cpp(
#pragma clang system_header
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// nvcc gives host code these. As templates, they yield to a project's own.
#define OCCUPANCY_GUARD_MIN_MAX(R, A, B)                                       \
  template <class = void> __host__ R min(A a, B b) { return a < b ? a : b; }   \
  template <class = void> __host__ R max(A a, B b) { return a < b ? b : a; }
#define OCCUPANCY_GUARD_MIN_MAX_MIXED(WIDE, NARROW)                            \
  OCCUPANCY_GUARD_MIN_MAX(NARROW, NARROW, NARROW)                              \
  OCCUPANCY_GUARD_MIN_MAX(WIDE, WIDE, WIDE)                                    \
  OCCUPANCY_GUARD_MIN_MAX(WIDE, WIDE, NARROW)                                  \
  OCCUPANCY_GUARD_MIN_MAX(WIDE, NARROW, WIDE)
OCCUPANCY_GUARD_MIN_MAX_MIXED(unsigned, int)
OCCUPANCY_GUARD_MIN_MAX_MIXED(unsigned long, long)
OCCUPANCY_GUARD_MIN_MAX_MIXED(unsigned long long, long long)
OCCUPANCY_GUARD_MIN_MAX_MIXED(double, float)
#undef OCCUPANCY_GUARD_MIN_MAX_MIXED
#undef OCCUPANCY_GUARD_MIN_MAX

template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T, class U> __device__ void __stcs(T *, U);
template <class T, class U> __device__ void __stcg(T *, U);
template <class T, class U> __device__ void __stwb(T *, U);

// Clang ignores this attribute, but kernels can change such a variable.
#undef __managed__
#define __managed__ __device__

// The cubin has these attributes' true values.
#ifndef __maxnreg__
#define __maxnreg__(...)
#endif
#undef __cluster_dims__
#define __cluster_dims__(...)
#undef __block_size__
#define __block_size__(...)

// A kernel with __block_size__ needs only a grid: `fill<<<3>>>()`.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

// Clang defines it as nothing, which `#if __CUDACC__` cannot test.
#undef __CUDACC__
#define __CUDACC__ 1

#define __occupancy_guard_prelude_end
)cpp"},
    // Clang's CUDA wrapper includes this, but cuRAND is a separate package.
    {"curand_mtgp32_kernel.h", ""},
    // Clang's header would hand over to GCC's, which only GCC can read.
    {"stdatomic.h", R"cpp(
#pragma push_macro("__STDC_HOSTED__")
#undef __STDC_HOSTED__
#undef __CLANG_STDATOMIC_H
#include <stdatomic.h>
#pragma pop_macro("__STDC_HOSTED__")
)cpp"},
};

} // namespace occupancy

#endif
