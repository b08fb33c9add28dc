//===- Budget.h - How much work the interpreter may do ----------*- C++ -*-===//
//
// Work is counted in steps, not in time, so a verdict does not depend on the
// machine. One step is one instruction on one path.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_BUDGET_H
#define OCCUPANCY_GUARD_VALUES_BUDGET_H

#include "llvm/Support/SaveAndRestore.h"
#include <algorithm>
#include <cstdint>

namespace occupancy {

class Budget {
public:
  /// For each path into a function that handles no kernel.
  static constexpr uint64_t StepsPerHelperCall = 20'000;
  /// The same, once steps are low: enough for a division that rounds up.
  static constexpr uint64_t StepsPerShortCall = 400;
  static constexpr uint64_t StepsPerInitializer = 20'000;
  /// For each path into a loop that is run trip by trip even in a hurry.
  static constexpr uint64_t StepsPerShortLoop = 600;
  /// For a loop that may end after any trip, and so is likely to be widened.
  static constexpr uint64_t StepsPerUndecidedUnrolling = 10'000;
  /// After a trip that takes more, a loop that may end is widened at once.
  static constexpr uint64_t StepsPerCheapTrip = 10'000;
  /// For a long loop of a sample, before the rest of it is widened.
  static constexpr uint64_t StepsForFirstTrips = 300'000;

  explicit Budget(size_t NumFunctions)
      : StepsForProgram(StepsPerProgram + StepsPerFunction * NumFunctions) {}

  /// An entry point is first run with many paths kept apart.
  void beginPreciseAttempt() {
    IsLate = Steps > StepsForProgram;
    MaxPaths = PrecisePaths;
    HurriedAt = LowAt = SpentAt =
        Steps + (IsLate ? StepsPerLateAttempt : PreciseSteps);
  }
  /// If that takes too long, it is run again with few; then in a hurry; then
  /// with calls skipped. Even a late entry point may finish the calls that it
  /// is in, or a link would lose verdicts that each file had by itself.
  ///
  /// One that \p IsHopeless counts as late, which leaves steps for the others.
  void beginCoarseAttempt(bool IsHopeless) {
    IsLate |= IsHopeless;
    MaxPaths = CoarsePaths;
    HurriedAt = Steps + (IsLate ? StepsPerLateAttempt : CoarseSteps);
    LowAt = HurriedAt + (IsLate ? 0 : HurriedSteps);
    SpentAt = LowAt + FinishingSteps;
  }

  /// A sample has few paths, and long loops to run to their end.
  void beginSample() {
    MaxPaths = SamplePaths;
    StepsPerUnrolling = SampleSteps;
    HurriedAt = LowAt = Steps + SampleSteps;
    SpentAt = LowAt + FinishingSteps;
  }

  uint64_t stepsPerUnrolling() const { return StepsPerUnrolling; }
  void spend(uint64_t More) { Steps += More; }
  void spendAll() { Steps = std::max(Steps, SpentAt + 1); }
  uint64_t steps() const { return Steps; }
  /// The interpreter should skip what it can.
  bool isLow() const { return Steps > LowAt; }
  /// The entry point has had all that any gets, and it was too little.
  bool wasTooLittle() const { return !IsLate && isLow(); }
  /// What is left is needed to finish the calls that have begun.
  bool isNearlySpent() const { return Steps > LowAt + FinishingSteps / 2; }
  /// The interpreter must stop.
  bool isSpent() const { return Steps > SpentAt; }
  /// How many paths are kept apart at one point.
  size_t maxPaths() const { return isHurried() ? HurriedPaths : MaxPaths; }
  /// Paths should be merged, and loops widened, at once.
  bool isHurried() const { return IsHurried || Steps > HurriedAt; }

  /// While the result lives, paths are merged and loops widened at once.
  [[nodiscard]] llvm::SaveAndRestore<bool> hurry(bool IsWanted) {
    return {IsHurried, IsHurried || IsWanted};
  }
  /// While the result lives, at most \p More steps are left.
  [[nodiscard]] llvm::SaveAndRestore<uint64_t> limitTo(uint64_t More) {
    return {SpentAt, std::min(SpentAt, Steps + More)};
  }
  /// While the result lives, \p More steps are left, however few were.
  [[nodiscard]] llvm::SaveAndRestore<uint64_t> grant(uint64_t More) {
    return {SpentAt, Steps + More};
  }

private:
  static constexpr size_t PrecisePaths = 48, CoarsePaths = 4, SamplePaths = 8,
                          HurriedPaths = 2;
  static constexpr uint64_t PreciseSteps = 100'000, CoarseSteps = 400'000,
                            HurriedSteps = 800'000, FinishingSteps = 600'000;
  static constexpr uint64_t SampleSteps = 1'500'000;
  /// A linked program is larger, and gets more.
  static constexpr uint64_t StepsPerProgram = 4'000'000,
                            StepsPerFunction = 1'000;
  /// What each remaining entry point gets once the program's steps are spent.
  static constexpr uint64_t StepsPerLateAttempt = 20'000;

  uint64_t StepsForProgram, StepsPerUnrolling = 100'000;
  uint64_t Steps = 0, HurriedAt = 0, LowAt = 0, SpentAt = 0;
  size_t MaxPaths = 0;
  bool IsLate = false, IsHurried = false;
};

} // namespace occupancy

#endif
