//===- ShownNumbers.cpp - The numbers that unseen code was given ----------===//

#include "Values/ShownNumbers.h"

using namespace llvm;
using namespace occupancy;

constexpr size_t MaxNumbersPerList = 32;

ShownNumbers::List ShownNumbers::add(List To, ShownNumber New) {
  size_t Count = 0;
  for (List At = To; At != NoIndex; At = Entries[At].Earlier)
    if (Entries[At].Shown.Number == New.Number || ++Count == MaxNumbersPerList)
      return To;
  Entries.push_back({New, To});
  return Entries.size() - 1;
}

ShownNumbers::List ShownNumbers::join(List A, List B) {
  if (A == NoIndex)
    return B;
  // Indices fall along a list, so this stops where the two meet.
  List Joined = A;
  while (B != NoIndex && B != A) {
    if (A != NoIndex && A > B) {
      A = Entries[A].Earlier;
      continue;
    }
    Joined = add(Joined, Entries[B].Shown);
    B = Entries[B].Earlier;
  }
  return Joined;
}

SmallVector<ShownNumber> ShownNumbers::entriesOf(List Numbers) const {
  SmallVector<ShownNumber> Found;
  for (List At = Numbers; At != NoIndex; At = Entries[At].Earlier)
    Found.push_back(Entries[At].Shown);
  return Found;
}
