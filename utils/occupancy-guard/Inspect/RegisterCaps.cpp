//===- RegisterCaps.cpp - What fewer registers would cost -----------------===//

#include "Inspect/Inventory.h"
#include "Inspect/Progress.h"
#include "Resources/Loader.h"

using namespace llvm;

namespace occupancy {

/// ptxas raises any lower cap to this, from sm_70.
constexpr unsigned LowestRegisterCap = 24;

/// The most registers at each occupancy above that of \p K.
static std::vector<unsigned> capsThatRaiseOccupancy(Kernel K, const Limits &Gpu,
                                                    uint64_t Threads) {
  std::vector<unsigned> Caps;
  unsigned Blocks = occupancyOf(K, Gpu, Threads).BlocksPerSm;
  while (K.RegistersPerThread > LowestRegisterCap) {
    --K.RegistersPerThread;
    unsigned More = occupancyOf(K, Gpu, Threads).BlocksPerSm;
    if (More > std::exchange(Blocks, More))
      Caps.push_back(K.RegistersPerThread);
  }
  return Caps;
}

static Error tryCaps(ListedKernel &K, const PtxModule &Ptx,
                     const InspectOptions &Options) {
  auto Try = [&](KernelBound Bound) {
    CappedKernel &Result = K.Caps.emplace_back();
    if (Bound.Kind == KernelBound::RegistersPerThread)
      Result.RegisterCap = Bound.Value;
    return assembleUnderBound(Options.Ptxas, Ptx, *K.Gpu, K.Figures.Symbol,
                              Bound)
        .moveInto(Result.Figures);
  };
  if (Error E = Try({KernelBound::Unchanged}))
    return E;
  Kernel Uncapped = K.Caps.front().Figures;
  // A kernel that spills already is under a bound: show it free of any.
  if (Uncapped.SpillStoreBytes.value_or(0) &&
      Uncapped.RegistersPerThread < K.GpuLimits->MaxRegistersPerThread)
    if (Error E = Try({KernelBound::RegistersPerThread,
                       K.GpuLimits->MaxRegistersPerThread}))
      return E;
  for (unsigned Cap : capsThatRaiseOccupancy(
           Uncapped, *K.GpuLimits, K.blockThreads(Options.BlockThreads)))
    if (Error E = Try({KernelBound::RegistersPerThread, Cap}))
      return E;
  return Error::success();
}

Error tryRegisterCaps(Inventory &Found, const InspectOptions &Options) {
  if (!Found.Binary)
    return createStringError(
        "--register-caps needs a binary with PTX in it, not a log");
  if (Options.Ptxas.empty())
    return createStringError(
        "--register-caps needs ptxas; give it with --ptxas");
  Progress Meter("assembling kernels", Found.Kernels.size(),
                 Options.AlwaysShowsProgress);
  for (ListedKernel &K : Found.Kernels) {
    std::optional<PtxModule> Ptx;
    if (Error E =
            findPtx(*Found.Binary, *K.Gpu, K.Figures.Symbol).moveInto(Ptx))
      return E;
    if (!Ptx)
      Found.Notes.insert("register caps need PTX, which some " + K.Gpu->str() +
                         " code lacks; compile it without -real");
    else if (K.GpuLimits)
      if (Error E = tryCaps(K, *Ptx, Options)) {
        K.Caps.clear();
        Found.Notes.insert("no register caps for '" + K.Name.str() +
                           "': " + toString(std::move(E)));
      }
    Meter.advance();
  }
  Found.Notes.insert("occupancy is not speed, and spills are slow: time the "
                     "kernel before you keep a cap");
  return Error::success();
}

} // namespace occupancy
