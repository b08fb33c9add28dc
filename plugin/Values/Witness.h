//===- Witness.h - Inputs that certainly lead to a point --------*- C++ -*-===//
//
// A witness is a value for each input with which a formula holds, whatever the
// lost values and the device are. In
//
//   if (n > 100 && mode == 2) launch();
//
// n = 101 and mode = 2 is one. `if (log(lost) > 2)` has none. The search is a
// heuristic, but the Evaluator confirms what it finds.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_WITNESS_H
#define OCCUPANCY_GUARD_VALUES_WITNESS_H

#include "Values/Evaluator.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace occupancy {

struct WitnessQuery {
  Formula Goal = Always;
  /// Need not be certain, but must stay possible.
  Formula Possible = Always;
  /// Must not be certain.
  Formula Avoidable = Never;
  /// Gives the runs that do the work another way. What is assumed of a private
  /// member must not be all that keeps them out.
  llvm::function_ref<Formula()> Alternatives = {};
  /// The runs that end well. A private pointer is taken to be set only if it
  /// cannot be null in these.
  Formula Succeeds = Never;
  /// Whether a status is taken to be zero. Any other may be anything.
  llvm::function_ref<bool(TermId)> Passes;
  /// What one path to the goal has learned, as a first guess.
  const Constraints *Hint = nullptr;
  /// Inputs that must keep these values.
  llvm::ArrayRef<std::pair<TermId, Wide>> Given = {};
  /// Terms whose inputs must be at least 1.
  llvm::SmallVector<TermId, 4> Sizes = {};
  /// Terms that must certainly come out in a range.
  llvm::SmallVector<std::pair<TermId, Range>, 1> Demands = {};
  /// If false, the goal must hold for all inputs.
  bool ChoosesInputs = true;
  /// A proof may not, since it does not know what their class lets them be.
  bool ChoosesPrivateMembers = false;
  /// If false, a private number may be 0.
  bool TrustsPrivateNumbers = true;
  /// If there are any, they replace Goal: the search takes the nearest, and
  /// settles for inputs with which it may hold. That is a guess, and no
  /// witness.
  llvm::SmallVector<Formula, 0> GoalsOfGuess = {};
  /// Makes the inputs of Sizes as small as it can.
  bool WantsSmallest = false;
  bool WantsNeeded = false;
  uint64_t MaxSteps = 2'000'000;
};

struct WitnessResult {
  bool IsFound = false;
  llvm::MapVector<TermId, Wide> Inputs;
  /// If the query WantsNeeded: the Inputs that cannot be just any number from 1
  /// up, or any pointer but null.
  llvm::SmallVector<TermId, 2> Needed;
  /// The value of each of the Demands' terms, or the least.
  llvm::SmallVector<Wide, 1> Values;
  uint64_t Steps = 0;
  /// The one of GoalsOfGuess that was taken.
  Formula Goal = Never;
  /// If there is none: a condition that could not be decided, and an unknown in
  /// it that no input settles. Either may be NoIndex.
  uint32_t OpenVariable = NoIndex;
  TermId OpenLeaf = NoIndex;
};

WitnessResult findWitness(const TermPool &Terms, const FormulaPool &Formulas,
                          const WitnessQuery &Query);

} // namespace occupancy

#endif
