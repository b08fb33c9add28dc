//===- Contexts.cpp - One finding for the callers that agree --------------===//

#include "Checks/Contexts.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace occupancy;

/// A message lists four, and then says that there are more.
constexpr size_t MaxOtherCallers = 8;
/// Beyond this, results with one verdict are merged though their sizes differ.
constexpr size_t MaxDistinctResults = 64;

/// Beyond this, entry points with the same limits share a finding.
constexpr size_t MaxEntryPointsApart = 2;

static void addOtherCaller(Finding &F, const Location &Call) {
  if (Call.isValid() && !F.Context.empty() && Call != F.Context.back().Where &&
      F.OtherCallers.size() < MaxOtherCallers &&
      !is_contained(F.OtherCallers, Call))
    F.OtherCallers.push_back(Call);
}

ContextCounter::ContextCounter(const Program &Source, const Walk &Paths)
    : Source(Source), Contexts(Paths.Contexts) {
  for (const Repetition &R : Paths.Repetitions)
    RepeatsOf[R.Earlier].insert(R.Later);
}

uint64_t ContextCounter::countOf(uint32_t ContextIndex) {
  uint32_t Caller = Contexts[ContextIndex].Caller;
  if (Caller == NoIndex || RepeatsOf.empty())
    return 1;
  if (auto [Known, IsNew] = Counts.try_emplace(ContextIndex, 1); !IsNew)
    return Known->second;
  uint64_t Count = countOf(Caller);
  for (uint32_t Repeat : RepeatsOf.lookup(ContextIndex))
    Count = SaturatingAdd(Count, countOf(Contexts[Repeat].Caller));
  return Counts[ContextIndex] = Count;
}

void ContextCounter::addRepeats(uint32_t ContextIndex, Finding &F) {
  F.NumContexts = countOf(ContextIndex);
  for (uint32_t At = ContextIndex; At != NoIndex; At = Contexts[At].Caller)
    for (uint32_t Repeat : RepeatsOf.lookup(At)) {
      while (Contexts[Contexts[Repeat].Caller].Caller != NoIndex)
        Repeat = Contexts[Repeat].Caller;
      addOtherCaller(F, Source.location(Contexts[Repeat].Place));
    }
}

/// Notes may differ: they tell of the witness's own way to the launch.
static bool haveSameProblems(const Finding &A, const Finding &B,
                             bool WithMessages) {
  return A.AwaitsLink == B.AwaitsLink &&
         A.KeepsWaitingError == B.KeepsWaitingError &&
         llvm::equal(A.Problems, B.Problems,
                     [&](const Problem &X, const Problem &Y) {
                       return std::tie(X.Id, X.Certainty, X.IsSuppressed) ==
                                  std::tie(Y.Id, Y.Certainty, Y.IsSuppressed) &&
                              (!WithMessages ||
                               std::tie(X.Message, X.FailingInput) ==
                                   std::tie(Y.Message, Y.FailingInput));
                     });
}

static bool haveSameLimits(const Finding &A, const Finding &B) {
  return llvm::equal(A.Requires, B.Requires,
                     [](const Requirement &X, const Requirement &Y) {
                       return std::tie(X.Text, X.Id, X.IsExact) ==
                              std::tie(Y.Text, Y.Id, Y.IsExact);
                     });
}

static bool agree(const Finding &A, const Finding &B, bool InOneEntryPoint) {
  auto Result = [](const Finding &F) {
    return std::tie(F.Reason, F.Block, F.DynamicSharedBytes, F.MostThreads,
                    F.OccupancyPercent, F.Lost, F.HasAllLimits);
  };
  return Result(A) == Result(B) && haveSameLimits(A, B) &&
         (!InOneEntryPoint || A.Requires.empty() ||
          A.EntryPoint == B.EntryPoint) &&
         haveSameProblems(A, B, true);
}

static void addEntryPoints(Finding &Into, Finding From) {
  From.OtherEntryPoints.push_back(
      {From.EntryPoint,
       From.Context.empty() ? From.Where : From.Context.back().Where});
  for (NamedPlace &New : From.OtherEntryPoints)
    if (New.Name != Into.EntryPoint &&
        none_of(Into.OtherEntryPoints,
                [&](const NamedPlace &Old) { return Old.Name == New.Name; }))
      Into.OtherEntryPoints.push_back(std::move(New));
}

/// Makes the sizes of \p Into hold for \p Other as well.
static void generalize(Finding &Into, const Finding &Other) {
  if (!haveSameLimits(Into, Other)) {
    Into.Requires.clear();
    Into.HasAllLimits = false;
    if (Into.Result == Verdict::Unknown && Into.Reason.empty())
      Into.Reason = "it has too many callers to list, and their limits differ";
  }
  if (!Other.HasAllLimits && Into.HasAllLimits) {
    Into.HasAllLimits = false;
    std::tie(Into.Reason, Into.Lost) = std::tie(Other.Reason, Other.Lost);
  }
  if (Into.Block != Other.Block) {
    Into.Block.reset();
    Into.OccupancyPercent.reset();
  }
  if (Into.DynamicSharedBytes != Other.DynamicSharedBytes)
    Into.DynamicSharedBytes.reset();
  // The grid decides no verdict by itself, so agree() lets it differ.
  if (Into.GridBlocks != Other.GridBlocks)
    Into.GridBlocks.reset();
  Into.MostThreads = Into.MostThreads && Other.MostThreads
                         ? std::max(Into.MostThreads, Other.MostThreads)
                         : std::nullopt;
  if (Into.OccupancyPercent && Other.OccupancyPercent &&
      Other.OccupancyPercent < Into.OccupancyPercent)
    std::tie(Into.OccupancyPercent, Into.BlocksPerSm, Into.LimitedBy) =
        std::tie(Other.OccupancyPercent, Other.BlocksPerSm, Other.LimitedBy);
}

void FindingMerger::add(Finding New) {
  auto &Similar = Indices[{New.Where, New.KernelName, New.KernelSymbol, New.Gpu,
                           New.Result}];
  auto *Same = find_if(
      Similar, [&](size_t At) { return agree(Findings[At], New, true); });
  if (Same == Similar.end() && Similar.size() >= MaxEntryPointsApart)
    Same = find_if(Similar,
                   [&](size_t At) { return agree(Findings[At], New, false); });
  if (Same == Similar.end() && Similar.size() >= MaxDistinctResults)
    Same = find_if(Similar, [&](size_t At) {
      return haveSameProblems(Findings[At], New, false);
    });
  if (Same == Similar.end()) {
    Similar.push_back(Findings.size());
    Findings.push_back(std::move(New));
    return;
  }

  Finding &Kept = Findings[*Same];
  if (New.Context.size() < Kept.Context.size())
    std::swap(Kept, New);
  generalize(Kept, New);
  Kept.NumContexts = SaturatingAdd(Kept.NumContexts, New.NumContexts);
  if (!New.Context.empty())
    addOtherCaller(Kept, New.Context.back().Where);
  for (const Location &Call : New.OtherCallers)
    addOtherCaller(Kept, Call);
  if (Kept.Result < Verdict::Fits)
    addEntryPoints(Kept, std::move(New));
}
