//===- DoubtfulInputs.cpp - Inputs that may never reach a launch ----------===//

#include "Checks/DoubtfulInputs.h"
#include "Checks/Doubts.h"
#include "Library/CallNames.h"

using namespace llvm;
using namespace occupancy;

/// A smaller input is a mode or a flag.
constexpr Wide LeastSize = 16;

/// In a function that a whole program never calls, `case 2048:` may be for a
/// size that the program's objects never have.
static std::optional<Proof>
findSizeWithoutCaller(const TracedProgram &C, const Launch &L,
                      const WitnessResult &Witness) {
  const TermPool &Terms = C.Paths.Terms;
  // What is read from a file can be anything, whoever calls.
  auto IsFromCaller = [&](TermId Input) {
    while (Terms.leaf(Input).Parent != NoIndex &&
           Terms.isInput(Terms.leaf(Input).Parent))
      Input = Terms.leaf(Input).Parent;
    return any_of(C.Source.Functions[L.EntryPoint].Parameters,
                  [&](const auto &Parameter) {
                    return Parameter.Place == Terms.leaf(Input).Place;
                  });
  };
  auto IsSize = [&](TermId Input) {
    return !Terms[Input].Type.IsPointer && !Terms[Input].Type.IsFloat &&
           Witness.Inputs.lookup(Input) >= LeastSize && IsFromCaller(Input);
  };
  if (!C.Outside.isUnused(L.EntryPoint) || none_of(Witness.Needed, IsSize))
    return std::nullopt;
  return doubted(C, L,
                 "nothing in the program calls '" +
                     C.Source.Functions[L.EntryPoint].Name +
                     "', and the launch needs a size that may never occur");
}

/// Whether \p A and \p B are numbers in one object, other than two of its axes.
static bool areSiblings(const TermPool &Terms, TermId A, TermId B) {
  auto IsNumber = [&](TermId Id) {
    ScalarType Type = Terms[Id].Type;
    return Type.Bits >= 16 && !Type.IsPointer && !Type.IsFloat &&
           Terms.leaf(Id).Read == Leaf::Reading::None;
  };
  if (A == B || !IsNumber(A) || !IsNumber(B))
    return false;
  auto ArgumentsOfA = Terms.derivationOf(A).Arguments,
       ArgumentsOfB = Terms.derivationOf(B).Arguments;
  if (ArgumentsOfA.empty() || ArgumentsOfB.empty())
    return Terms.leaf(A).Parent != NoIndex &&
           Terms.leaf(A).Parent == Terms.leaf(B).Parent;
  return ArgumentsOfA.back() == ArgumentsOfB.back() &&
         Terms[ArgumentsOfA.back()].Type.IsPointer;
}

/// After `if (image.width > 1024) return;`, a launch that needs
/// `image.row_bytes > 8192` may never run. \p Goal is when it does.
static std::optional<Proof> findRelatedMember(const TracedProgram &C,
                                              const Launch &L,
                                              const WitnessResult &Witness,
                                              Formula Goal) {
  // One member may count elements, and the other their bytes.
  constexpr Wide MostBytesPerElement = 16;
  const TermPool &Terms = C.Paths.Terms;
  for (TermId Size : Witness.Needed)
    for (TermId Bounded : Witness.Needed) {
      Wide Value = Witness.Inputs.lookup(Size);
      if (Value < LeastSize || !areSiblings(Terms, Size, Bounded))
        continue;
      Evaluator Run(Terms, C.Paths.Formulas);
      for (auto [Input, Chosen] : Witness.Inputs)
        Run.assume(Input, Range::exactly(Chosen));
      Run.passAllStatuses();
      Run.assume(Bounded,
                 {1, std::max(LeastSize, Value / MostBytesPerElement)});
      if (Run.holds(Goal) != Truth::True)
        continue;
      Wide Most = Range::of(Terms[Bounded].Type).Max;
      Run.assume(Bounded,
                 Range::exactly(std::min(Value * MostBytesPerElement, Most)));
      if (Run.holds(Goal) == Truth::False)
        return doubted(C, L,
                       "the test of '" + Terms.leaf(Bounded).Name +
                           "' may also limit '" + Terms.leaf(Size).Name + "'");
    }
  return std::nullopt;
}

/// The inputs that the launch needs may not get there: `n / (32 / tile)` comes
/// before `if (tile == 64)`.
static std::optional<Proof> findHazardOnTheWay(const TracedProgram &C,
                                               const Launch &L,
                                               const WitnessResult &Witness) {
  auto Hazards = C.Paths.Hazards.find(L.Root);
  if (Hazards == C.Paths.Hazards.end())
    return std::nullopt;
  Evaluator Run(C.Paths.Terms, C.Paths.Formulas);
  Run.passAllStatuses();
  for (TermId Input : Witness.Needed)
    Run.assume(Input, Range::exactly(Witness.Inputs.lookup(Input)));
  for (const Hazard &H : Hazards->second) {
    auto ComesLater = [&](const Launch::Path &P) {
      return !P.Config->HasOwnStatus || H.FirstLaterTerm <= P.Config->Status;
    };
    if (all_of(refusedPaths(L), ComesLater) &&
        Run.range(H.Operand).intersect(H.Allowed).isEmpty() &&
        Run.holds(H.Runs) == Truth::True)
      return doubted(C, L,
                     "the inputs that lead to the launch may first fail a call "
                     "or an assertion, or crash the program",
                     H.Place);
  }
  return std::nullopt;
}

/// A death test starts its own program again, with a word that only it knows.
static std::optional<Proof> findDeathTest(const TracedProgram &C,
                                          const Launch &L,
                                          const WitnessResult &Witness) {
  auto IsWord = [&](TermId Input) {
    return C.Paths.Terms.leaf(Input).Read == Leaf::Reading::Spelling &&
           Witness.Inputs.lookup(Input) > INT32_MAX;
  };
  if (C.Source.Functions[L.EntryPoint].CalledBy != Function::Callers::Main ||
      none_of(Witness.Needed, IsWord))
    return std::nullopt;
  BitVector Called = C.Graph.reachableFrom(L.EntryPoint);
  if (none_of(Called.set_bits(), [&](unsigned Index) {
        return startsProgram(C.Source.Functions[Index].Name);
      }))
    return std::nullopt;
  return doubted(C, L,
                 "the program may start itself again to make this launch, as a "
                 "test that expects it to fail does");
}

std::optional<Proof> occupancy::findDoubtfulInputs(const TracedProgram &C,
                                                   const Launch &L,
                                                   const WitnessResult &Witness,
                                                   Formula Goal) {
  if (std::optional<Proof> Unused = findSizeWithoutCaller(C, L, Witness))
    return Unused;
  if (std::optional<Proof> Stopped = findHazardOnTheWay(C, L, Witness))
    return Stopped;
  if (std::optional<Proof> Related = findRelatedMember(C, L, Witness, Goal))
    return Related;
  return findDeathTest(C, L, Witness);
}
