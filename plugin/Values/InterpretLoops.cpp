//===- InterpretLoops.cpp - Unrolling and widening ------------------------===//
//
// A loop that ends within a few trips is run trip by trip, which keeps its
// values exact. Any other runs its first two trips exactly and the rest
// widened; the trips in between are dropped, so that no value is a witness just
// because unrolling happened to get that far.
//
//===----------------------------------------------------------------------===//

#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;

constexpr unsigned UsualTrips = 130;
/// For a loop whose counter decides a size, as in `k<<<n - i - 1, 256>>>`.
constexpr unsigned TripsForSizes = 4096;
/// Trips after which the loop may or may not go on.
constexpr unsigned MaxUndecidedTrips = 20;
/// A loop that has outlasted unrolling this often is not unrolled again.
constexpr unsigned MaxFailedUnrollings = 3;
/// Enough for a loop over the axes of a tensor.
constexpr unsigned ShortTrips = 9;
/// Enough for a time loop to reach `if (step % 1000 == 0)`.
constexpr unsigned FirstTripsOfSample = 1100;
constexpr unsigned MaxWidenings = 64;

/// Returns the paths that come back to the head.
States Interpreter::runTrip(Flow &Exits, uint32_t Head, States Arriving,
                            WhichTrip Which) {
  const Schedule::Step &Loop = Stack.back().Order.Steps[Head];
  runBlock(Exits, Head, std::move(Arriving));
  if (auto Left = Exits.Pending.find(Loop.LoopExit);
      Which == WhichTrip::First && Left != Exits.Pending.end() &&
      Loop.LoopMayLaunch && Loop.LoopEnd > Head + 1 && !IsMuted &&
      entryPoint().CalledBy == Function::Callers::Main) {
    Formula &Skips = Out.SkipsLoop[Stack.front().ContextIndex];
    for (const State &S : Left->second)
      Skips = Out.Formulas.either(Skips, S.Conditions);
  }
  runSteps(Exits, Head + 1, Loop.LoopEnd);
  auto Back = Exits.Pending.extract(Head);
  return Back ? std::move(Back.mapped()) : States();
}

Interpreter::Unrolling Interpreter::unroll(Flow &Exits, uint32_t Head,
                                           States Arriving, unsigned MaxTrips) {
  const Schedule::Step &Loop = Stack.back().Order.Steps[Head];
  if (!Arriving.empty() &&
      (FailedUnrollings.lookup(&Loop) >= MaxFailedUnrollings ||
       Work.isHurried()))
    return Unrolling::Undecided;
  size_t Checkpoint = World.checkpoint();
  uint64_t Start = Work.steps();
  Flow All;
  for (unsigned Trips = 0, Undecided = 0; !Arriving.empty(); ++Trips) {
    if (Trips == MaxTrips || Undecided == MaxUndecidedTrips ||
        Work.steps() - Start > (Undecided ? Budget::StepsPerUndecidedUnrolling
                                          : Work.stepsPerUnrolling())) {
      ++FailedUnrollings[&Loop];
      rollBack(Checkpoint);
      return Trips == MaxTrips && !Undecided ? Unrolling::TooLong
                                             : Unrolling::Undecided;
    }
    Flow Trip;
    Arriving = runTrip(Trip, Head, std::move(Arriving));
    Undecided += Trip.Pending.count(Loop.LoopExit);
    absorb(All, std::move(Trip));
  }
  absorb(Exits, std::move(All));
  return Unrolling::Done;
}

bool Interpreter::unrollIfShort(Flow &Exits, uint32_t Head, States Arriving) {
  const Schedule::Step &Loop = Stack.back().Order.Steps[Head];
  if (LongLoops.lookup(&Loop) >= MaxFailedUnrollings)
    return false;
  size_t Checkpoint = World.checkpoint();
  uint64_t Allowed = Arriving.size() * Budget::StepsPerShortLoop;
  uint64_t Limit = Work.steps() + Allowed;
  auto Limited = Work.limitTo(Allowed);
  Flow All;
  for (unsigned Trips = 0; Trips != ShortTrips && !Arriving.empty(); ++Trips)
    Arriving = runTrip(All, Head, std::move(Arriving));
  if (!Arriving.empty() || Work.isSpent()) {
    // It says nothing of the loop if a caller's limit came first.
    LongLoops[&Loop] += !Work.isSpent() || Work.steps() > Limit;
    rollBack(Checkpoint);
    return false;
  }
  absorb(Exits, std::move(All));
  return true;
}

States Interpreter::runFirstTrips(Flow &Exits, uint32_t Head, States Arriving) {
  uint64_t Limit = Work.steps() + Budget::StepsForFirstTrips;
  for (unsigned Trips = 0;
       Trips != FirstTripsOfSample && !Arriving.empty() && Work.steps() < Limit;
       ++Trips)
    Arriving = runTrip(Exits, Head, std::move(Arriving));
  return Arriving;
}

void Interpreter::iterateToFixedPoint(Flow &Exits, uint32_t Head, State Start) {
  size_t Checkpoint = World.checkpoint();
  TermId FirstLoopTerm = Terms.size();
  const Frame &Top = Stack.back();
  uint32_t Place = Top.F.Blocks[Top.Order.Steps[Head].BlockIndex].Place;
  for (unsigned Round = 0; Round != MaxWidenings && !Work.isSpent(); ++Round) {
    rollBack(Checkpoint);
    Flow Trip;
    Formula Looping = Never;
    bool Changed = false;
    States Backs = runTrip(Trip, Head, {Start});
    if (Place != NoIndex && !P.Places[Place].IsThirdParty)
      Terms.setPlace(Place);
    for (const State &Back : Backs) {
      if (Back.History.IsHypothetical != Start.History.IsHypothetical)
        continue;
      Looping = Out.Formulas.either(Looping, Back.Conditions);
      Changed |= Joins.widen(Start, Back, FirstLoopTerm);
    }
    if (Changed)
      continue;
    // The paths that go round again leave in the end.
    auto Leaving = Trip.Pending.find(Stack.back().Order.Steps[Head].LoopExit);
    if (Leaving != Trip.Pending.end()) {
      HasEndedLaunchLoop |= Stack.back().Order.Steps[Head].LoopMayLaunch;
      for (State &S : Leaving->second)
        S.Conditions = Out.Formulas.either(S.Conditions, Looping);
    } else if (Out.Formulas.implies(Start.Conditions, Looping)) {
      Trip.Stuck = Looping;
    }
    return absorb(Exits, std::move(Trip));
  }
  Work.spendAll();
}

Interpreter::Flow Interpreter::widen(uint32_t Head, States Arriving) {
  States Joined;
  for (State &S : Arriving)
    Joins.add(Joined, std::move(S), 1);
  Flow Exits;
  for (State &S : Joined)
    iterateToFixedPoint(Exits, Head, std::move(S));
  return Exits;
}

bool Interpreter::runExactTrip(Flow &Exits, uint32_t Head, States &Paths,
                               WhichTrip Which) {
  uint64_t Start = Work.steps();
  Flow Trip;
  Paths = runTrip(Trip, Head, std::move(Paths), Which);
  bool MayEnd = Trip.Pending.contains(Stack.back().Order.Steps[Head].LoopExit);
  absorb(Exits, std::move(Trip));
  return !MayEnd || Work.steps() - Start <= Budget::StepsPerCheapTrip;
}

void Interpreter::runTrips(Flow &Exits, uint32_t Head, States Entering) {
  // Exact first trips would multiply the cost at each level of nesting.
  bool WidensAtOnce = Work.isHurried() && IsInLoop;
  SaveAndRestore Inside(IsInLoop, true);
  HostLoop Own{Out.Formulas.nextVariable()};
  SaveAndRestore Outermost(
      OnHost,
      OnHost || Stack.back().Order.Steps[Head].LoopMayLaunch ? OnHost : &Own);
  if (Work.isHurried() && unrollIfShort(Exits, Head, Entering))
    return;
  if (WidensAtOnce)
    return absorb(Exits, widen(Head, std::move(Entering)));
  // Each path loops alone, so that widening keeps what the loop leaves alone.
  // Only costly trips are shared.
  States Costly;
  for (State &Entry : Entering) {
    States Rest = {std::move(Entry)};
    if (!runExactTrip(Exits, Head, Rest, WhichTrip::First) ||
        !runExactTrip(Exits, Head, Rest, WhichTrip::Later)) {
      for (State &S : Rest)
        Joins.add(Costly, std::move(S), Merger::OnePerKernel);
      continue;
    }
    Unrolling Result = unroll(Exits, Head, Rest, UsualTrips);
    if (Result == Unrolling::Done)
      continue;
    if (Sampled && Result == Unrolling::TooLong &&
        Stack.back().Order.Steps[Head].LoopMayLaunch)
      Rest = runFirstTrips(Exits, Head, std::move(Rest));
    size_t Checkpoint = World.checkpoint();
    Flow Widened = widen(Head, Rest);
    if (Result == Unrolling::TooLong && World.lostSizeToLoop(Checkpoint)) {
      rollBack(Checkpoint);
      if (unroll(Exits, Head, Rest, TripsForSizes) == Unrolling::Done)
        continue;
      Widened = widen(Head, Rest);
    }
    absorb(Exits, std::move(Widened));
  }
  for (State &S : Costly)
    absorb(Exits, widen(Head, {std::move(S)}));
}

void Interpreter::runLoop(Flow &Paths, uint32_t Head) {
  const Schedule::Step &Loop = Stack.back().Order.Steps[Head];
  // A goto may have entered in the middle.
  runSteps(Paths, Head + 1, Loop.LoopEnd);
  auto Entering = Paths.Pending.extract(Head);
  if (!Entering)
    return;
  noteLoop(Head, Entering.mapped());
  // `if (cudaGetLastError()) for (;;) serveOnHost();` is no way to give up.
  // An empty loop is.
  auto DoesSomething = [&](const Schedule::Step &Inside) {
    return !Stack.back().F.Blocks[Inside.BlockIndex].Instructions.empty();
  };
  if (Loop.LoopExit == NoIndex && !Loop.LoopMayLaunch &&
      Out.mayHaveSeenError() &&
      any_of(ArrayRef(&Loop, Loop.LoopEnd - Head), DoesSomething))
    for (const State &S : Entering.mapped())
      noteSuccess(S, S.Conditions);
  runTrips(Paths, Head, std::move(Entering.mapped()));
  // A loop that no run leaves is meant to be endless, as a server's is.
  Formula Stuck = std::exchange(Paths.Stuck, Never);
  MayHaveSucceeded |= Stuck != Never || Loop.LoopExit == NoIndex;
  if (Stuck != Never && !IsMuted && Paths.Pending.contains(Loop.LoopExit)) {
    Formula &Hangs = Out.Hangs[Stack.front().ContextIndex];
    Hangs = Out.Formulas.either(Hangs, Stuck);
  }
}
