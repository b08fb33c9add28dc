//===- Kernel.h - What compiled kernels need --------------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_RECORD_KERNEL_H
#define OCCUPANCY_GUARD_RECORD_KERNEL_H

#include "Gpu/Occupancy.h"
#include <optional>

namespace occupancy {

/// One kernel, compiled for one architecture.
struct Kernel {
  /// As the cubin or log spells it; empty in a log excerpt without names.
  std::string Symbol;
  unsigned RegistersPerThread = 0;
  /// Never includes the driver's share.
  uint64_t StaticSharedBytes = 0;
  /// Per thread, with callees.
  uint64_t StackBytes = 0;
  /// Only ptxas's log has these.
  std::optional<uint64_t> SpillStoreBytes;
  std::optional<uint64_t> SpillLoadBytes;
  unsigned Barriers = 0;
  /// From __launch_bounds__.
  std::optional<unsigned> MaxThreads;
  std::optional<unsigned> MaxClusterSize;
  /// From __block_size__, which also makes the grid count clusters.
  std::optional<Dim3> RequiredBlock;
  bool GridCountsClusters = false;
  /// From __cluster_dims__, with and without arguments.
  std::optional<Dim3> ClusterDims;
  bool RequiresCluster = false;

  static void fields(auto &K, auto Field) {
    Field("symbol", K.Symbol);
    Field("registers", K.RegistersPerThread);
    Field("static_shared", K.StaticSharedBytes);
    Field("stack", K.StackBytes);
    Field("spill_stores", K.SpillStoreBytes);
    Field("spill_loads", K.SpillLoadBytes);
    Field("barriers", K.Barriers);
    Field("max_threads", K.MaxThreads);
    Field("max_cluster_size", K.MaxClusterSize);
    Field("required_block", K.RequiredBlock);
    Field("grid_counts_clusters", K.GridCountsClusters);
    Field("cluster_dims", K.ClusterDims);
    Field("requires_cluster", K.RequiresCluster);
  }
};

/// What a block of \p K asks of an SM.
BlockDemand demandOf(const Kernel &K, uint64_t Threads,
                     uint64_t DynamicSharedBytes);

/// The most threads per block with which \p K launches on \p Gpu.
unsigned maxBlockSize(const Kernel &K, const Limits &Gpu);

/// \p Symbol as people write it, without return type, parameters or the
/// compiler's own scopes: "blur<double>".
std::string kernelDisplayName(llvm::StringRef Symbol);

/// \p Symbol demangled in full, without what differs between compilers and
/// between builds: nvcc's prefix and scope for internal names, Clang's suffix
/// for them, and the hash of an anonymous namespace.
std::string canonicalKernelName(llvm::StringRef Symbol);

/// How far a GPU's kernel figures can be trusted.
enum class CodeKind : uint8_t {
  /// Machine code that the GPU runs as it is.
  Final,
  /// Relocatable or LTO code: the device link decides the figures.
  Unlinked,
  /// PTX, assembled here; the driver's own compiler may differ.
  Estimated,
  /// The binary holds nothing that this GPU can load.
  NoImage,
  /// There are no figures; GpuCode::Reason says why.
  Unavailable,
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(CodeKind);

/// The kernels that the driver would load from one binary on one GPU.
struct GpuCode {
  Arch Gpu;
  /// Nobody asked for this GPU: it is the compiler's default architecture.
  bool IsCompilerDefault = false;
  CodeKind Kind = CodeKind::Final;
  /// What the code was compiled for, which may be older than the GPU.
  std::optional<Arch> Image;
  std::string Reason;
  std::vector<Kernel> Kernels;

  static void fields(auto &C, auto Field) {
    Field("arch", C.Gpu);
    Field("compiler_default", C.IsCompilerDefault);
    Field("kind", C.Kind);
    Field("image", C.Image);
    Field("reason", C.Reason);
    Field("kernels", C.Kernels);
  }
};

} // namespace occupancy

#endif
