//===- Curves.cpp - Occupancy as one demand varies ------------------------===//

#include "Report/Curves.h"
#include "llvm/ADT/STLFunctionalExtras.h"

using namespace llvm;

namespace occupancy {

Curve curveOverThreads(const Limits &Gpu, BlockDemand Demand,
                       unsigned MaxThreads) {
  Curve Steps;
  auto Extend = [&](uint64_t Until, double Percent) {
    if (!Steps.empty() && Steps.back().Percent == Percent)
      Steps.pop_back();
    Steps.push_back({Until, Percent});
  };
  MaxThreads = std::min(MaxThreads, Gpu.MaxThreadsPerBlock);
  for (Demand.Threads = 0; Demand.Threads < MaxThreads;) {
    Demand.Threads = std::min<uint64_t>(Demand.Threads + WarpSize, MaxThreads);
    Extend(Demand.Threads, computeOccupancy(Gpu, Demand).Percent);
  }
  if (MaxThreads < Gpu.MaxThreadsPerBlock)
    Extend(Gpu.MaxThreadsPerBlock, 0);
  return Steps;
}

/// \p PercentAt never rises, so bisection finds the end of each step.
static Curve fallingCurve(uint64_t First, uint64_t Last,
                          function_ref<double(uint64_t)> PercentAt) {
  Curve Steps;
  while (First <= Last) {
    double Percent = PercentAt(First);
    uint64_t Beyond = Last + 1;
    while (Beyond - First > 1) {
      uint64_t Middle = First + (Beyond - First) / 2;
      (PercentAt(Middle) == Percent ? First : Beyond) = Middle;
    }
    Steps.push_back({First++, Percent});
  }
  return Steps;
}

Curve curveOverRegisters(const Limits &Gpu, BlockDemand Demand) {
  return fallingCurve(1, Gpu.MaxRegistersPerThread, [&](uint64_t Registers) {
    Demand.RegistersPerThread = Registers;
    return computeOccupancy(Gpu, Demand).Percent;
  });
}

Curve curveOverSharedBytes(const Limits &Gpu, BlockDemand Demand) {
  return fallingCurve(0, Gpu.OptInSharedBytesPerBlock, [&](uint64_t Bytes) {
    Demand.SharedBytes = Bytes;
    return computeOccupancy(Gpu, Demand).Percent;
  });
}

} // namespace occupancy
