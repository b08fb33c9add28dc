//===- RepeatedCalls.h - Calls that need not be run again -------*- C++ -*-===//
//
// In `void f2() { f1(); f1(); }`, if the first call left everything as it found
// it, the second can only do the same. Skipping it keeps a tree of such
// functions linear in its depth.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_REPEATEDCALLS_H
#define OCCUPANCY_GUARD_VALUES_REPEATEDCALLS_H

#include "Values/Store.h"

namespace occupancy {

class RepeatedCalls {
public:
  /// A call as it begins.
  struct Call {
    uint32_t Callee;
    /// What the callee's launches inherit from the calls around it.
    std::tuple<uint32_t, bool, bool> Surroundings;
    /// Those of each path in turn.
    llvm::SmallVector<TermId> Arguments;
    bool NeedsResult = false;
  };
  struct Outcome {
    uint32_t ContextIndex;
    /// The checkpoints before and after it.
    size_t Begin, End;
    std::optional<Value> Result;
  };

  RepeatedCalls(TermPool &Terms, FormulaPool &Formulas, const Store &Heap)
      : Terms(Terms), Formulas(Formulas), Heap(Heap) {}

  /// The outcome of an earlier call that \p C, on \p Paths, would repeat.
  /// \p Tested are the statuses that the program has gone on from.
  std::optional<Outcome> find(const Call &C, const States &Paths,
                              const llvm::DenseSet<TermId> &Tested);
  /// Keeps \p C if it changed nothing. \p FirstNewTerm is the first term that
  /// it made.
  void remember(Call C, States Before, const States &After, Outcome Result,
                TermId FirstNewTerm);
  void clear() { ByCallee.clear(); }

private:
  struct Entry {
    Call Made;
    States Paths;
    Outcome Result;
    TermId FirstNewTerm;
  };

  bool looksTheSame(const Call &C, const State &A, const State &B) const;

  TermPool &Terms;
  FormulaPool &Formulas;
  const Store &Heap;
  llvm::DenseMap<uint32_t, llvm::SmallVector<Entry, 0>> ByCallee;
};

} // namespace occupancy

#endif
