//===- SharedMemory.cpp - The shared-memory check -------------------------===//
//
// Static and dynamic shared memory fit what the GPU gives a block, even with
// the opt-in.
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;

Outcome occupancy::checkSharedMemory(const Subject &S) {
  uint64_t Static = S.staticSharedBytes();
  std::optional<Excess> By = exceeds(
      S.Config.SharedBytes, Wide(S.Gpu.OptInSharedBytesPerBlock) - Static);
  // What is safe depends on the opt-in, so that check says it.
  if (!By || By->isUndecided())
    return std::nullopt;

  std::string Asked = By->amount() + " dynamic";
  if (Static)
    Asked += formatv(" and {0} static", Static);
  Objection Found = objectToSharedBytes(
      S, Check::SharedMemory, *By,
      formatv(
          "the block needs {0} bytes of shared memory, but the limit is {1}",
          Asked, S.Gpu.OptInSharedBytesPerBlock));
  Found.IsLackOfThisGpu = any_of(knownLimits(), [&](const Limits &Other) {
    return By->Amount <= Other.OptInSharedBytesPerBlock;
  });
  return Found;
}
