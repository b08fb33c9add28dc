//===- Registers.cpp - The registers check --------------------------------===//
//
// A block's registers, after allocation, fit what one block may have.
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;

Outcome occupancy::checkRegisters(const Subject &S) {
  const Kernel *K = S.Launched.Figures;
  if (!K)
    return std::nullopt;
  unsigned Most = maxThreadsForRegisters(S.Gpu, K->RegistersPerThread);
  std::optional<Excess> By = exceeds(S.Config.Threads, Most);
  if (!By || Most == S.Gpu.MaxThreadsPerBlock)
    return std::nullopt;
  if (By->isUndecided())
    return objectToBlock(S, Check::Registers, *By,
                         formatv("up to {0} threads", maxBlockSize(*K, S.Gpu)));

  Objection Found = objectToBlock(
      S, Check::Registers, *By,
      formatv("{0} threads need {1} registers, a block can have {2}",
              By->amount(),
              registersNeededToLaunch(S.Gpu, K->RegistersPerThread, By->Amount),
              S.Gpu.MaxRegistersPerBlock));
  Found.note(
      S.Launched.Where,
      formatv("the kernel uses {0} registers per thread ({1} allocated); "
              "at most {2} threads launch",
              K->RegistersPerThread,
              allocatedRegistersPerThread(S.Gpu, K->RegistersPerThread), Most));
  // The driver's compiler may allocate differently from this toolkit's.
  if (S.Launched.Kind == CodeKind::Estimated &&
      Found.Strength == Objection::Kind::Refused)
    Found.Strength = Objection::Kind::Likely;
  return Found;
}
