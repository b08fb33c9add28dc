//===- Demands.cpp - The range that each size must be in ------------------===//

#include "Checks/Demands.h"
#include "Checks/Cooperative.h"

using namespace llvm;
using namespace occupancy;
using Part = Objection::Part;

constexpr Wide Far = Demand::Far;

/// The check that sets the most threads for the kernel.
static Check checkOfThreads(const Kernel *K, const Limits &Gpu) {
  if (!K || maxBlockSize(*K, Gpu) == Gpu.MaxThreadsPerBlock)
    return Check::BlockSize;
  return K->MaxThreads == maxBlockSize(*K, Gpu) ? Check::LaunchBounds
                                                : Check::Registers;
}

static void limitSharedBytes(const Subject &S, Demand::OnPath &On) {
  const Configuration &C = S.Config;
  if (C.OptInIsSharedBytes) {
    On.Allowed.Max =
        C.OptInBytes ? Far
                     : S.dynamicSharedBytesOf(S.Gpu.OptInSharedBytesPerBlock);
  } else if (C.OptInBytes) {
    On.Allowed.Max = std::max<Wide>(C.OptInBytes->Min, 0);
    On.IsExact = C.OptInBytes->isExact() && C.AttributesAreCurrent;
  } else {
    On.Allowed.Max = S.dynamicSharedBytesOf(S.Gpu.DefaultSharedBytesPerBlock);
    // An opt-in under a test of this call's own size is not one that an
    // earlier call makes for it.
    bool MayHaveOptIn = !S.earlierSettings(MaxDynamicSharedBytes).empty() &&
                        (!S.OtherPathOptsIn || C.MayFollowEarlierCall);
    On.IsExact = !MayHaveOptIn && !C.OptInOnOtherDevice &&
                 !S.Launched.Name.empty() &&
                 S.Launched.Access != Exposure::Referenced;
  }
}

/// Only a named card puts a number on a cooperative grid.
static std::optional<Demand> limitCooperativeGrid(const TracedProgram &C,
                                                  const Launch &L) {
  Demand New{"grid", Part::Grid, Check::Cooperative, true};
  bool IsOpen = false;
  for (const Launch::Path &P : L.Paths) {
    std::optional<Demand::OnPath> On = cooperativeDemand(C, L, P);
    if (!On)
      return std::nullopt;
    New.Paths.push_back(*On);
    IsOpen |= !On->Size->isExact() && !On->Allowed.contains(*On->Size);
  }
  return IsOpen ? std::optional(New) : std::nullopt;
}

std::vector<Demand> occupancy::findDemands(const TracedProgram &C,
                                           const Launch &L) {
  std::vector<Demand> All;
  auto Add = [&](Demand New, auto Select, Range Allowed) {
    for (const Launch::Path &P : L.Paths) {
      New.Paths.push_back({&P, Select(*P.Config), Allowed});
      if (New.Culprit == Part::SharedBytes && New.IsUpper)
        limitSharedBytes(L.subject(C, P), New.Paths.back());
      // A grid.x that can be in range is assumed to be: its limit is nearly an
      // int's.
      if (Demand::OnPath &On = New.Paths.back();
          On.Size == &P.Config->Grid[0] && On.Size->Min <= Allowed.Max)
        On.Allowed.Max = Far;
    }
    // A Quantity has no values below zero, but its term may. One that is always
    // negative is huge.
    if (any_of(New.Paths, [&](const Demand::OnPath &On) {
          return !On.Allowed.contains(*On.Size) ||
                 (!New.IsUpper &&
                  (On.Size->Min == 0 || On.Size->Min > INT32_MAX) &&
                  !On.Size->isExact());
        }))
      All.push_back(std::move(New));
  };
  const Kernel *K = L.Launched->Figures;
  constexpr StringLiteral BlockAxes[] = {"block.x", "block.y", "block.z"};
  constexpr StringLiteral GridAxes[] = {"grid.x", "grid.y", "grid.z"};

  unsigned MostThreads = K ? maxBlockSize(*K, C.Gpu) : C.Gpu.MaxThreadsPerBlock;
  Add({"block", Part::Block, checkOfThreads(K, C.Gpu), true},
      [](const Configuration &X) { return &X.Threads; }, {-Far, MostThreads});
  for (size_t Axis : {0, 1, 2}) {
    auto Select = [&](const Configuration &X) { return &X.Block[Axis]; };
    Add({BlockAxes[Axis], Part::Block, Check::BlockSize, false}, Select,
        {1, Far});
    if (C.Gpu.MaxBlockDims[Axis] < MostThreads)
      Add({BlockAxes[Axis], Part::Block, Check::BlockSize, true}, Select,
          {-Far, C.Gpu.MaxBlockDims[Axis]});
  }
  for (bool IsUpper : {true, false})
    Add({"shared memory", Part::SharedBytes, Check::SharedOptIn, IsUpper},
        [](const Configuration &X) { return &X.SharedBytes; },
        {IsUpper ? -Far : 0, Far});
  for (size_t Axis : {0, 1, 2}) {
    auto Select = [&](const Configuration &X) { return &X.Grid[Axis]; };
    Add({GridAxes[Axis], Part::Grid, Check::GridSize, false}, Select, {1, Far});
    Add({GridAxes[Axis], Part::Grid, Check::GridSize, true}, Select,
        {-Far, C.Gpu.MaxGridDims[Axis]});
  }
  if (std::optional<Demand> Resident = limitCooperativeGrid(C, L))
    All.push_back(std::move(*Resident));
  return All;
}
