//===- Doubts.cpp - Why a refusal is no error -----------------------------===//

#include "Checks/Doubts.h"
#include "Checks/LostValues.h"
#include "Library/CallNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace occupancy;
using Result = Proof::Result;

constexpr StringLiteral HandlerMayMakeUp =
    "this handler runs when the program ends, and may expect the failure or "
    "make up for it";

Proof occupancy::doubted(const TracedProgram &C, const Launch &L,
                         const Twine &Why, uint32_t Place) {
  bool HasPlace = Place != NoIndex && !C.Source.Places[Place].IsThirdParty;
  return {Result::Doubted,
          {HasPlace ? C.Source.location(Place) : L.Shown.Blank.Where,
           ("not an error, because " + Why).str()}};
}

std::optional<Proof> occupancy::findValidator(const TracedProgram &C,
                                              const Launch &L,
                                              bool InLibraries) {
  for (const Launch::Path &P : refusedPaths(L))
    for (const ShownNumber &Shown : C.Paths.Shown.entriesOf(P.Config->Shown)) {
      auto MayBeSizeOf = [&](const Objection &O) {
        if (!Shown.Number)
          return true;
        if (!O.Amount || *O.Amount == 0 || *Shown.Number <= 0)
          return O.Amount == 0u && Shown.Number == 0;
        // A grid is a count divided by a block size.
        return O.Culprit == Objection::Part::Grid
                   ? uint64_t(*Shown.Number) >= *O.Amount
                   : *O.Amount % *Shown.Number == 0;
      };
      bool IsInLibrary =
          Shown.Place == NoIndex || C.Source.Places[Shown.Place].IsThirdParty;
      if ((IsInLibrary && !InLibraries) || !all_of(refusalsOf(P), MayBeSizeOf))
        continue;
      std::string What = Shown.Number ? "the value " + itostr(*Shown.Number)
                                      : "a value that may be the size";
      Proof Found =
          doubted(C, L,
                  (Shown.IsTested ? "this call comes after a test of "
                                  : "this call is passed ") +
                      What + ", and might reject it by exiting or throwing",
                  Shown.Place);
      Found.AwaitsLink = C.LinkFollows;
      return Found;
    }
  return std::nullopt;
}

/// Whether some launch is more likely to run if the error code \p Found is set.
static bool launchesAfterError(const Trace &Paths, TermId Found) {
  Evaluator Failed(Paths.Terms, Paths.Formulas),
      Passed(Paths.Terms, Paths.Formulas);
  Failed.assume(Found, AnyError);
  Passed.assume(Found, Range::exactly(0));
  return any_of(Paths.Arrivals, [&](const Arrival &A) {
    Truth After = Failed.holds(A.Config.Conditions),
          Otherwise = Passed.holds(A.Config.Conditions);
    return After != Otherwise && After != Truth::False &&
           Otherwise != Truth::True;
  });
}

/// Whether an entry point leaves \p Status where one that falls back looks.
static bool isLeftForFallback(const Trace &Paths, TermId Status) {
  return any_of(Paths.SlotsOfStatuses.lookup(Status),
                [&](Walk::StatusSlot Slot) {
                  auto Found = Paths.FoundInSlots.find(Slot);
                  return Found != Paths.FoundInSlots.end() &&
                         any_of(Found->second, [&](TermId Code) {
                           return launchesAfterError(Paths, Code);
                         });
                });
}

std::optional<Proof>
occupancy::findPossibleFallback(const TracedProgram &C, const Launch &L,
                                const Configuration &Refused,
                                StatusUses &Statuses) {
  bool IsStartup =
      C.Source.Functions[L.EntryPoint].CalledBy == Function::Callers::Startup;
  for (TermId Status : Statuses.withLaterOnes(Refused.Status)) {
    if (!Statuses.canAfford(Status))
      return doubted(
          C, L,
          "the program checks whether the launch failed, and what it "
          "does then is too much for the analysis to follow");
    if (Statuses.isHandled(Refused.Conditions, Status) ||
        Statuses.triesAgain(L, Refused.Conditions, Status))
      return doubted(C, L,
                     "the program checks whether the launch failed, and "
                     "also launches in another way");
    if (C.Paths.KeptStatuses.contains(Status) ||
        isLeftForFallback(C.Paths, Status) ||
        (IsStartup && Statuses.goesOnAfter(Status)))
      return doubted(C, L,
                     "the program saves whether the launch failed, and may "
                     "fall back later");
    if (Statuses.mayRecall(Refused.Conditions, Status))
      return doubted(C, L,
                     "the program checks whether the launch failed, and later "
                     "chooses its work by a value that may show the failure");
    if (Statuses.mayLookAtEffect(Refused.Conditions, Status))
      return doubted(C, L,
                     "the program clears the error, and may learn of it from "
                     "what the kernel has not written");
    if (Statuses.mayLookAtCapture(Refused.Conditions, Status))
      return doubted(C, L,
                     "the program may learn of the failure from what its "
                     "stream has not captured");
    if (Statuses.mayExpectText(Refused.Conditions, Status))
      return doubted(C, L,
                     "the program may be a test that expects the error's text");
    if (Statuses.failsWithoutError(Refused.Conditions, Status))
      return doubted(C, L,
                     "the program may be a test that expects the error: it "
                     "throws, or says that it failed, if there is none");
    if (Statuses.mayExpectCount(Refused.Conditions, Status)) {
      Proof Found = doubted(C, L,
                            "the program may be a test that expects the "
                            "error, and counts it in a global");
      Found.AwaitsLink = C.LinkFollows;
      return Found;
    }
    if (const HostWork *Work = Statuses.findWorkAfter(Status)) {
      Proof Found =
          doubted(C, L,
                  Work->Is == HostWork::Kind::Announcement
                      ? "this message suggests that the program expects "
                        "the failure, or can do without the launch"
                      : "the program comes here only if the launch "
                        "fails, and may do its work another way",
                  Work->Place);
      Found.AwaitsLink = C.LinkFollows && Work->Is == HostWork::Kind::Undefined;
      return Found;
    }
    if (const HostWork *Work =
            Statuses.findOptionalWork(L, Refused.Conditions, Status))
      return doubted(C, L,
                     "the program leaves this out if the launch fails, and may "
                     "go on with a result that it has already",
                     Work->Place);
    if (const HostWork *Output = Statuses.findOutputAsAnswer(Status))
      return doubted(C, L,
                     "this does not read like an error message or code, so the "
                     "program may only be asking whether the launch works",
                     Output->Place);
    if (const HostWork *Handler = Statuses.findHandlerAfter(Status))
      return doubted(C, L, HandlerMayMakeUp, Handler->Place);
  }
  return std::nullopt;
}

std::optional<Proof> occupancy::findLaterHandler(const TracedProgram &C,
                                                 const Launch &L,
                                                 const StatusUses &Statuses) {
  for (const Launch::Path &P : refusedPaths(L))
    for (TermId Status : Statuses.withLaterOnes(P.Config->Status))
      if (C.Paths.StatusesLeftToHandlers.contains(Status))
        return doubted(C, L,
                       "another function asks for the last error and then "
                       "launches, so it may handle this failure");
  return std::nullopt;
}

std::optional<Proof>
occupancy::findExcusedEmptyGrid(const TracedProgram &C, const Launch &L,
                                const StatusUses &Statuses) {
  auto IsExcused = [&](const Launch::Path &P) {
    TermId Status = P.Config->Status;
    return all_of(refusalsOf(P), isEmptyGrid) &&
           C.Paths.LastTestsOfZero.lookup(L.ContextIndex) > Status &&
           C.Paths.FetchedStatuses.contains(Status) &&
           !C.Paths.SpelledStatuses.contains(Status) &&
           !Statuses.givesUpAfter(Status);
  };
  if (!all_of(refusedPaths(L), IsExcused))
    return std::nullopt;
  return doubted(C, L,
                 "the program goes on to test for a size of 0, and may expect "
                 "the error then");
}

std::optional<Proof> occupancy::findEndBeforeMain(const TracedProgram &C,
                                                  const Launch &L) {
  Evaluator AllPass(C.Paths.Terms, C.Paths.Formulas);
  AllPass.passAllStatuses();
  for (auto [Index, Root] : enumerate(C.Paths.Contexts)) {
    if (Root.Caller != NoIndex ||
        C.Source.Functions[Root.FunctionIndex].CalledBy !=
            Function::Callers::Startup)
      continue;
    if (AllPass.holds(C.Paths.Finishes.lookup_or(Index, Always)) ==
        Truth::False)
      return doubted(C, L,
                     "code that runs before main ends the program on this GPU");
    for (const HostWork &Work : C.Paths.HostWorks.lookup(Index))
      if (Work.Is == HostWork::Kind::AtAnyEnd)
        return doubted(C, L, HandlerMayMakeUp, Work.Place);
  }
  return std::nullopt;
}

std::optional<Proof> occupancy::findWeakFunction(const TracedProgram &C,
                                                 const Launch &L) {
  for (uint32_t Index : C.Paths.stackOf(L.ContextIndex))
    if (const Function &F = C.Source.Functions[Index]; F.IsWeak)
      return doubted(
          C, L, "another file may replace the weak function '" + F.Name + "'");
  return std::nullopt;
}

/// `dlsym(self, "fill_wide")`
static bool mayBeLookedUp(const Program &Code, const Function &F) {
  return is_contained(Code.Names, F.Symbol) &&
         any_of(Code.Functions,
                [](const Function &Other) { return Other.Name == "dlsym"; });
}

bool occupancy::mayBePassedOver(const TracedProgram &C, const Launch &L,
                                const StatusUses &Statuses) {
  const Function &Entry = C.Source.Functions[L.EntryPoint];
  auto GivesUp = [&](const Launch::Path &P) {
    return Statuses.givesUpAfter(P.Config->Status);
  };
  if (C.Outside.mayBeCalledIndirectly(L.EntryPoint))
    return !C.Paths.InstalledMethods.contains(L.EntryPoint) ||
           !C.Paths.BeyondBudget[L.EntryPoint] ||
           !all_of(refusedPaths(L), GivesUp);
  return isExported(C, L) && mayBeLookedUp(C.Source, Entry);
}

std::optional<Proof> occupancy::findOnlyDeadCalls(const TracedProgram &C,
                                                  const Launch &L) {
  const Function &Entry = C.Source.Functions[L.EntryPoint];
  if (!isExported(C, L) || !Entry.IsNamed || Entry.HasUnlistedCaller ||
      C.Graph.isCalled(L.EntryPoint) ||
      C.Outside.addressesTaken()[L.EntryPoint])
    return std::nullopt;
  return doubted(
      C, L, "'" + Entry.Name + "' is used only in code that is turned off");
}

Proof occupancy::explainMissingWitness(const TracedProgram &C, const Launch &L,
                                       const WitnessResult &Own,
                                       bool ChoosesInputs) {
  const TermPool &Terms = C.Paths.Terms;
  const FormulaPool &Formulas = C.Paths.Formulas;
  if (Own.OpenVariable != NoIndex &&
      Formulas.condition(Own.OpenVariable).Tests.empty()) {
    Proof Found = doubted(C, L,
                          "the conditions on the way to the launch are too "
                          "many for the analysis to follow");
    Found.KeepsWaitingError = true;
    return Found;
  }
  uint32_t Place = Own.OpenVariable == NoIndex
                       ? NoIndex
                       : Formulas.condition(Own.OpenVariable).Place;
  if (Own.OpenLeaf == NoIndex) {
    Proof Found = doubted(
        C, L, "no inputs were found that are certain to reach the launch",
        Place);
    Found.Is =
        Own.OpenVariable == NoIndex ? Result::NeedsOddInputs : Result::Doubted;
    return Found;
  }
  if (Terms.isInput(Own.OpenLeaf) && ChoosesInputs &&
      !(Terms[Own.OpenLeaf].Sources & FromDevice)) {
    StringRef Name = Terms.leaf(Own.OpenLeaf).Name;
    Proof Found =
        doubted(C, L,
                "the launch may never be reached: other code may restrict " +
                    (Name.empty() ? "a value in this condition"
                                  : "'" + Name.str() + "'"),
                Place);
    Found.AwaitsLink = C.LinkFollows;
    return Found;
  }
  if (Terms.is(Own.OpenLeaf, Leaf::Kind::Status))
    return doubted(C, L,
                   "an earlier call or launch may fail, and the program then "
                   "goes another way",
                   Place);
  if (!Terms.is(Own.OpenLeaf, Leaf::Kind::Lost))
    return doubted(
        C, L, "a condition may be testing the GPU, and may skip the launch",
        Place);
  Proof Found = doubted(
      C, L,
      "the launch may never be reached: " +
          describeLoss(C.Source, Terms.leaf(Own.OpenLeaf), "the tested value")
              .Why,
      Place);
  Found.AwaitsLink = C.LinkFollows && linkMaySettle(Terms.leaf(Own.OpenLeaf));
  return Found;
}
