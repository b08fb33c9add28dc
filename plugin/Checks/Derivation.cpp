//===- Derivation.cpp - How a launch got its sizes ------------------------===//

#include "Checks/Derivation.h"
#include "Checks/LostValues.h"
#include "Values/TermText.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace occupancy;

constexpr size_t MaxPathsShown = 8;

static std::string describeBounds(const Range &Values) {
  if (Values.isExact())
    return ", which is " + toString(Values.Min) + " on this path";
  return Values.MaxIsFirm ? ", at most " + toString(Values.Max) : "";
}

static Note describeUnknown(const Program &Source, const Leaf &Unknown,
                            const std::string &Name) {
  if (Unknown.Is == Leaf::Kind::Input)
    return {Source.location(Unknown.Place), Name + " is an input"};
  if (Unknown.Is != Leaf::Kind::Lost)
    return {Source.location(Unknown.Place), Name + " depends on the card"};
  LostValue Lost = describeLoss(Source, Unknown);
  return {Lost.Where, Name + " is not known: " + Lost.Why};
}

std::vector<Note> occupancy::deriveSizes(const TracedProgram &C,
                                         const Launch &L) {
  static constexpr StringLiteral SizeNames[] = {
      "grid.x",  "grid.y",  "grid.z",      "block.x",
      "block.y", "block.z", "shared bytes"};
  const TermPool &Terms = C.Paths.Terms;
  MapVector<TermId, std::string> Unknowns;
  unsigned NumUnnamed = 0;
  auto NameOf = [&](TermId Id) {
    const Leaf &Unknown = Terms.leaf(Id);
    bool IsNamed = Unknown.Is != Leaf::Kind::Lost && !Unknown.Name.empty();
    auto [Entry, IsNew] = Unknowns.try_emplace(Id, Unknown.Name.str());
    if (IsNew && !IsNamed)
      Entry->second = "?" + utostr(++NumUnnamed);
    return Entry->second;
  };
  std::vector<Note> Notes;
  auto Add = [&](StringRef Name, const Quantity &Size) {
    Notes.push_back(
        {C.Source.location(Size.Origin),
         Name.str() + " = " + describeTerm(Terms, Size.Term, NameOf) +
             (Terms.isConstant(Size.Term) ? "" : describeBounds(Size))});
  };

  for (auto [Index, P] :
       enumerate(ArrayRef(L.Paths).take_front(MaxPathsShown))) {
    if (L.Paths.size() > 1)
      Notes.push_back({{},
                       "path " + utostr(Index + 1) + " of " +
                           utostr(L.Paths.size()) + ":"});
    for (auto [Name, Size] : zip_equal(SizeNames, P.Config->sizes())) {
      bool IsDefault =
          Size->is(Size != &P.Config->SharedBytes) && !Name.ends_with(".x");
      if (!IsDefault)
        Add(Name, *Size);
    }
    if (P.Config->OptInBytes)
      Add("opt-in", *P.Config->OptInBytes);
  }
  // A loop may read many inputs at one place.
  for (const auto &[Id, Name] : Unknowns) {
    Note New = describeUnknown(C.Source, Terms.leaf(Id), Name);
    if (none_of(Notes, [&](const Note &Old) {
          return Old.Where == New.Where && Old.Message == New.Message;
        }))
      Notes.push_back(std::move(New));
  }
  return Notes;
}
