//===- Verdicts.cpp - From a trace to findings ----------------------------===//

#include "Checks/Verdicts.h"
#include "Checks/Contexts.h"
#include "Checks/Derivation.h"
#include "Checks/Weighing.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace occupancy;

namespace {
class VerdictFinder {
public:
  explicit VerdictFinder(const TracedProgram &C) : C(C) {}
  void run(function_ref<void(uint32_t, Finding)> Report);

private:
  void measure(const Launch &L, Finding &F) const;
  std::optional<Finding> judge(const Launch &L, const Proof &Proven) const;
  std::optional<Finding> behindRefusal(const Launch &L) const;
  Finding begin(const Placement &At, const LaunchedKernel &Launched) const;
  uint32_t ownerOf(const Launch &L) const;

  const TracedProgram &C;
};
} // namespace

void VerdictFinder::measure(const Launch &L, Finding &F) const {
  const Configuration &First = *L.Paths[0].Config;
  auto AllAgree = [&](auto Select) {
    return Select(First).isExact() &&
           all_of(L.Paths, [&](const Launch::Path &P) {
             return Select(*P.Config).is(Select(First).Min);
           });
  };
  F.Block.emplace();
  for (size_t Axis = 0; Axis != 3 && F.Block; ++Axis)
    if (AllAgree([&](const Configuration &X) { return X.Block[Axis]; }))
      (*F.Block)[Axis] = First.Block[Axis].Min;
    else
      F.Block.reset();
  if (AllAgree([](const Configuration &X) { return X.SharedBytes; }))
    F.DynamicSharedBytes = First.SharedBytes.Min;
  F.GridBlocks = 1;
  for (size_t Axis = 0; Axis != 3 && F.GridBlocks; ++Axis)
    if (AllAgree([&](const Configuration &X) { return X.Grid[Axis]; }))
      F.GridBlocks =
          SaturatingMultiply<uint64_t>(*F.GridBlocks, First.Grid[Axis].Min);
    else
      F.GridBlocks.reset();
  if (const Kernel *K = L.Launched->Figures;
      F.GridBlocks && K && K->GridCountsClusters)
    for (uint32_t Blocks : K->ClusterDims.value_or(Dim3{1, 1, 1}))
      F.GridBlocks = SaturatingMultiply<uint64_t>(*F.GridBlocks, Blocks);

  bool AllAreRefused =
      all_of(L.Paths, [](const Launch::Path &P) { return P.isRefused(); });
  F.MostThreads = 0;
  for (const Launch::Path &P : L.Paths) {
    // A size that fails for being negative arrives as a huge one.
    auto MayBeNegative = [&](const Quantity &Axis) {
      return !Axis.isExact() && P.Config->Known &&
             P.Config->Known->rangeAsSize(C.Paths.Terms, Axis.Term).Min < 0;
    };
    std::optional<uint64_t> Most = mostThreads(*P.Config);
    if (F.Result <= Verdict::MayFail && any_of(P.Config->Block, MayBeNegative))
      Most.reset();
    F.MostThreads =
        Most && F.MostThreads ? std::max(Most, F.MostThreads) : std::nullopt;
    // Of several configurations, the lowest occupancy is shown.
    std::optional<Occupancy> Found =
        F.Block ? occupancyOf(L.subject(C, P)) : std::nullopt;
    if (Found && AllAreRefused)
      Found->Percent = Found->BlocksPerSm = 0;
    // Zero is no occupancy, and counts only if nothing launches.
    if (Found && (!F.BlocksPerSm || (Found->BlocksPerSm &&
                                     Found->Percent < *F.OccupancyPercent))) {
      F.OccupancyPercent = Found->Percent;
      F.BlocksPerSm = Found->BlocksPerSm;
      F.LimitedBy = Found->LimitedBy;
    }
  }
}

Finding VerdictFinder::begin(const Placement &At,
                             const LaunchedKernel &Launched) const {
  Finding F = At.Blank;
  F.KernelName = Launched.Name;
  F.KernelWhere = Launched.Where;
  if (Launched.Figures) {
    F.KernelSymbol = Launched.Figures->Symbol;
    F.MaxBlock = maxBlockSize(*Launched.Figures, C.Gpu);
    F.IsEstimate = Launched.Kind == CodeKind::Estimated;
  }
  return F;
}

/// A launch that only a refusal keeps the program from, with nothing instead.
std::optional<Finding> VerdictFinder::behindRefusal(const Launch &L) const {
  for (const Arrival *A : L.Hypothetical) {
    const Refusal *Cause = A->BehindRefusal == NoIndex
                               ? nullptr
                               : &C.Paths.Refusals[A->BehindRefusal];
    if ((Cause && Cause->HasFallback) || A->Config.IsDoubtful ||
        L.Shown.IsExcluded)
      continue;
    for (Objection &O : runChecks(L.subject(C, {&A->Config}))) {
      if (O.Strength > Objection::Kind::Likely)
        continue;
      if (Cause)
        O.note(C.Source.location(Cause->Place),
               "this call reports the problem, and the program then skips the "
               "launch with no fallback");
      else
        O.note(C.Source.location(A->Config.FailedCheck), FailedCheckNote);
      Finding F = begin(L.Shown, *L.Launched);
      F.Result = Verdict::MayFail;
      F.Problems.push_back(present(O, Problem::Kind::Possible, L.Shown));
      return F;
    }
  }
  return std::nullopt;
}

std::optional<Finding> VerdictFinder::judge(const Launch &L,
                                            const Proof &Proven) const {
  if (L.Paths.empty())
    return behindRefusal(L);
  if (L.isDoubtful())
    return std::nullopt;
  Finding F = begin(L.Shown, *L.Launched);
  if (L.Shown.IsExcluded) {
    F.Result = Verdict::Unreachable;
    F.Reason = "a comment limits it to other GPUs";
    return F;
  }
  weigh(C, L, Proven, F);
  measure(L, F);
  F.EntryPoint = C.Source.Functions[L.EntryPoint].Name;
  F.IsUnmatched = L.Launched->IsUnmatched;
  F.AwaitsLink = F.Result == Verdict::Fails
                     ? Proven.AwaitsLink
                     : F.AwaitsLink || L.Launched->AwaitsLink;
  F.KeepsWaitingError = Proven.KeepsWaitingError;
  if (L.Launched->IsAllCodeMissing)
    requireKernelImage(F, C.LinkFollows);
  return F;
}

/// The function in whose file a finding is kept, and under whose options. That
/// is the outermost one in a CUDA file, so a dependency that only warns still
/// does so when main.cpp calls it.
uint32_t VerdictFinder::ownerOf(const Launch &L) const {
  uint32_t Owner = L.EntryPoint;
  for (uint32_t At = L.ContextIndex; At != NoIndex;
       At = C.Paths.Contexts[At].Caller)
    if (uint32_t Index = C.Paths.Contexts[At].FunctionIndex;
        !C.UnitOf(Index).Host && C.CodeOf(Index))
      Owner = Index;
  return Owner;
}

void VerdictFinder::run(function_ref<void(uint32_t, Finding)> Report) {
  std::vector<Launch> Launches = findLaunches(C);
  std::vector<Proof> Proofs = prove(C, Launches);
  DenseSet<uint32_t> Reported;
  ContextCounter Counter(C.Source, C.Paths);
  uint32_t Root = NoIndex;
  for (auto [L, Proven] : zip(Launches, Proofs)) {
    if (std::exchange(Root, L.Root) != L.Root)
      C.Paths.Formulas.forgetResults();
    if (std::optional<Finding> F = judge(L, Proven)) {
      Reported.insert(L.Site);
      Counter.addRepeats(L.ContextIndex, *F);
      if (C.Options.Explain)
        C.Options.Explain(*F, [this, &L = L] { return deriveSizes(C, L); });
      Report(ownerOf(L), std::move(*F));
    }
  }

  for (auto [Index, Site] : enumerate(C.Source.Sites)) {
    const GpuCode *Code = C.CodeOf(Site.Owner);
    StringRef Lost = C.Paths.LostSites.lookup(Index);
    if (!Code || (Lost.empty() && Reported.contains(Index)))
      continue;
    Finding F =
        begin(placeLaunch(C.Source, {}, Index, NoIndex, Code->Gpu, nullptr),
              kernelAt(C, Site.NamedKernel));
    F.Result = Lost.empty() ? Verdict::Unreachable : Verdict::Unknown;
    F.Reason = Lost.empty()
                   ? "no code in this file reaches the launch on this GPU"
                   : Lost;
    // A library's launch that the user's code never reaches is of no interest.
    if (F.IsThirdParty && Lost.empty())
      continue;
    if (C.Options.Explain)
      C.Options.Explain(F, [] { return std::vector<Note>(); });
    Report(Site.Owner, std::move(F));
  }
}

void occupancy::findVerdicts(const TracedProgram &C,
                             function_ref<void(uint32_t, Finding)> Report) {
  VerdictFinder(C).run(Report);
}
