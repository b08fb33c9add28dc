//===- ShownNumbers.h - The numbers that unseen code was given --*- C++ -*-===//
//
// In `check(2048); k<<<1, 2048>>>();`, the launch may never run. Each path has
// a list of such numbers, and shares its older entries with other paths.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_SHOWNNUMBERS_H
#define OCCUPANCY_GUARD_VALUES_SHOWNNUMBERS_H

#include "Ir/Program.h"
#include "llvm/ADT/SmallVector.h"

namespace occupancy {

struct ShownNumber {
  /// Empty if it may be any constant.
  std::optional<int64_t> Number;
  uint32_t Place = NoIndex;
  /// It is no argument, but was tested just before the call.
  bool IsTested = false;
};

class ShownNumbers {
public:
  /// The index of a list's latest entry, or NoIndex if it has none.
  using List = uint32_t;

  [[nodiscard]] List add(List To, ShownNumber New);
  [[nodiscard]] List join(List A, List B);
  /// The latest first.
  llvm::SmallVector<ShownNumber> entriesOf(List Numbers) const;

private:
  struct Entry {
    ShownNumber Shown;
    List Earlier;
  };
  std::vector<Entry> Entries;
};

} // namespace occupancy

#endif
