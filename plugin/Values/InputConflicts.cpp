//===- InputConflicts.cpp - Inputs that cannot be chosen apart ------------===//

#include "Values/InputConflicts.h"
#include "Library/CallNames.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace occupancy;
using Reading = Leaf::Reading;

/// An option that is absent has no value to choose, and each that is present
/// takes one or two arguments, which cannot be spelled at will.
static void findOptionConflicts(const TermPool &Terms,
                                const InputValues &Chosen,
                                SmallVectorImpl<Conflict> &Found) {
  DenseSet<TermId> Absent, Present;
  for (auto [Input, Value] : Chosen)
    if (const Leaf &Of = Terms.leaf(Input);
        Of.Read == Reading::Option && Terms[Input].Type == BoolType && !Value)
      Absent.insert(Of.Text);
  for (auto [Input, Value] : Chosen) {
    const Leaf &Of = Terms.leaf(Input);
    if (Of.Read != Reading::Option || Value == 0)
      continue;
    if (Absent.contains(Of.Text))
      Found.push_back({Input});
    else
      Present.insert(Of.Text);
  }
  Wide Count = Present.size();
  for (auto [Input, Value] : Chosen) {
    Reading How = Terms.leaf(Input).Read;
    if (How == Reading::OptionCount && Value <= Count)
      Found.push_back({Input, Range{1 + Count, 1 + 2 * Count}});
    if (Count && is_contained({Reading::Spelling, Reading::Length,
                               Reading::Number, Reading::Character},
                              How))
      Found.push_back({Input});
  }
}

/// A file that opens once opens again.
static void findFileConflicts(const TermPool &Terms, const InputValues &Chosen,
                              SmallVectorImpl<Conflict> &Found) {
  DenseMap<TermId, bool> OpensByPath;
  for (auto [Input, Value] : Chosen)
    if (const Leaf &Of = Terms.leaf(Input);
        Of.Read == Reading::File &&
        OpensByPath.try_emplace(Of.Text, Value).first->second != bool(Value))
      Found.push_back({Input, Range::exactly(Value ? 0 : AddressSpacing)});
}

/// \p Id, then each input that it was read from, with the bytes that were read.
static SmallVector<Extent, 4> originsOf(const TermPool &Terms, TermId Id) {
  SmallVector<Extent, 4> Origins = {{Id}};
  while (Terms[Id].Op == Opcode::Unknown) {
    const Leaf &Of = Terms.leaf(Id);
    if (Of.Parent != NoIndex)
      Origins.push_back({Of.Parent, Of.Offset, int64_t(Of.Offset) + 1});
    else if (Of.Text != NoIndex && Of.Text != Id)
      Origins.push_back({Of.Text});
    else
      break;
    Id = Origins.back().Base;
  }
  return Origins;
}

/// What a library says of an object, in a way that has no model, may contradict
/// anything else that is chosen for that object.
static void findQueryConflicts(const TermPool &Terms, const InputValues &Chosen,
                               ArrayRef<TermId> Passed,
                               SmallVectorImpl<Conflict> &Found) {
  SmallSetVector<TermId, 4> Queries(Passed.begin(), Passed.end());
  for (auto [Input, Value] : Chosen)
    // That getopt() finds nothing more contradicts nothing.
    if (Terms.leaf(Input).Read != Reading::Field || Value != -1)
      for (const Extent &Origin : originsOf(Terms, Input))
        if (!Terms.subjectsOf(Origin.Base).empty())
          Queries.insert(Origin.Base);

  for (auto [Input, Value] : Chosen) {
    Reading How = Terms.leaf(Input).Read;
    // Nor does an address, or a string that equals no literal.
    if (Terms[Input].Type.IsPointer ||
        (How == Reading::Spelling && Value <= INT32_MAX))
      continue;
    SmallVector<Extent, 4> Origins = originsOf(Terms, Input);
    SmallVector<Extent, 4> Views = Origins;
    for (const Extent &Origin : Origins) {
      append_range(Views, Terms.subjectsOf(Origin.Base));
      // `x.size(0)` is a view of x.
      if (Terms.isInput(Origin.Base) && How == Reading::None)
        for (TermId Object : Terms.derivationOf(Origin.Base).Arguments)
          Views.push_back(Terms.pointer(Object).Bounds);
    }
    auto Contradicts = [&](TermId Query) {
      if ((How != Reading::None && How == Terms.leaf(Query).Read) ||
          any_of(Origins, [&](const Extent &Of) { return Of.Base == Query; }))
        return false;
      return any_of(Terms.subjectsOf(Query), [&](const Extent &Subject) {
        return any_of(Views,
                      [&](const Extent &Of) { return Of.overlaps(Subject); });
      });
    };
    if (any_of(Queries, Contradicts))
      Found.push_back({Input});
  }
}

namespace {
/// The chosen inputs that tell of one tensor's shape.
struct Shape {
  TermId Rank = NoIndex, Elements = NoIndex;
  /// By axis. A negative one counts from the end.
  std::map<Wide, TermId> Lengths;
};
} // namespace

static MapVector<TermId, Shape> findShapes(const TermPool &Terms,
                                           const InputValues &Chosen) {
  MapVector<TermId, Shape> ByObject;
  for (TermId Input : make_first_range(Chosen)) {
    auto [Method, Arguments] = Terms.derivationOf(Input);
    if (Method == "size" && Arguments.size() == 2 &&
        Terms.isConstant(Arguments[1]))
      ByObject[Arguments[0]].Lengths[Terms.number(Arguments[1])] = Input;
    else if (Method == "dim" && Arguments.size() == 1)
      ByObject[Arguments[0]].Rank = Input;
    else if (Method == "numel" && Arguments.size() == 1)
      ByObject[Arguments[0]].Elements = Input;
  }
  return ByObject;
}

/// After `if (x.numel() > 1024) return;`, x.size(0) is no larger either.
static void findShapeConflicts(const Shape &Of, const InputValues &Chosen,
                               SmallVectorImpl<Conflict> &Found) {
  auto Raise = [&](TermId Input, Wide Least) {
    if (Chosen.lookup(Input) < Least)
      Found.push_back({Input, Range::exactly(Least)});
    return std::max(Chosen.lookup(Input), Least);
  };
  Wide LeastRank = 0;
  for (Wide Axis : make_first_range(Of.Lengths))
    LeastRank = std::max(LeastRank, Axis < 0 ? -Axis : Axis + 1);
  std::optional<Wide> Rank;
  if (Of.Rank != NoIndex)
    Rank = Raise(Of.Rank, LeastRank);

  Wide Product = 1;
  for (auto [Axis, Input] : Of.Lengths) {
    auto Same =
        Axis < 0 && Rank ? Of.Lengths.find(*Rank + Axis) : Of.Lengths.end();
    Wide Length = Chosen.lookup(Input);
    if (Same == Of.Lengths.end())
      Product = std::clamp<Wide>(Product * Length, 0, INT32_MAX);
    else if (Wide Other = Chosen.lookup(Same->second); Other != Length)
      Found.push_back({Input, Range::exactly(Other)});
  }
  // Another axis may be empty.
  if (Of.Elements == NoIndex || Chosen.lookup(Of.Elements) == 0)
    return;
  if (Product == 0)
    Found.push_back({Of.Elements, Range::exactly(0)});
  else
    Raise(Of.Elements, Product);
}

/// Two methods of one object may tell of the same thing, as dtype() and
/// element_size() do. Only those of a tensor or an image are known not to.
static void findMethodConflicts(const TermPool &Terms,
                                const InputValues &Chosen,
                                SmallVectorImpl<Conflict> &Found) {
  MapVector<TermId, SmallVector<std::pair<StringRef, TermId>>> ByObject;
  for (TermId Input : make_first_range(Chosen)) {
    auto [Method, Arguments] = Terms.derivationOf(Input);
    if (Arguments.empty() || Terms.leaf(Input).Read != Reading::None ||
        Terms[Input].Type.IsPointer)
      continue;
    // A virtual call begins with its target, and only the source names that.
    bool IsVirtual = Method.empty() && Arguments.size() > 1;
    if (IsVirtual) {
      Method = Terms.leaf(Input).Name.rsplit('(').first;
      Method = Method.substr(Method.find_last_of(".>") + 1);
    }
    ByObject[Arguments[IsVirtual]].emplace_back(Method, Input);
  }
  for (const auto &Asked : make_second_range(ByObject))
    if (!all_equal(make_first_range(Asked)))
      for (auto [Method, Input] : Asked)
        if (!isIndependentAccessor(Method))
          Found.push_back({Input});
}

/// If `source == target`, then `source->rank` is whatever `target->rank` is or
/// was set to. So a pointer that is read through gets an address of its own.
static void findAliasConflicts(const TermPool &Terms, const InputValues &Chosen,
                               SmallVectorImpl<Conflict> &Found) {
  constexpr Wide FarApart = Wide(1) << 40;
  SmallSetVector<TermId, 8> Objects;
  for (TermId Input : make_first_range(Chosen))
    for (const Extent &Origin : originsOf(Terms, Input)) {
      if (Origin.Base != Input)
        Objects.insert(Origin.Base);
      if (Terms.isInput(Origin.Base))
        for (TermId Object : Terms.derivationOf(Origin.Base).Arguments)
          Objects.insert(Terms.pointer(Object).Bounds.Base);
    }
  std::map<Wide, unsigned> Counts;
  for (auto [Input, Address] : Chosen)
    if (Terms[Input].Type.IsPointer && !Objects.contains(Input))
      Counts[Address] = 1;
  for (TermId Object : Objects)
    if (Wide Address = Chosen.lookup(Object);
        Address && Terms[Object].Type.IsPointer)
      if (unsigned Earlier = Counts[Address]++)
        Found.push_back({Object, Range::exactly(Address + Earlier * FarApart)});
}

SmallVector<Conflict> occupancy::findConflicts(const TermPool &Terms,
                                               const InputValues &Chosen,
                                               ArrayRef<TermId> Passed) {
  SmallVector<Conflict> Found;
  for (const auto &[Object, Of] : findShapes(Terms, Chosen))
    findShapeConflicts(Of, Chosen, Found);
  findMethodConflicts(Terms, Chosen, Found);
  findOptionConflicts(Terms, Chosen, Found);
  findAliasConflicts(Terms, Chosen, Found);
  findFileConflicts(Terms, Chosen, Found);
  findQueryConflicts(Terms, Chosen, Passed, Found);
  return Found;
}

/// One argument cannot start with 'x' and also be the number 7.
static bool couldBeTyped(const TermPool &Terms, const InputValues &Chosen) {
  DenseMap<TermId, std::pair<Leaf::Reading, Wide>> ByText;
  DenseMap<TermId, Wide> Spellings;
  for (auto [Input, Value] : Chosen) {
    const Leaf &Of = Terms.leaf(Input);
    // strcmp() and strcasecmp() must be looking at the same text.
    if (Of.Read == Reading::Spelling &&
        Spellings.try_emplace(Of.Text, Value).first->second != Value)
      return false;
    // A spelling with the first guess is none that the program looks for.
    if (is_contained({Reading::None, Reading::Option, Reading::File},
                     Of.Read) ||
        (Of.Read == Leaf::Reading::Spelling && Value <= INT32_MAX))
      continue;
    auto [Read, Earlier] =
        ByText.try_emplace(Of.Text, Of.Read, Value).first->second;
    if (Read != Of.Read || (Read == Leaf::Reading::Number && Earlier != Value))
      return false;
  }
  // After `!text.empty()`, which compares it with "", its length is not 0.
  return none_of(Chosen, [&](const std::pair<TermId, Wide> &Input) {
    const Leaf &Of = Terms.leaf(Input.first);
    return Of.Read == Reading::Length && Input.second == 0 &&
           Spellings.contains(Of.Text);
  });
}

/// An int and one of its bytes cannot be chosen apart.
static bool areSeparateBytes(const TermPool &Terms, const InputValues &Chosen) {
  SmallVector<Extent> Read;
  for (TermId Input : make_first_range(Chosen))
    if (const Leaf &Of = Terms.leaf(Input); Of.Parent != NoIndex)
      Read.push_back({Of.Parent, Of.Offset,
                      int64_t(Of.Offset) + (Terms[Input].Type.Bits + 7) / 8});
  sort(Read);
  return std::ranges::adjacent_find(Read, &Extent::overlaps) == Read.end();
}

/// If `last` were one byte past `first`, they would differ, and yet
/// `last - first` would be 0.
static bool areAddressesApart(const TermPool &Terms,
                              const InputValues &Chosen) {
  SmallVector<Wide> Addresses;
  for (auto [Input, Value] : Chosen)
    if (Terms[Input].Type.IsPointer && Value != 0)
      Addresses.push_back(Value);
  sort(Addresses);
  return std::ranges::adjacent_find(Addresses, [](Wide Low, Wide High) {
           return Low != High && High - Low < AddressSpacing / 2;
         }) == Addresses.end();
}

bool occupancy::areConsistent(const TermPool &Terms,
                              const InputValues &Chosen) {
  return couldBeTyped(Terms, Chosen) && areSeparateBytes(Terms, Chosen) &&
         areAddressesApart(Terms, Chosen);
}
