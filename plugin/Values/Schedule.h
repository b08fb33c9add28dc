//===- Schedule.h - The order in which a function's blocks run --*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_VALUES_SCHEDULE_H
#define OCCUPANCY_GUARD_VALUES_SCHEDULE_H

#include "Ir/CallGraph.h"
#include "llvm/ADT/BitVector.h"

namespace occupancy {

class IndexedProgram;

/// A weak topological order (Bourdoncle, 1993): every loop is contiguous with
/// its head first, and every other edge points forward.
struct Schedule {
  Schedule(const Function &F, const IndexedProgram &Indexed);

  struct Step {
    uint32_t BlockIndex = 0;
    /// For the head of a loop, the step after the loop; otherwise zero.
    uint32_t LoopEnd = 0;
    /// For the head of a loop, the step that its own condition leaves to.
    uint32_t LoopExit = NoIndex;
    bool LoopMayLaunch = false;
    unsigned Predecessors = 0;
    /// From here no path launches or returns: each aborts, or may also throw.
    bool OnlyAborts = false, OnlyAbortsOrThrows = false;
    /// A call on the way to the abort may throw, as a [[noreturn]] one can.
    bool CallMayThrow = false;
    /// Even so, the program may end with success, as it does by exit(0).
    bool MaySucceed = false;
    /// Set if the block launches nothing and ends an arm of an `if` or a
    /// `switch`: the step at which the arms part.
    uint32_t ArmsPartAt = NoIndex;
    llvm::BitVector LiveIn;
    /// The registers that die at each instruction, as (instruction, register).
    std::vector<std::pair<uint32_t, Register>> Deaths;
  };
  std::vector<Step> Steps;
  /// The step of each block.
  std::vector<uint32_t> StepOf;
  /// The first branch has an arm that only fails: `if (status) exit(1);`
  bool BeginsWithPlainCheck = false;
};

} // namespace occupancy

#endif
