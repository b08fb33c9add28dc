//===- Proof.cpp - When a refusal is an error -----------------------------===//

#include "Checks/Proof.h"
#include "Checks/DoubtfulInputs.h"
#include "Checks/Doubts.h"
#include "Checks/Samples.h"
#include "Checks/Waiting.h"
#include "Library/CallNames.h"
#include "Values/Witness.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace occupancy;
using Result = Proof::Result;

/// Once the searches for a site have taken this long, its other contexts get
/// few steps.
constexpr uint64_t SearchStepsPerSite = 12'000'000, FewSearchSteps = 50'000;

namespace {
/// Proves the launches of one entry point.
class Prover {
public:
  Prover(const TracedProgram &C, ArrayRef<const Launch *> Launches);
  Proof prove(const Launch &L);

private:
  Proof search(const Launch &L, bool HingesOnThisGpu, bool TrustsLibraries);
  WitnessResult searchWithinBudget(const Launch &L, WitnessQuery Query);
  bool startsAtMain(const Launch &L) const {
    return C.Source.Functions[L.EntryPoint].CalledBy == Function::Callers::Main;
  }
  bool isErrorCheck(uint32_t Variable) const;
  /// Whether \p Status is of a launch that may be refused, and that the program
  /// may be able to do without.
  bool isOfProbe(TermId Status);
  bool isProbedFirst(const Launch &L, const WitnessResult &Witness) const;
  /// Whether a proof may take \p Status to be zero.
  bool isTakenToPass(TermId Status) {
    return Statuses.onlyStopsWork(Status) && !isOfProbe(Status);
  }
  /// The runs that take one of the paths for which \p Counts holds, if all that
  /// get to the launch do. Otherwise Never.
  Formula findFailing(const Launch &L,
                      function_ref<bool(const Launch::Path &)> Counts);
  bool isDoomed(const Launch &L);
  Formula withoutLibraryTests(Formula F);
  Formula findAlternatives(const Launch &L) const;

  const TracedProgram &C;
  ArrayRef<const Launch *> Launches;
  StatusUses Statuses;
  /// For the launches that every run is refused at: which runs get there.
  DenseMap<const Launch *, Formula> Failing;
  /// Those of them that another GPU may run.
  DenseSet<const Launch *> FailingOnThisGpu;
  /// The statuses in which a refusal may show.
  DenseSet<TermId> RefusedStatuses;
  DenseMap<TermId, bool> IsProbeByStatus;
  DenseMap<Formula, Formula> WithoutErrorChecks;
  DenseMap<uint32_t, uint64_t> StepsBySite;
};
} // namespace

static bool isBehindCheck(const Launch &L) {
  return L.Paths.front().Config->FailedCheck != NoIndex;
}

static bool isLikelyRefused(const Launch::Path &P) {
  return any_of(P.Objections, [](const Objection &O) {
    return O.Strength <= Objection::Kind::Likely;
  });
}

static bool isRefusedByAllGpus(const Launch::Path &P) {
  return any_of(refusalsOf(P),
                [](const Objection &O) { return !O.IsLackOfThisGpu; });
}

/// With a radius of 0, `if (halo_) fill<<<Radius, 256>>>();` is meant to be
/// skipped.
static bool isEmptyLaunch(const Launch::Path &P) {
  return any_of(refusalsOf(P), isEmptyGrid);
}

/// Nearly every grid is too large for some input, and no probe is about that.
static bool mayRefuseBlock(const Launch::Path &P) {
  return P.isRefused() || any_of(P.Objections, [](const Objection &O) {
           return O.Strength <= Objection::Kind::Undecided &&
                  O.Culprit != Objection::Part::Grid;
         });
}

Prover::Prover(const TracedProgram &C, ArrayRef<const Launch *> Launches)
    : C(C), Launches(Launches), Statuses(C.Paths, Launches) {
  SmallVector<TermId> Refused;
  for (const Launch *L : Launches) {
    for (const Launch::Path &P : refusedPaths(*L))
      Refused.push_back(P.Config->Status);
    if (L->isDoubtful())
      continue;
    if (Formula Runs = findFailing(*L, isRefusedByAllGpus); Runs != Never) {
      Failing[L] = Runs;
    } else if (Runs = findFailing(*L, std::mem_fn(&Launch::Path::isRefused));
               Runs != Never) {
      Failing[L] = Runs;
      FailingOnThisGpu.insert(L);
    }
  }
  RefusedStatuses.insert_range(Statuses.withLaterOnes(Refused));
}

Formula Prover::findFailing(const Launch &L,
                            function_ref<bool(const Launch::Path &)> Counts) {
  FormulaPool &Formulas = C.Paths.Formulas;
  Formula Refused = Never;
  for (const Launch::Path &P : make_filter_range(L.Paths, Counts))
    Refused = Formulas.either(Refused, P.Config->Conditions);
  auto IsNoErrorCheck = [&](uint32_t Of) { return !isErrorCheck(Of); };
  // A run may pass several times, and one bad trip of a loop is enough, even
  // if an error check in an earlier trip could have stopped the loop.
  auto IsCovered = [&](const Launch::Path &P) {
    return Counts(P) || Formulas.implies(P.Config->Conditions, Refused) ||
           Formulas.implies(
               P.Config->Conditions,
               Formulas.project(Refused, IsNoErrorCheck, WithoutErrorChecks));
  };
  return Refused != Never && all_of(L.Paths, IsCovered) ? Refused : Never;
}

bool Prover::isErrorCheck(uint32_t Variable) const {
  const TermPool &Terms = C.Paths.Terms;
  const auto &Tests = C.Paths.Formulas.condition(Variable).Tests;
  bool OnlyStops = !Tests.empty();
  for (TermId Test : make_second_range(Tests))
    forEachLeaf(Terms, Test, [&](TermId Id) {
      OnlyStops &=
          Terms.is(Id, Leaf::Kind::Status) && Statuses.onlyStopsWork(Id);
    });
  return OnlyStops;
}

/// After `probe<<<1, n>>>(); if (cudaGetLastError()) return onHost();`, what
/// follows runs only with sizes that work.
bool Prover::isOfProbe(TermId Status) {
  auto [Entry, IsNew] = IsProbeByStatus.try_emplace(Status);
  if (!IsNew)
    return Entry->second;
  for (const Launch *L : Launches)
    for (const Launch::Path &P : L->Paths)
      if (P.Config->Status == Status && mayRefuseBlock(P) &&
          (Statuses.looksForRefusal(Status) ||
           findPossibleFallback(C, *L, *P.Config, Statuses)))
        return Entry->second = true;
  // A kernel can fail on purpose: `if (cudaDeviceSynchronize()) puts("SKIP");`
  auto ComesBefore = [&](const Launch *L) {
    return !L->Paths.empty() && L->Paths.front().Config->Status <= Status;
  };
  const HostWork *Work =
      any_of(Launches, ComesBefore) ? Statuses.findWorkAfter(Status) : nullptr;
  return Entry->second = Work && Work->Is == HostWork::Kind::Announcement;
}

/// Whether an earlier launch tries out an input that \p L needs:
///
///   noop<<<1, threads>>>();
///   if (cudaGetLastError() == cudaErrorInvalidValue) exit(2);
bool Prover::isProbedFirst(const Launch &L,
                           const WitnessResult &Witness) const {
  DenseSet<TermId> Tried;
  for (const Launch *Other : Launches)
    for (const Launch::Path &P : Other->Paths)
      if (Other != &L && P.Config->Status < L.Paths.back().Config->Status &&
          mayRefuseBlock(P) && Statuses.looksForRefusal(P.Config->Status))
        for (const Quantity *Size : P.Config->sizes())
          insertLeaves(C.Paths.Terms, Size->Term, Tried);
  return any_of(Witness.Needed,
                [&](TermId Input) { return Tried.contains(Input); });
}

/// The runs that make another launch instead of \p L.
Formula Prover::findAlternatives(const Launch &L) const {
  FormulaPool &Formulas = C.Paths.Formulas;
  Formula Instead = Never;
  for (const Launch *Other : Launches)
    for (const Launch::Path &P : Other->Paths)
      if (!P.isRefused() &&
          Formulas.both(P.Config->Conditions, Failing.at(&L)) == Never)
        Instead = Formulas.either(Instead, P.Config->Conditions);
  return Instead;
}

WitnessResult Prover::searchWithinBudget(const Launch &L, WitnessQuery Query) {
  uint64_t &Steps = StepsBySite[L.Site];
  if (Steps > SearchStepsPerSite)
    Query.MaxSteps = FewSearchSteps;
  WitnessResult Found = findWitness(C.Paths.Terms, C.Paths.Formulas, Query);
  Steps += Found.Steps;
  return Found;
}

/// A library is full of tests of lost values, such as
/// `if (Count < 1) abort();`. If they can only keep main from succeeding, the
/// program cannot work whichever way they go.
bool Prover::isDoomed(const Launch &L) {
  if (!startsAtMain(L) || !C.Paths.Given.empty())
    return false;
  Formula Succeeds = Statuses.succeeds();
  return (Succeeds != Never || isBehindCheck(L)) &&
         C.Paths.Formulas.implies(Succeeds, Failing.at(&L));
}

Formula Prover::withoutLibraryTests(Formula F) {
  FormulaPool &Formulas = C.Paths.Formulas;
  auto IsKept = [&](uint32_t Variable) {
    return !Formulas.condition(Variable).IsInLibrary;
  };
  DenseMap<Formula, Formula> Done;
  return Formulas.project(F, IsKept, Done);
}

/// Says which inputs lead to the launch, if it takes some and all are numbers;
/// or that it takes only a caller.
static Note describeWitness(const TracedProgram &C, const Launch &L,
                            const WitnessResult &Witness) {
  const TermPool &Terms = C.Paths.Terms;
  SmallVector<std::string> Values;
  StringSet<> Names;
  for (TermId Input : Witness.Needed) {
    const Leaf &Of = Terms.leaf(Input);
    ScalarType Type = Terms[Input].Type;
    if (Of.Name.empty() || !Names.insert(Of.Name).second || Type.IsPointer ||
        Type.IsFloat || Of.Read == Leaf::Reading::Spelling)
      return {};
    Wide Value = Witness.Inputs.lookup(Input);
    Values.push_back(Of.Name.str() + " = " +
                     (Type != BoolType ? toString(Value)
                      : Value          ? "true"
                                       : "false"));
  }
  if (Values.empty() && !C.LinkFollows && C.Outside.isUnused(L.EntryPoint))
    return {L.Shown.Blank.Where,
            "nothing in the program calls '" +
                C.Source.Functions[L.EntryPoint].Name +
                "' yet, but the launch fails for any caller"};
  if (Values.empty() || !C.Paths.Given.empty())
    return {};
  return {L.Shown.Blank.Where,
          "the launch is reached with " + join(Values, " and ")};
}

Proof Prover::search(const Launch &L, bool HingesOnThisGpu,
                     bool TrustsLibraries) {
  FormulaPool &Formulas = C.Paths.Formulas;
  // If every run that succeeds comes here, an error before it changes nothing.
  bool IsUnavoidable = Statuses.succeeds() != Never &&
                       Formulas.implies(Statuses.succeeds(), Failing.at(&L));
  auto Passes = [&](TermId Status) {
    return (IsUnavoidable && !RefusedStatuses.contains(Status)) ||
           isTakenToPass(Status);
  };
  auto Alternatives = [&] { return findAlternatives(L); };
  WitnessQuery Query{.Goal = Failing.at(&L),
                     .Alternatives = Alternatives,
                     .Succeeds = Statuses.succeeds(),
                     .Passes = Passes,
                     .Given = C.Paths.Given.getArrayRef(),
                     .ChoosesInputs = !HingesOnThisGpu,
                     .TrustsPrivateNumbers =
                         none_of(refusedPaths(L), isEmptyLaunch),
                     .WantsNeeded = true};
  if (TrustsLibraries)
    Query.Goal = withoutLibraryTests(Query.Goal);
  for (const Launch::Path &P : refusedPaths(L))
    Query.Hint = Query.Hint ? Query.Hint : P.Config->Known.get();
  append_range(Query.Sizes, L.sizeTerms());
  auto Certain = [&](const WitnessResult &Witness) {
    if (std::optional<Proof> Doubt =
            findDoubtfulInputs(C, L, Witness, Query.Goal))
      return *Doubt;
    if (isProbedFirst(L, Witness))
      return doubted(C, L,
                     "an earlier launch tries out the same input, and the "
                     "program expects that it may be refused");
    return findLaterHandler(C, L, Statuses)
        .value_or(Proof{Result::Certain, describeWitness(C, L, Witness),
                        linkMayOverturn(C, L, Witness)});
  };
  WitnessResult Own = searchWithinBudget(L, Query);
  if (Own.IsFound)
    return Certain(Own);

  // If all instantiations at this place fail, it does not matter which runs.
  Query.Possible = Query.Goal;
  // And loops are assumed to end, even where the analysis sees further.
  Query.Avoidable = C.Paths.Hangs.lookup(L.Root);
  Query.Goal = Formulas.either(Query.Goal, Query.Avoidable);
  for (const Launch *Other : Launches)
    if (Other != &L && Other->Shown.Blank.Where == L.Shown.Blank.Where &&
        Failing.contains(Other) &&
        none_of(Other->Paths, [&](const Launch::Path &P) {
          return isOfProbe(P.Config->Status);
        })) {
      Query.Goal = Formulas.either(Query.Goal, Failing.at(Other));
      append_range(Query.Sizes, Other->sizeTerms());
    }
  if (Query.Goal != Query.Possible)
    if (WitnessResult Shared = searchWithinBudget(L, Query); Shared.IsFound)
      return Certain(Shared);
  Proof Missing = explainMissingWitness(C, L, Own, Query.ChoosesInputs);
  Missing.Unreached = Failing.at(&L);
  return Missing;
}

Proof Prover::prove(const Launch &L) {
  auto Suspect = make_filter_range(L.Paths, isLikelyRefused);
  if (Suspect.empty())
    return {};
  if (all_of(Suspect, [&](const Launch::Path &P) {
        return any_of(Statuses.withLaterOnes(P.Config->Status),
                      [&](TermId Status) {
                        return Statuses.isHandled(P.Config->Conditions, Status);
                      });
      }))
    return {Result::Handled};
  if (!Failing.contains(&L))
    return {Result::NotEveryRun,
            doubted(C, L, "the analysis cannot rule out sizes that work")
                .Explanation};
  auto Refused = refusedPaths(L);
  for (const Launch::Path &P : Refused)
    if (std::optional<Proof> Fallback =
            findPossibleFallback(C, L, *P.Config, Statuses))
      return *Fallback;
  if (std::optional<Proof> Excused = findExcusedEmptyGrid(C, L, Statuses))
    return *Excused;

  if (startsAtMain(L))
    if (std::optional<Proof> Ended = findEndBeforeMain(C, L))
      return *Ended;
  if (C.Paths.Given.empty() && Statuses.failsAnyway(Failing.at(&L)))
    return doubted(C, L,
                   "main returns a failure even if the launch works, so this "
                   "may be a test that is meant to end another way");

  bool HingesOnThisGpu = FailingOnThisGpu.contains(&L);
  if (C.Paths.Contexts[L.Root].HasUnfollowedCaller ||
      mayBePassedOver(C, L, Statuses)) {
    // std::thread calls its function from _M_run(), which no user knows of.
    const std::string &Name = C.Source.Functions[L.EntryPoint].Name;
    return doubted(C, L,
                   "the analysis cannot tell whether " +
                       (StringRef(Name).starts_with("_M_") ? "this function"
                                                           : "'" + Name + "'") +
                       " is called, or with what");
  }
  if (std::optional<Proof> TurnedOff = findOnlyDeadCalls(C, L))
    return *TurnedOff;
  if (std::optional<Proof> Replaced = findWeakFunction(C, L))
    return *Replaced;
  if (HingesOnThisGpu && !startsAtMain(L))
    return doubted(
        C, L,
        "other GPUs can run the launch, and a caller may check the GPU first");
  bool IsReturned = any_of(Refused, [&](const Launch::Path &P) {
    return C.Paths.ReturnedStatuses.contains(P.Config->Status);
  });
  if (IsReturned && soundsLikeQuestion(C.Source.Functions[L.EntryPoint].Name))
    return doubted(C, L,
                   "the function may only be asking whether the launch works");
  if ((IsReturned && C.LinkFollows) || (isBehindCheck(L) && !startsAtMain(L)))
    return doubted(C, L, "a caller may notice the failure, and fall back");
  if (!C.LinkFollows && C.Source.Functions[L.EntryPoint].IsInstantiation &&
      C.Outside.isUnused(L.EntryPoint))
    return doubted(C, L,
                   "nothing in the program calls this instantiation of '" +
                       C.Source.Functions[L.EntryPoint].Name + "'");
  if (C.KnowsExports && C.Outside.isUnused(L.EntryPoint))
    return doubted(C, L,
                   "the library neither exports nor calls '" +
                       C.Source.Functions[L.EntryPoint].Name + "'");
  bool IsDoomed = !HingesOnThisGpu && isDoomed(L);
  // Only the link shows whether a function in another file calls exit(0).
  bool TrustsLibraries = IsDoomed && !C.LinkFollows;
  auto Keeps = [&] {
    return !HingesOnThisGpu &&
           isMeantToRun(C, L, Failing.at(&L), Statuses.succeeds(),
                        [&](TermId Status) { return isTakenToPass(Status); });
  };
  if (std::optional<Proof> Validated = findValidator(
          C, L, /*InLibraries=*/!TrustsLibraries && !isBehindCheck(L))) {
    Validated->KeepsWaitingError = Keeps();
    return *Validated;
  }
  Proof Found = search(L, HingesOnThisGpu, TrustsLibraries);
  if (Found.Is != Result::Certain) {
    Found.KeepsWaitingError = Found.KeepsWaitingError || Keeps();
    Found.AwaitsLink |= IsDoomed && C.LinkFollows;
  }
  Found.HingesOnThisGpu = HingesOnThisGpu;
  Found.GoesOn = startsAtMain(L) && any_of(Refused, [&](const Launch::Path &P) {
                   return Statuses.goesOnAfter(P.Config->Status);
                 });
  return Found;
}

static bool isCalledInOwnFile(const TracedProgram &C, uint32_t Index) {
  auto Calls = [&](const Block &B) {
    return any_of(B.Instructions, [&](const Instruction &I) {
      return I.Op == Opcode::Call && I.Target == Index;
    });
  };
  return any_of(C.Graph.callersOf(Index), [&](uint32_t Caller) {
    return &C.UnitOf(Caller) == &C.UnitOf(Index) &&
           any_of(C.Source.Functions[Caller].Blocks, Calls);
  });
}

/// An external function is judged for unseen callers too. But if its own file
/// calls it, and never certainly into the failure, others presumably take the
/// same care: `if (fits(2048)) launch2048();`.
static void deferToVisibleCallers(const TracedProgram &C,
                                  ArrayRef<Launch> Launches,
                                  MutableArrayRef<Proof> Proofs) {
  DenseMap<const Unit *, SmallVector<uint32_t>> Roots;
  for (const Context &Root : C.Paths.Contexts)
    if (Root.Caller == NoIndex)
      Roots[&C.UnitOf(Root.FunctionIndex)].push_back(Root.FunctionIndex);
  DenseMap<const Unit *, BitVector> Called;
  auto HasCallers = [&](uint32_t Index) {
    const Unit *Owner = &C.UnitOf(Index);
    auto [Entry, IsNew] = Called.try_emplace(Owner);
    if (IsNew)
      Entry->second = C.Graph.reachableFrom(Roots[Owner]);
    // `m.def("blur", &blur)` is no call, and takes no care.
    return C.Source.Functions[Index].CalledBy == Function::Callers::External &&
           Entry->second[Index] &&
           (isCalledInOwnFile(C, Index) ||
            !is_contained(C.Paths.EscapedFunctions, Index));
  };

  std::set<std::pair<uint32_t, const LaunchedKernel *>> Proven;
  for (auto [L, P] : zip(Launches, Proofs))
    if (P.Is == Result::Certain && !HasCallers(L.EntryPoint))
      Proven.insert({L.Site, L.Launched});
  for (auto [L, P] : zip(Launches, Proofs))
    if (P.Is == Result::Certain && !Proven.contains({L.Site, L.Launched}))
      P = {Result::Doubted,
           {L.Shown.Blank.Where,
            "not an error, because no call to '" +
                C.Source.Functions[L.EntryPoint].Name +
                "' in this file is certain to reach the failure"},
           C.LinkFollows};
}

std::vector<Proof> occupancy::prove(const TracedProgram &C,
                                    ArrayRef<Launch> Launches) {
  std::vector<Proof> Proofs;
  for (ArrayRef<Launch> Left = Launches; !Left.empty();) {
    ArrayRef<Launch> OfRoot = Left.take_while(
        [&](const Launch &L) { return L.Root == Left.front().Root; });
    Left = Left.drop_front(OfRoot.size());
    if (all_of(OfRoot, [](const Launch &L) {
          return none_of(L.Paths, isLikelyRefused);
        })) {
      Proofs.resize(Proofs.size() + OfRoot.size());
      continue;
    }
    C.Paths.Formulas.forgetResults();
    auto Pointers = to_vector(make_pointer_range(OfRoot));
    Prover Run(C, Pointers);
    for (const Launch &L : OfRoot)
      Proofs.push_back(Run.prove(L));
  }
  if (C.InterpretSample)
    proveBySamples(C, Launches, Proofs);
  if (any_of(Proofs, [](const Proof &P) { return P.Is == Result::Certain; }))
    deferToVisibleCallers(C, Launches, Proofs);
  return Proofs;
}
