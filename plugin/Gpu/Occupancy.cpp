//===- Occupancy.cpp - How many blocks fit on an SM -----------------------===//

#include "Gpu/Occupancy.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <climits>

using namespace llvm;

namespace occupancy {

constexpr unsigned NoLimit = UINT_MAX;

StringRef resourceName(Resource R) {
  static constexpr StringLiteral Names[] = {"warps", "blocks", "registers",
                                            "shared memory", "barriers"};
  return Names[static_cast<size_t>(R)];
}

/// Saturates, since a block or byte count can be any value that a program
/// computes.
static uint64_t roundUp(uint64_t Value, uint64_t Unit) {
  return SaturatingMultiply(divideCeil(Value, Unit), Unit);
}

static uint64_t registersPerWarp(const Limits &Gpu,
                                 unsigned RegistersPerThread) {
  uint64_t Used = uint64_t(RegistersPerThread) * WarpSize;
  return Gpu.AllocatesRegistersPerBlock ? Used
                                        : roundUp(Used, Gpu.RegisterUnit);
}

unsigned allocatedRegistersPerThread(const Limits &Gpu,
                                     unsigned RegistersPerThread) {
  return registersPerWarp(Gpu, RegistersPerThread) / WarpSize;
}

uint64_t registersNeededToLaunch(const Limits &Gpu, unsigned RegistersPerThread,
                                 uint64_t Threads) {
  uint64_t Warps = roundUp(divideCeil(Threads, WarpSize), Gpu.LaunchWarpUnit);
  return roundUp(
      SaturatingMultiply(Warps, registersPerWarp(Gpu, RegistersPerThread)),
      Gpu.RegisterUnit);
}

static bool passesRegisterTest(const Limits &Gpu, unsigned RegistersPerThread,
                               uint64_t Threads) {
  return RegistersPerThread <= Gpu.MaxRegistersPerThread &&
         registersNeededToLaunch(Gpu, RegistersPerThread, Threads) <=
             Gpu.MaxRegistersPerBlock;
}

unsigned maxThreadsForRegisters(const Limits &Gpu,
                                unsigned RegistersPerThread) {
  unsigned Threads = Gpu.MaxThreadsPerBlock;
  while (Threads && !passesRegisterTest(Gpu, RegistersPerThread, Threads))
    Threads = alignDown(Threads - 1, WarpSize);
  return Threads;
}

uint64_t allocatedSharedBytes(const Limits &Gpu, uint64_t SharedBytes) {
  return roundUp(SaturatingAdd<uint64_t>(SharedBytes, Gpu.DriverSharedBytes),
                 Gpu.SharedBytesUnit);
}

uint64_t sharedBytesOnOffer(const Limits &Gpu, const BlockDemand &Demand) {
  uint64_t Preferred = uint64_t(Gpu.SharedBytesPerSm) *
                       Demand.CarveoutPercent.value_or(100) / 100;
  uint64_t Needed =
      std::max(Preferred, allocatedSharedBytes(Gpu, Demand.SharedBytes));
  for (uint64_t KiB : Gpu.CarveoutsKiB)
    if (KiB * 1024 >= Needed)
      return KiB * 1024;
  return Gpu.SharedBytesPerSm;
}

static unsigned blocksByWarps(const Limits &Gpu, uint64_t Threads) {
  if (!Threads || Threads > Gpu.MaxThreadsPerBlock)
    return 0;
  return Gpu.MaxThreadsPerSm / roundUp(Threads, WarpSize);
}

static unsigned blocksByRegisters(const Limits &Gpu, const BlockDemand &D) {
  if (!D.RegistersPerThread || !D.Threads)
    return NoLimit;
  if (!passesRegisterTest(Gpu, D.RegistersPerThread, D.Threads))
    return 0;
  if (Gpu.AllocatesRegistersPerBlock)
    return Gpu.RegistersPerSm /
           registersNeededToLaunch(Gpu, D.RegistersPerThread, D.Threads);
  uint64_t Warps = alignDown(Gpu.RegistersPerSm /
                                 registersPerWarp(Gpu, D.RegistersPerThread),
                             Gpu.WarpUnit);
  return Warps / divideCeil(D.Threads, WarpSize);
}

static unsigned blocksBySharedMemory(const Limits &Gpu, const BlockDemand &D) {
  if (D.SharedBytes > Gpu.OptInSharedBytesPerBlock)
    return 0;
  uint64_t Bytes = allocatedSharedBytes(Gpu, D.SharedBytes);
  return Bytes ? sharedBytesOnOffer(Gpu, D) / Bytes : NoLimit;
}

Occupancy computeOccupancy(const Limits &Gpu, const BlockDemand &Demand) {
  Occupancy Result;
  Result.BlocksAllowedBy = {
      blocksByWarps(Gpu, Demand.Threads), Gpu.MaxBlocksPerSm,
      blocksByRegisters(Gpu, Demand), blocksBySharedMemory(Gpu, Demand),
      Gpu.BarriersPerSm && Demand.Barriers ? Gpu.BarriersPerSm / Demand.Barriers
                                           : NoLimit};
  auto *Tightest = min_element(Result.BlocksAllowedBy);
  Result.BlocksPerSm = *Tightest;
  Result.LimitedBy =
      static_cast<Resource>(Tightest - Result.BlocksAllowedBy.begin());
  Result.Percent = 100.0 *
                   (Result.BlocksPerSm * roundUp(Demand.Threads, WarpSize)) /
                   Gpu.MaxThreadsPerSm;
  return Result;
}

static unsigned blocksOfSize(const Limits &Gpu, BlockDemand Demand,
                             uint64_t Threads, uint64_t SharedBytesPerThread) {
  Demand.Threads = Threads;
  Demand.SharedBytes =
      SaturatingMultiplyAdd(Threads, SharedBytesPerThread, Demand.SharedBytes);
  return computeOccupancy(Gpu, Demand).BlocksPerSm;
}

unsigned bestBlockSize(const Limits &Gpu, BlockDemand Demand,
                       unsigned MaxThreads, uint64_t SharedBytesPerThread) {
  unsigned Best = 0, MostResident = 0;
  for (unsigned Threads = std::min(MaxThreads, Gpu.MaxThreadsPerBlock); Threads;
       Threads = alignDown(Threads - 1, WarpSize)) {
    unsigned Resident =
        Threads * blocksOfSize(Gpu, Demand, Threads, SharedBytesPerThread);
    if (Resident > MostResident) {
      Best = Threads;
      MostResident = Resident;
    }
  }
  return Best;
}

unsigned largestBlockSize(const Limits &Gpu, BlockDemand Demand,
                          uint64_t SharedBytesPerThread) {
  unsigned Threads = maxThreadsForRegisters(Gpu, Demand.RegistersPerThread);
  while (Threads && !blocksOfSize(Gpu, Demand, Threads, SharedBytesPerThread))
    --Threads;
  return Threads;
}

} // namespace occupancy
