//===- RepeatedCalls.cpp - Calls that need not be run again ---------------===//

#include "Values/RepeatedCalls.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace occupancy;

/// Each holds a copy of its paths.
constexpr size_t MaxEntriesPerCallee = 8;
/// More would make a tree of calls that pass on an error code cost its paths.
constexpr size_t MaxReruns = 2;

/// Whether the callee of \p C cannot tell \p A from \p B by their memory.
bool RepeatedCalls::looksTheSame(const Call &C, const State &A,
                                 const State &B) const {
  bool GetsAddress =
      any_of(C.Arguments, [&](TermId Id) { return Terms.isKnownAddress(Id); });
  // A global may point to what is otherwise private: `config->threads`.
  SmallSetVector<TermId, 8> BehindGlobals;
  auto AddTargets = [&](const Cell &Held) {
    if (Terms[Held.Held.Id].Type.IsPointer)
      if (TermId Base = Terms.pointer(Held.Held.Id).Bounds.Base;
          Heap.isPrivate(Base))
        BehindGlobals.insert(Base);
  };
  for (const Cell &Held : GetsAddress ? ArrayRef<Cell>() : A.Bytes.cells())
    if (!Heap.isPrivate(Held.Where.Base))
      AddTargets(Held);
  for (size_t Next = 0; Next != BehindGlobals.size(); ++Next)
    for_each(A.Bytes.overlapping({BehindGlobals[Next]}), AddTargets);
  auto Visible = [&](const State &S) {
    return make_filter_range(S.Bytes.cells(), [&](const Cell &Held) {
      return GetsAddress || !Heap.isPrivate(Held.Where.Base) ||
             BehindGlobals.contains(Held.Where.Base) ||
             Heap.isShared(S, Held.Where);
    });
  };
  return A.History == B.History && A.Escaped == B.Escaped &&
         A.OnDevice == B.OnDevice &&
         llvm::equal(Visible(A), Visible(B), [](const Cell &X, const Cell &Y) {
           return X.Where == Y.Where && X.Held.Id == Y.Held.Id &&
                  X.IsFill == Y.IsFill;
         });
}

std::optional<RepeatedCalls::Outcome>
RepeatedCalls::find(const Call &C, const States &Paths,
                    const DenseSet<TermId> &Tested) {
  size_t Reruns = 0;
  for (const Entry &Earlier : ByCallee[C.Callee]) {
    auto Repeats = [&](auto Pair) {
      const auto &[Then, Now] = Pair;
      return looksTheSame(C, Then, Now) &&
             Then.Known.agreesBelow(Now.Known, Earlier.FirstNewTerm) &&
             Formulas.implies(Now.Conditions, Then.Conditions);
    };
    if (Earlier.Made.Surroundings != C.Surroundings ||
        Earlier.Made.Arguments != C.Arguments ||
        (C.NeedsResult && !Earlier.Made.NeedsResult) ||
        Earlier.Paths.size() != Paths.size() ||
        !all_of(zip(Earlier.Paths, Paths), Repeats))
      continue;
    Outcome Same = Earlier.Result;
    // That one caller handles the error says nothing of the next.
    if (Same.Result && Tested.contains(Same.Result->Id) && Reruns++ < MaxReruns)
      continue;
    if (Same.Result && !Terms.isConstant(Same.Result->Id))
      Same.Result->Id = Terms.status(Terms[Same.Result->Id].Type);
    return Same;
  }
  return std::nullopt;
}

void RepeatedCalls::remember(Call C, States Before, const States &After,
                             Outcome Result, TermId FirstNewTerm) {
  auto IsUnchanged = [&](auto Pair) {
    const auto &[Then, Now] = Pair;
    return looksTheSame(C, Then, Now) && Then.Conditions == Now.Conditions;
  };
  // A status may differ from call to call. Any other result must not.
  if (Result.Result && !Terms.isConstant(Result.Result->Id) &&
      !(Terms.is(Result.Result->Id, Leaf::Kind::Status) &&
        Result.Result->Id >= FirstNewTerm))
    return;
  if (Before.size() != After.size() || !all_of(zip(Before, After), IsUnchanged))
    return;
  auto &Entries = ByCallee[C.Callee];
  if (Entries.size() == MaxEntriesPerCallee)
    Entries.erase(Entries.begin());
  Entries.push_back({std::move(C), std::move(Before), Result, FirstNewTerm});
}
