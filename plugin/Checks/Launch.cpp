//===- Launch.cpp - One launch in one calling context ---------------------===//

#include "Checks/Launch.h"
#include "Values/Evaluator.h"

using namespace llvm;
using namespace occupancy;

const LaunchedKernel &occupancy::kernelAt(const TracedProgram &C,
                                          uint32_t Index) {
  static const LaunchedKernel Unknown{.Missing =
                                          "the kernel is decided at run time"};
  return Index == NoIndex ? Unknown : C.Kernels[Index];
}

/// A library that ends the program rather than make a launch that no GPU takes
/// has not made that launch any better.
static void adoptPathsBehindChecks(const TracedProgram &C, Launch &L) {
  for (const Arrival *A : L.Hypothetical) {
    if (A->Config.FailedCheck == NoIndex ||
        C.Paths.Formulas.both(A->Config.Conditions,
                              C.Paths.Exits.lookup(L.Root)) != Never)
      continue;
    Launch::Path P{&A->Config};
    P.Objections = runChecks(L.subject(C, P));
    erase_if(P.Objections, [](const Objection &O) {
      return O.Strength != Objection::Kind::Refused || O.IsLackOfThisGpu;
    });
    for (Objection &O : P.Objections)
      O.note(C.Source.location(A->Config.FailedCheck), FailedCheckNote);
    if (P.isRefused())
      L.Paths.push_back(std::move(P));
  }
}

/// The interpreter lets any launch succeed. But once the first of these is
/// known to be refused, the second has only one size:
///
///   k<<<1, 2048>>>();
///   k<<<1, cudaGetLastError() ? 256 : 2048>>>();
static void dropPathsAfterImpossibleSuccess(const TracedProgram &C,
                                            MutableArrayRef<Launch> Launches) {
  Evaluator Run(C.Paths.Terms, C.Paths.Formulas);
  for (const Launch &L : Launches)
    for (const Launch::Path &P : L.Paths)
      if (P.isRefused() && P.Config->HasOwnStatus && !P.Config->IsDoubtful &&
          C.Paths.TestedStatuses.contains(P.Config->Status))
        Run.assume(P.Config->Status, AnyError);
  auto IsImpossible = [&](const Launch::Path &P) {
    return Run.holds(P.Config->Conditions) == Truth::False;
  };
  auto IsImpossibleRefusal = [&](const Launch::Path &P) {
    return P.isRefused() && IsImpossible(P);
  };
  // A launch that only an earlier failure hides is still reported.
  for (Launch &L : Launches)
    if (any_of(L.Paths, IsImpossibleRefusal) &&
        any_of(L.Paths, [&](const Launch::Path &P) {
          return !P.isRefused() && !IsImpossible(P);
        }))
      erase_if(L.Paths, IsImpossibleRefusal);
}

/// A call in a loop may repeat an earlier call on one trip, and run on another:
///
///   launch(2048);
///   for (int threads : {2048, 256}) launch(threads);
///
/// Visits the earlier call's arrivals, each with its context in the later call.
static void
forEachRepeatedArrival(const Trace &Paths,
                       function_ref<void(const Arrival &, uint32_t)> Visit) {
  DenseMap<uint32_t, SmallVector<uint32_t, 2>> Callees, ArrivalsIn;
  DenseMap<uint32_t, SmallVector<Repetition, 1>> RepeatedBy;
  for (auto [Index, Callee] : enumerate(Paths.Contexts))
    if (Callee.Caller != NoIndex)
      Callees[Callee.Caller].push_back(Index);
  for (auto [Index, A] : enumerate(Paths.Arrivals))
    ArrivalsIn[A.ContextIndex].push_back(Index);
  for (const Repetition &R : Paths.Repetitions)
    RepeatedBy[R.Later].push_back(R);

  std::set<Repetition> Seen;
  SmallVector<Repetition> Left(Paths.Repetitions.begin(),
                               Paths.Repetitions.end());
  while (!Left.empty()) {
    Repetition R = Left.pop_back_val();
    if (R.Earlier == R.Later || !Seen.insert(R).second)
      continue;
    ArrayRef<uint32_t> Own = ArrivalsIn[R.Earlier];
    for (uint32_t Index :
         make_range(lower_bound(Own, R.Begin), lower_bound(Own, R.End)))
      Visit(Paths.Arrivals[Index], R.Later);
    for (uint32_t Later : Callees.lookup(R.Later))
      for (uint32_t Earlier : Callees.lookup(R.Earlier)) {
        const Context &Now = Paths.Contexts[Later],
                      &Then = Paths.Contexts[Earlier];
        if (Now.Place != Then.Place || Now.FunctionIndex != Then.FunctionIndex)
          continue;
        Left.push_back({R.End, R.Begin, Earlier, Later});
        // The earlier call's callee may itself have repeated another.
        for (const Repetition &Inner : RepeatedBy[Earlier])
          Left.push_back({Inner.End, Inner.Begin, Inner.Earlier, Later});
      }
  }
}

static void addArrival(Launch &L, const Arrival &A) {
  if (A.BehindRefusal == NoIndex && A.Config.FailedCheck == NoIndex)
    L.Paths.push_back({&A.Config});
  else
    L.Hypothetical.push_back(&A);
}

std::vector<Launch> occupancy::findLaunches(const TracedProgram &C) {
  std::vector<Launch> Launches;
  DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>, size_t> Indices;
  for (const Arrival &A : C.Paths.Arrivals) {
    uint32_t Root = C.Paths.rootOf(A.ContextIndex);
    uint32_t EntryPoint = C.Paths.Contexts[Root].FunctionIndex;
    const GpuCode *Code = C.CodeOf(EntryPoint);
    if (!Code || (C.UnitOf(EntryPoint).Host &&
                  kernelAt(C, A.KernelIndex).IsForOtherGpus))
      continue;
    auto [Entry, IsNew] = Indices.try_emplace(
        {A.Site, A.ContextIndex, A.KernelIndex}, Launches.size());
    if (IsNew)
      Launches.push_back(
          {A.Site, A.ContextIndex, Root, EntryPoint,
           &kernelAt(C, A.KernelIndex), Code,
           placeLaunch(C.Source, C.Paths.Contexts, A.Site, A.ContextIndex,
                       Code->Gpu, [&](uint32_t Index) {
                         return C.UnitOf(Index).Host.has_value();
                       })});
    addArrival(Launches[Entry->second], A);
  }
  forEachRepeatedArrival(C.Paths, [&](const Arrival &A, uint32_t Later) {
    if (auto Same = Indices.find({A.Site, Later, A.KernelIndex});
        Same != Indices.end())
      addArrival(Launches[Same->second], A);
  });

  for (Launch &L : Launches) {
    bool SomePathOptsIn = any_of(L.Paths, [](const Launch::Path &P) {
      return P.Config->OptInBytes.has_value();
    });
    for (Launch::Path &P : L.Paths) {
      P.OtherPathOptsIn = SomePathOptsIn && !P.Config->OptInBytes;
      P.Objections = runChecks(L.subject(C, P));
    }
    if (L.Paths.empty())
      adoptPathsBehindChecks(C, L);
  }
  if (!C.Paths.TestedStatuses.empty())
    dropPathsAfterImpossibleSuccess(C, Launches);
  return Launches;
}
