//===- StatusUses.cpp - What a program does about errors ------------------===//

#include "Checks/StatusUses.h"
#include "Library/CallNames.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace occupancy;

/// The cudaError_t values with which a launch is refused.
constexpr int32_t LaunchErrors[] = {1, 9, 98, 209, 701, 720, 912};
/// A long loop does its work many times.
constexpr size_t MaxTimesCompared = 8, MaxPathsAssumed = 64;
/// For one entry point. A step is one condition or one piece of work.
constexpr uint64_t MaxSteps = 2'000'000;

/// When \p Work is done: one formula for each time that a run does it. Paths
/// that exclude each other are one time, so after `if (status) ok = false;`,
/// what follows is not done because of the status.
static SmallVector<Formula, 2> timesOf(const HostWork &Work,
                                       FormulaPool &Formulas) {
  SmallVector<Formula, 2> Times;
  for (Formula Runs : Work.Runs) {
    auto Recent = MutableArrayRef(Times).take_back(MaxTimesCompared);
    auto *Same = find_if(Recent, [&](Formula Others) {
      return Formulas.both(Others, Runs) == Never;
    });
    if (Same == Recent.end())
      Times.push_back(Runs);
    else
      *Same = Formulas.either(*Same, Runs);
  }
  return Times;
}

StatusUses::StatusUses(Trace &Paths, ArrayRef<const Launch *> Launches)
    : Paths(Paths), Launches(Launches),
      Works(Paths.HostWorks[Launches.front()->Root]),
      Finishes(Paths.Finishes.lookup(Launches.front()->Root)),
      Succeeds(Paths.Formulas.either(
          Finishes, Paths.Exits.lookup(Launches.front()->Root))) {
  AllPass.passAllStatuses();
  SmallVector<Formula> Goals;
  for (const HostWork &Work : Works)
    if (Work.Is == HostWork::Kind::StandIn)
      append_range(Goals, timesOf(Work, Paths.Formulas));
  // A dump of the buffers before `exit(1)` or `return 1` is no fallback.
  if (Succeeds != Never)
    erase_if(Goals, [&](Formula F) {
      return Paths.Formulas.both(F, Succeeds) == Never;
    });
  // Paths that differ only in a flag or a message make the same launch.
  for (const Launch *L : Launches) {
    std::map<SmallVector<TermId, 8>, Formula> BySizes;
    for (const Launch::Path &P : L->Paths) {
      // To try again with sizes that are refused too is no fallback.
      if (P.isRefused()) {
        RefusedPaths &Same = RefusedByStatus[P.Config->Status];
        Same = {L, Paths.Formulas.either(Same.Runs, P.Config->Conditions)};
        continue;
      }
      Accepted.push_back(P.Config->Conditions);
      SmallVector<TermId, 8> Sizes = {TermId(P.Config->HasCluster)};
      for (const Quantity *Size : P.Config->sizes()) {
        Sizes.push_back(Size->Term);
        // threads >>= cudaGetLastError() != cudaSuccess;
        if (Paths.Terms[Size->Term].Sources & FromStatus)
          insertLeaves(Paths.Terms, Size->Term, ChoosesLaunch);
      }
      Formula &Reached = BySizes[Sizes];
      Reached = Paths.Formulas.either(Reached, P.Config->Conditions);
    }
    append_range(Goals, make_second_range(BySizes));
  }
  StepsPerStatus = Works.size();
  auto FindEnabling = [&](ArrayRef<Formula> Of, DenseSet<TermId> &Into) {
    Paths.Formulas.forEachNode(Of, [&](FormulaPool::Node N) {
      ++StepsPerStatus;
      findEnabling(N, Into);
    });
  };
  FindEnabling(Goals, ChoosesLaunch);
  FindEnabling(Finishes, IsExpected);
}

bool StatusUses::canAfford(TermId Status) {
  return !Paths.TestedStatuses.contains(Status) ||
         std::exchange(Steps, Steps + StepsPerStatus) < MaxSteps;
}

static bool mentions(const TermPool &Terms, TermId Id, TermId Status) {
  bool IsFound = false;
  forEachLeaf(Terms, Id, [&](TermId Part) { IsFound |= Part == Status; });
  return IsFound;
}

/// If `return status;` and `return rand();` were merged, the second says
/// nothing of what the program does about the status.
Range StatusUses::outcomeOnPathsOf(TermId Status, TermId Test) const {
  constexpr size_t MaxParts = 64;
  const TermPool &Terms = Paths.Terms;
  SmallSetVector<TermId, 8> Parts;
  Parts.insert(Test);
  for (size_t Next = 0; Next != std::min(Parts.size(), MaxParts); ++Next)
    if (Terms[Parts[Next]].Sources & FromStatus)
      Parts.insert_range(Terms.operandsOf(Parts[Next]));
  // A term is newer than its parts.
  auto Sorted = Parts.takeVector();
  sort(Sorted);
  Evaluator OnItsPaths(Terms, Paths.Formulas);
  OnItsPaths.passAllStatuses();
  for (TermId Id : Sorted) {
    if (!Terms.is(Id, Leaf::Kind::Choice))
      continue;
    const Term &Merged = Terms[Id];
    if (bool InA = mentions(Terms, Merged.A, Status);
        InA != mentions(Terms, Merged.B, Status))
      OnItsPaths.assume(Id, OnItsPaths.range(InA ? Merged.A : Merged.B));
  }
  return OnItsPaths.range(Test);
}

void StatusUses::findEnabling(FormulaPool::Node N, DenseSet<TermId> &Into) {
  const TermPool &Terms = Paths.Terms;
  auto OnlyStops = [&](Range Passing) {
    return Passing.isExact() &&
           (Passing.Min ? Paths.Formulas.implies(N.IfFalse, N.IfTrue)
                        : Paths.Formulas.implies(N.IfTrue, N.IfFalse));
  };
  for (TermId Test :
       make_second_range(Paths.Formulas.condition(N.Variable).Tests)) {
    if (!(Terms[Test].Sources & FromStatus))
      continue;
    Range Passing = AllPass.range(Test);
    if (!OnlyStops(Passing))
      forEachLeaf(Terms, Test, [&](TermId Id) {
        if (Terms.is(Id, Leaf::Kind::Status) && !Into.contains(Id) &&
            (Passing.isExact() || !OnlyStops(outcomeOnPathsOf(Id, Test))))
          Into.insert(Id);
      });
  }
}

/// Goals share most of their nodes, so each node is looked at once.
void StatusUses::findCausesOfWork() {
  DenseSet<Formula> Seen = {Never, Always};
  // `status = -1;` only passes the failure on.
  for (const HostWork &Work : make_filter_range(Works, [](const HostWork &Of) {
         return Of.Is != HostWork::Kind::Assignment;
       }))
    for (Formula Runs : timesOf(Work, Paths.Formulas)) {
      SmallVector<Formula> New;
      DenseSet<TermId> Causes;
      auto Reach = [&](Formula F) {
        if (Seen.insert(F).second)
          New.push_back(F);
      };
      Reach(Runs);
      for (size_t Next = 0; Next != New.size(); ++Next) {
        FormulaPool::Node N = Paths.Formulas[New[Next]];
        findEnabling(N, Causes);
        Reach(N.IfFalse);
        Reach(N.IfTrue);
      }
      // What only comes before a failure counts for nothing, but other work
      // may have the same causes.
      if (!Causes.empty() && Paths.Formulas.both(Runs, Succeeds) == Never)
        for (Formula F : New)
          Seen.erase(F);
      else
        for (TermId Cause : Causes)
          WorkAfter.try_emplace(Cause, &Work);
    }
}

SmallVector<TermId> StatusUses::withLaterOnes(ArrayRef<TermId> First) const {
  SmallSetVector<TermId, 4> Found(llvm::from_range, First);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    Found.insert_range(Paths.LaterStatuses.lookup(Found[Next]));
  return to_vector(Found);
}

Evaluator StatusUses::assuming(TermId Status, Range Values) const {
  Evaluator Run(Paths.Terms, Paths.Formulas);
  Run.assume(Status, Values);
  // Each path to a launch has its own status, and one branch may test them all.
  // The trips of a loop, which one run makes, stay apart.
  if (auto [L, Own] = RefusedByStatus.lookup(Status);
      L && L->Paths.size() <= MaxPathsAssumed)
    for (const Launch::Path &P : L->Paths)
      if (P.isRefused() &&
          Paths.Formulas.both(P.Config->Conditions, Own) == Never)
        Run.assume(P.Config->Status, Values);
  return Run;
}

bool StatusUses::canHold(Formula F, TermId Status, Range Error) const {
  return assuming(Status, Error).holds(F) != Truth::False;
}

bool StatusUses::looksForRefusal(TermId Status) const {
  return any_of(LaunchErrors, [&](int32_t Error) {
    return Paths.ComparedWithError.contains({Status, Error});
  });
}

bool StatusUses::isHandled(Formula Refused, TermId Status) const {
  // exit(cudaGetLastError() ? EXIT_SUCCESS : EXIT_FAILURE);
  auto SucceedsWith = [&](Range Values) {
    return canHold(Paths.Formulas.both(Refused, Succeeds), Status, Values);
  };
  return ChoosesLaunch.contains(Status) ||
         (Paths.TestedStatuses.contains(Status) && SucceedsWith(AnyError) &&
          !SucceedsWith(Range::exactly(0))) ||
         (IsExpected.contains(Status) && canHold(Finishes, Status, AnyError)) ||
         any_of(LaunchErrors, [&](int32_t Error) {
           return Paths.ComparedWithError.contains({Status, Error}) &&
                  canHold(Finishes, Status, Range::exactly(Error));
         });
}

bool StatusUses::goesOnAfter(TermId Status) const {
  if (!Paths.TestedStatuses.contains(Status))
    return false;
  // Runs that never come to the launch may succeed in any case.
  Formula Reached =
      RefusedByStatus.lookup_or(Status, RefusedPaths{.Runs = Always}).Runs;
  return canHold(Paths.Formulas.both(Reached, Succeeds), Status, AnyError);
}

bool StatusUses::givesUpAfter(TermId Status) const {
  return any_of(withLaterOnes(Status), [&](TermId Shown) {
    return Paths.TestedStatuses.contains(Shown)
               ? !goesOnAfter(Shown)
               : Paths.FatalStatuses.contains(Shown);
  });
}

bool StatusUses::triesAgain(const Launch &Of, Formula Refused,
                            TermId Status) const {
  if (!goesOnAfter(Status))
    return false;
  return any_of(Launches, [&](const Launch *Other) {
    // A sweep may launch other instantiations of the kernel.
    return (Other->Launched == Of.Launched ||
            (Of.Launched->Where.isValid() &&
             Other->Launched->Where == Of.Launched->Where) ||
            Other->Shown.Blank.Where == Of.Shown.Blank.Where) &&
           any_of(Other->Paths, [&](const Launch::Path &P) {
             return !P.isRefused() &&
                    canHold(Paths.Formulas.both(P.Config->Conditions, Refused),
                            Status, AnyError);
           });
  });
}

const HostWork *StatusUses::findWorkAfter(TermId Status) {
  if (!goesOnAfter(Status))
    return nullptr;
  if (!std::exchange(HasSearchedWork, true))
    findCausesOfWork();
  return WorkAfter.lookup(Status);
}

const HostWork *StatusUses::findOptionalWork(const Launch &Of, Formula Refused,
                                             TermId Status) const {
  using Kind = HostWork::Kind;
  if (!goesOnAfter(Status))
    return nullptr;
  Formula GoesOn = Paths.Formulas.both(Refused, Succeeds);
  Evaluator Failing = assuming(Status, AnyError),
            Passing = assuming(Status, Range::exactly(0));
  auto RunsWith = [&](ArrayRef<Formula> Times, Evaluator &Run) {
    return any_of(Times.take_front(MaxTimesCompared), [&](Formula Runs) {
      return Run.holds(Paths.Formulas.both(Runs, GoesOn)) != Truth::False;
    });
  };
  // return host[5] != 1;
  auto IsLost = [](const Leaf &Value) { return Value.Is == Leaf::Kind::Lost; };
  for (auto [Index, Work] : enumerate(Works)) {
    if (!is_contained({Kind::Fetch, Kind::StandIn, Kind::Assignment},
                      Work.Is) ||
        RunsWith(Work.Runs, Failing) || !RunsWith(Work.Runs, Passing))
      continue;
    // A function that just returns has stopped on the error, whatever its
    // caller does next.
    uint32_t Deciding = Work.ContextIndex;
    while (!Paths.isWithin(Of.ContextIndex, Deciding))
      Deciding = Paths.Contexts[Deciding].Caller;
    auto IsDoneLater = [&](const HostWork &Later) {
      return Later.Is != Kind::Assignment &&
             Paths.isWithin(Later.ContextIndex, Deciding) &&
             RunsWith(Later.Runs, Failing);
    };
    auto IsMadeLater = [&](const Launch *Other) {
      return Paths.isWithin(Other->ContextIndex, Deciding) &&
             any_of(Other->Paths, [&](const Launch::Path &P) {
               return P.Config->Status > Status &&
                      RunsWith(P.Config->Conditions, Failing);
             });
    };
    if (any_of(Works.drop_front(Index + 1), IsDoneLater) ||
        any_of(Launches, IsMadeLater) ||
        (Deciding == Of.Root && testsAfter(Status, GoesOn, IsLost)))
      return &Work;
  }
  return nullptr;
}

const HostWork *StatusUses::findOutputAsAnswer(TermId Status) {
  if (!goesOnAfter(Status))
    return nullptr;
  Evaluator Failing = assuming(Status, AnyError),
            Passing = assuming(Status, Range::exactly(0));
  auto NeedsError = [&](Formula Runs) {
    return Passing.holds(Runs) == Truth::False &&
           Failing.holds(Runs) != Truth::False;
  };
  const HostWork *Found = nullptr;
  ArrayRef<HostWork> Outputs = Paths.Outputs[Launches.front()->Root];
  for (const HostWork &Output : Outputs.drop_front(TimesOfOutputs.size()))
    TimesOfOutputs.push_back(timesOf(Output, Paths.Formulas));
  for (auto [Output, Times] : zip(Outputs, TimesOfOutputs)) {
    if (none_of(Times, NeedsError))
      continue;
    if (Output.Is == HostWork::Kind::Complaint)
      return nullptr;
    Found = Found ? Found : &Output;
  }
  return Found;
}

const HostWork *StatusUses::findHandlerAfter(TermId Status) const {
  const HostWork *Found = find_if(Works, [&](const HostWork &Work) {
    return Work.Is == HostWork::Kind::AtAnyEnd ||
           (Work.Is == HostWork::Kind::AtExit && goesOnAfter(Status));
  });
  return Found == Works.end() ? nullptr : Found;
}

/// Such as a bit-field, a time, what a container answers, or a global that the
/// user's code reads. What a kernel wrote is nearly always tested to check it.
static bool isUnfollowedState(const Leaf &Value) {
  if (Value.Is != Leaf::Kind::Lost || Value.isFromKernel())
    return false;
  return Value.Why == Loss::Kind::Global
             ? !Value.Spelling.empty()
             : is_contained({Loss::Kind::NotModelled,
                             Loss::Kind::LibraryFunction,
                             Loss::Kind::Overwritten},
                            Value.Why);
}

/// A character, or the result of a search.
static bool isAboutText(const TermPool &Terms, TermId Id) {
  const Leaf &Value = Terms.leaf(Id);
  return Value.Is == Leaf::Kind::Lost && !Value.isFromKernel() &&
         (Terms[Id].Type.Bits == CHAR_BIT ||
          is_contained({"find", "rfind", "strstr", "contains", "starts_with",
                        "ends_with", "regex_search", "regex_match",
                        "a string built at run time"},
                       Value.Name));
}

bool StatusUses::testsAfter(TermId Status, ArrayRef<Formula> Goals,
                            function_ref<bool(const Leaf &)> Counts) const {
  return testsAfter(Status, Goals,
                    [&](TermId Id) { return Counts(Paths.Terms.leaf(Id)); });
}

bool StatusUses::testsAfter(TermId Status, ArrayRef<Formula> Goals,
                            function_ref<bool(TermId)> Counts) const {
  Evaluator Failing = assuming(Status, AnyError);
  bool IsFound = false;
  Paths.Formulas.forEachNode(Goals, [&](FormulaPool::Node N) {
    const Condition &Branch = Paths.Formulas.condition(N.Variable);
    if (Branch.IsInLibrary)
      return;
    // Terms are numbered in the order in which the program computes them.
    for (auto [On, Test] : Branch.Tests)
      // A value that was only merged with the status does not recall it.
      if (!mentions(Paths.Terms, Test, Status))
        forEachLeaf(Paths.Terms, Test, [&, On = On](TermId Id) {
          IsFound |=
              Id > Status && Counts(Id) && Failing.holds(On) != Truth::False;
        });
  });
  return IsFound;
}

bool StatusUses::failsWithoutError(Formula Refused, TermId Status) const {
  if (!goesOnAfter(Status))
    return false;
  Evaluator Failing = assuming(Status, AnyError),
            Passing = assuming(Status, Range::exactly(0));
  FormulaPool &Formulas = Paths.Formulas;
  Formula Throws = Never;
  for (Formula Runs : Paths.TestFailures[Launches.front()->Root])
    if (Failing.holds(Runs) == Truth::False)
      Throws = Formulas.either(Throws, Runs);
  Passing.passAllStatuses();
  return Throws != Never &&
         Passing.holds(Formulas.both(Refused, Formulas.negation(Throws))) ==
             Truth::False;
}

bool StatusUses::failsAnyway(Formula Refused) {
  FormulaPool &Formulas = Paths.Formulas;
  Formula Fails = Paths.ReturnsFailure.lookup(Launches.front()->Root);
  auto CanBe = [&](Formula Ending) {
    return AllPass.holds(Formulas.both(Refused, Ending)) != Truth::False;
  };
  // After a refused opt-in, the failure may be that very error.
  return Paths.Refusals.empty() && CanBe(Fails) && !CanBe(Succeeds) &&
         !CanBe(Formulas.negation(Fails));
}

bool StatusUses::mayExpectText(Formula Refused, TermId Status) const {
  return (goesOnAfter(Status) || Paths.SpelledStatuses.contains(Status)) &&
         testsAfter(Status, Paths.Formulas.both(Refused, Succeeds),
                    [&](TermId Id) { return isAboutText(Paths.Terms, Id); });
}

bool StatusUses::mayExpectCount(Formula Refused, TermId Status) const {
  return goesOnAfter(Status) &&
         testsAfter(Status, Paths.Formulas.both(Refused, Succeeds),
                    [](const Leaf &Value) {
                      return Value.Is == Leaf::Kind::Lost &&
                             Value.Why == Loss::Kind::Global && Value.IsGlobal;
                    });
}

bool StatusUses::mayRecall(Formula Refused, TermId Status) const {
  // After `text = std::to_string(status)`, a test of the text tests the status.
  bool IsOnlySpelled = !goesOnAfter(Status);
  if (IsOnlySpelled &&
      (!Paths.SpelledUntested.contains(Status) || givesUpAfter(Status)))
    return false;
  Evaluator Failing = assuming(Status, AnyError);
  SmallVector<Formula> Fallbacks;
  auto Consider = [&](Formula Runs) {
    if (Formula Both = Paths.Formulas.both(Refused, Runs);
        Failing.holds(Both) != Truth::False)
      Fallbacks.push_back(Both);
  };
  for_each(Accepted, Consider);
  auto IsFromKernel = [&](const Leaf &Value) {
    return !IsOnlySpelled && Value.isFromKernel();
  };
  if (testsAfter(Status, Fallbacks, IsFromKernel))
    return true;
  for (const HostWork &Work : Works) {
    size_t Before = Fallbacks.size();
    if (Work.Is != HostWork::Kind::Assignment &&
        Work.Is != HostWork::Kind::Announcement)
      for_each(Work.Runs, Consider);
    if (Work.Is == HostWork::Kind::Repair &&
        testsAfter(Status, ArrayRef(Fallbacks).drop_front(Before),
                   IsFromKernel))
      return true;
  }
  // return launch(2048) != std::errc::invalid_argument;
  auto MayShowError = [](const Leaf &Value) {
    return isUnfollowedState(Value) && Value.Name != ExceptionTypeName;
  };
  return testsAfter(Status, Fallbacks, isUnfollowedState) ||
         (!IsOnlySpelled &&
          testsAfter(Status, Paths.Formulas.both(Refused, Succeeds),
                     MayShowError));
}

SmallVector<Formula> StatusUses::acceptedAfter(Formula Refused) const {
  SmallVector<Formula> Found;
  for (Formula Runs : Accepted)
    Found.push_back(Paths.Formulas.both(Refused, Runs));
  return Found;
}

bool StatusUses::mayLookAtEffect(Formula Refused, TermId Status) const {
  if (!Paths.ClearedStatuses.contains(Status))
    return false;
  SmallVector<Formula> Goals = acceptedAfter(Refused);
  Goals.push_back(Paths.Formulas.both(Refused, Succeeds));
  return testsAfter(Status, Goals, std::mem_fn(&Leaf::isFromKernel));
}

bool StatusUses::mayLookAtCapture(Formula Refused, TermId Status) const {
  if (!Paths.CapturedStatuses.contains(Status) || givesUpAfter(Status))
    return false;
  return testsAfter(Status, acceptedAfter(Refused), [](const Leaf &Value) {
    return Value.Is == Leaf::Kind::Lost && describesCapture(Value.Name);
  });
}
