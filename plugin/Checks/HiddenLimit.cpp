//===- HiddenLimit.cpp - The hidden-limit check ---------------------------===//
//
// A limit on an input that the author is unlikely to know of: registers hold a
// run-time block below the GPU's maximum, shared memory grows with an input, a
// cooperative grid ignores the number of SMs, or a whole count sits on y or z
// while x is idle.
//
//===----------------------------------------------------------------------===//

#include "Checks/FailingInputs.h"
#include "Checks/InputLimits.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;

/// Whether the grid is like dim3(1, rows), or like dim3(1, rows / 8) with z
/// idle too.
static bool leavesXIdle(const Launch &L, const Limit &Found) {
  return all_of(L.Paths, [&](const Launch::Path &P) {
    const auto &Grid = P.Config->Grid;
    return Grid[0].is(1) &&
           ((Found.Needs.Most &&
             *Found.Needs.Most <= Found.FailingPath->Allowed.Max) ||
            Grid[1].is(1) || Grid[2].is(1));
  });
}

/// How to lift the limit, if it is a hidden one.
static std::optional<Note> remedyFor(const TracedProgram &C, const Launch &L,
                                     const Limit &Found) {
  const Location &Here = L.Shown.Blank.Where;
  std::string Test = Found.missingTest();
  switch (Found.Refusal->Id) {
  case Check::Registers:
    return Note{L.Launched->Where,
                formatv("{0}, or give the kernel __launch_bounds__({1})", Test,
                        C.Gpu.MaxThreadsPerBlock)};
  case Check::SharedOptIn:
    if (Found.FailingPath->Path->OtherPathOptsIn &&
        !Found.FailingPath->Path->Config->OptInBytes)
      return Note{Here, "the program opts in for other sizes; make it do so "
                        "for this one too"};
    if (!Found.FailingPath->Path->Config->OptInBytes)
      return Note{Here, Test + ", or opt in with cudaFuncSetAttribute and "
                               "cudaFuncAttributeMaxDynamicSharedMemorySize"};
    [[fallthrough]];
  case Check::SharedMemory:
    return Note{Here, Test + " before the launch"};
  case Check::Cooperative:
    return Note{
        Here,
        "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and "
        "loop in the kernel"};
  case Check::GridSize:
    if (Found.Refusal->Amount != 0u && leavesXIdle(L, Found))
      return Note{Here, formatv("{0}, or swap {1} with grid.x, which is 1 here "
                                "and can go up to {2}",
                                Test, Found.What, C.Gpu.MaxGridDims[0])};
    [[fallthrough]];
  default:
    return std::nullopt;
  }
}

/// Whether some inputs get to the launch and break the limit.
static bool canBeBroken(const TracedProgram &C, const Launch &L,
                        const Limit &Found) {
  if (Found.Bounded == NoIndex)
    return true; // They are how it was found.
  Wide Most =
      C.Paths.Terms.isInput(Found.Bounded) ? Found.FailingValue : INT64_MAX;
  return findFailingInputs(C, L, *Found.FailingPath, Found.Bounded,
                           {Found.FailingValue, Most})
      .has_value();
}

Outcome occupancy::checkHiddenLimit(const TracedProgram &C, const Launch &L,
                                    const Limit &Found) {
  if (!Found.FailingPath || Found.Needs.Least)
    return std::nullopt;
  std::optional<Note> Remedy = remedyFor(C, L, Found);
  if (!Remedy || !canBeBroken(C, L, Found))
    return std::nullopt;
  return objectToLimit(Check::HiddenLimit, Found)
      .note(Remedy->Where, Remedy->Message);
}
