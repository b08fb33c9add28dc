//===- Occupancy.h - Occupancy arithmetic -----------------------*- C++ -*-===//
//
// How many blocks of a kernel one SM holds, and what stops it holding more. The
// shared-memory opt-in is assumed: whether it was made is a question about the
// program, not about the GPU.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_GPU_OCCUPANCY_H
#define OCCUPANCY_GUARD_GPU_OCCUPANCY_H

#include "Gpu/Architecture.h"
#include <optional>

namespace occupancy {

/// What one block asks of an SM.
struct BlockDemand {
  uint64_t Threads = 0;
  unsigned RegistersPerThread = 0;
  /// Static plus dynamic, without the driver's share.
  uint64_t SharedBytes = 0;
  unsigned Barriers = 0;
  std::optional<unsigned> CarveoutPercent;
};

enum class Resource : uint8_t {
  Warps,
  Blocks,
  Registers,
  SharedMemory,
  Barriers
};

/// "warps", "blocks", "registers", "shared memory" or "barriers".
llvm::StringRef resourceName(Resource R);

struct Occupancy {
  /// Zero exactly when the launch is refused.
  unsigned BlocksPerSm = 0;
  /// Resident warps as a share of what the SM can hold.
  double Percent = 0;
  Resource LimitedBy = Resource::Warps;
  /// The blocks that each Resource alone allows; UINT_MAX if it sets no limit.
  std::array<unsigned, 5> BlocksAllowedBy = {};
};

Occupancy computeOccupancy(const Limits &Gpu, const BlockDemand &Demand);

/// \p RegistersPerThread after rounding to the allocation unit.
unsigned allocatedRegistersPerThread(const Limits &Gpu,
                                     unsigned RegistersPerThread);

/// The shared memory that a block takes from its SM: \p SharedBytes and the
/// driver's share, rounded to the allocation unit.
uint64_t allocatedSharedBytes(const Limits &Gpu, uint64_t SharedBytes);

/// The shared memory that an SM offers to blocks of \p Demand. A carve-out is
/// only a hint: it grows to the next size that holds one block.
uint64_t sharedBytesOnOffer(const Limits &Gpu, const BlockDemand &Demand);

/// What the launch test compares with Limits::MaxRegistersPerBlock.
uint64_t registersNeededToLaunch(const Limits &Gpu, unsigned RegistersPerThread,
                                 uint64_t Threads);

/// The most threads that pass the register test and the GPU's block limit.
unsigned maxThreadsForRegisters(const Limits &Gpu, unsigned RegistersPerThread);

/// The block size of at most \p MaxThreads with the most resident threads, the
/// largest on a tie, as cudaOccupancyMaxPotentialBlockSize chooses it; zero if
/// none launches. Demand.Threads is ignored.
unsigned bestBlockSize(const Limits &Gpu, BlockDemand Demand,
                       unsigned MaxThreads, uint64_t SharedBytesPerThread = 0);

/// The largest block that launches; zero if none does. Demand.Threads is
/// ignored.
unsigned largestBlockSize(const Limits &Gpu, BlockDemand Demand,
                          uint64_t SharedBytesPerThread = 0);

} // namespace occupancy

#endif
