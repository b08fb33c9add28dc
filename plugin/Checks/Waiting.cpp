//===- Waiting.cpp - Errors that wait for the link ------------------------===//

#include "Checks/Waiting.h"
#include "Checks/Doubts.h"

using namespace llvm;
using namespace occupancy;

static bool callsOtherFiles(const TracedProgram &C, uint32_t EntryPoint) {
  BitVector Called = C.Graph.reachableFrom(EntryPoint);
  return any_of(Called.set_bits(), [&](unsigned Index) {
    const Function &F = C.Source.Functions[Index];
    return F.Blocks.empty() && F.CallEffects == Function::Effects::Arbitrary;
  });
}

/// Unlike an argument, getenv("TILE"), getchar() and x.size(0) are inputs only
/// as far as one file can tell.
static bool mayBeDecidedElsewhere(const TermPool &Terms, TermId Input) {
  Leaf::Reading How = Terms.leaf(Input).Read;
  return How == Leaf::Reading::Field ||
         (How == Leaf::Reading::None &&
          !Terms.derivationOf(Input).Operation.empty());
}

/// A global's constructor in another file may waive the program on this GPU, or
/// allow large clusters.
static bool mayBeAvertedBeforeMain(const Launch::Path &P) {
  return all_of(refusalsOf(P), [](const Objection &O) {
    return O.IsLackOfThisGpu || O.Id == Check::Cluster;
  });
}

/// A test double, or a wrapper, may stand in for cudaLaunchKernel().
static bool mayUseOwnRuntime(const Program &File) {
  return !File.LaunchApis.empty() ||
         any_of(File.Functions, [](const Function &F) {
           return StringRef(F.Symbol).starts_with("__wrap_");
         });
}

bool occupancy::linkMayOverturn(const TracedProgram &C, const Launch &L,
                                const WitnessResult &Witness) {
  return C.LinkFollows &&
         (isExported(C, L) || mayUseOwnRuntime(C.UnitOf(L.EntryPoint).Code) ||
          callsOtherFiles(C, L.EntryPoint) ||
          any_of(refusedPaths(L), mayBeAvertedBeforeMain) ||
          any_of(make_first_range(Witness.Inputs), [&](TermId Input) {
            return mayBeDecidedElsewhere(C.Paths.Terms, Input);
          }));
}

static bool passesExportedFunction(const TracedProgram &C, const Launch &L) {
  return any_of(C.Paths.stackOf(L.ContextIndex), [&](uint32_t Index) {
    return C.Source.Functions[Index].CalledBy == Function::Callers::External;
  });
}

bool occupancy::isMeantToRun(const TracedProgram &C, const Launch &L,
                             Formula Failing, Formula Succeeds,
                             function_ref<bool(TermId)> Passes) {
  constexpr uint64_t MaxSearchSteps = 200'000;
  const Function &Main = C.Source.Functions[L.EntryPoint];
  if (Main.CalledBy != Function::Callers::Main || !C.Paths.Given.empty() ||
      !passesExportedFunction(C, L))
    return false;
  const TermPool &Terms = C.Paths.Terms;
  FormulaPool &Formulas = C.Paths.Formulas;
  Formula Skips = C.Paths.SkipsLoop.lookup(L.Root);
  Formula GivesUp = Formulas.negation(Succeeds);
  WitnessQuery Query{
      .Goal = Formulas.either(Failing, Formulas.either(GivesUp, Skips)),
      .Possible = Failing,
      .Avoidable = Skips,
      .Passes = Passes,
      .Hint = L.Paths.front().Config->Known.get(),
      .WantsNeeded = true,
      .MaxSteps = MaxSearchSteps};
  WitnessResult Found = findWitness(Terms, Formulas, Query);
  // With `tile = 64`, the program may give up just to avoid the launch.
  auto IsUsual = [&](TermId Input) {
    const Leaf &Of = Terms.leaf(Input);
    Wide Value = Found.Inputs.lookup(Input);
    bool HasNoArguments = Value == 1 && !Main.Parameters.empty() &&
                          Main.Parameters[0].Name != NoIndex &&
                          Of.Name == C.Source.Names[Main.Parameters[0].Name];
    bool IsAbsentOption = Of.Read == Leaf::Reading::Option
                              ? Value == 0
                              : Of.Read == Leaf::Reading::Field && Value == -1;
    bool IsSetVariable =
        Value && Terms.derivationOf(Input).Operation == "getenv";
    return (Terms[Input].Type.IsPointer && !IsSetVariable) || HasNoArguments ||
           IsAbsentOption;
  };
  return Found.IsFound && all_of(Found.Needed, IsUsual);
}

static Finding asWarning(Finding F, const Twine &Why) {
  F.Result = Verdict::MayFail;
  for (Problem &P : F.Problems)
    if (P.Certainty == Problem::Kind::Certain) {
      P.Certainty = Problem::Kind::Possible;
      P.Notes.push_back({F.Where, ("not an error, because " + Why).str()});
    }
  return F;
}

void occupancy::keepUnsettledErrors(
    ArrayRef<const Unit *> Units, const LinkScope &Scope,
    MutableArrayRef<std::optional<Judgement>> Results) {
  struct Callers {
    bool Reach = false, Fail = false, KeepError = false;
  };
  std::map<std::tuple<Location, std::string, Arch>, Callers> ByLaunch;
  auto CallersOf = [&](const Finding &F) -> Callers & {
    return ByLaunch[{F.Where, F.KernelName, F.Gpu}];
  };
  for (const std::optional<Judgement> &Result : Results)
    if (Result)
      for (const Finding &F : Result->Findings) {
        Callers &Some = CallersOf(F);
        Some.Reach |= F.Result != Verdict::Unreachable;
        Some.Fail |= F.Result == Verdict::Fails;
        Some.KeepError |= F.KeepsWaitingError;
      }
  for (auto [U, Result] : zip(Units, Results))
    for (const Finding &F : U->Result.Findings) {
      if (F.Result != Verdict::Fails || !F.AwaitsLink || CallersOf(F).Fail)
        continue;
      std::vector<Finding> &Kept = Result->Findings;
      if (CallersOf(F).KeepError)
        Kept.push_back(F);
      else if (!CallersOf(F).Reach &&
               Scope.WaitingLibraryObjects.contains(U->Object))
        Kept.push_back(asWarning(F, "this program does not get here; others "
                                    "that use the library may"));
      else
        continue;
      Kept.back().AwaitsLink = Scope.LinkFollows;
    }
}

void occupancy::doubtReplacedLaunches(
    const LinkScope &Scope, MutableArrayRef<std::optional<Judgement>> Results) {
  if (Scope.ReplacedLaunchFunction.empty())
    return;
  for (std::optional<Judgement> &Result : Results)
    if (Result)
      for (Finding &F : Result->Findings)
        if (F.Result == Verdict::Fails)
          F = asWarning(std::move(F), "the program has its own version of " +
                                          Scope.ReplacedLaunchFunction);
}
