//===- LimitText.cpp - A limit in the program's own names -----------------===//

#include "Checks/LimitText.h"
#include "Values/TermText.h"
#include <numeric>

using namespace llvm;
using namespace occupancy;

std::vector<NamedPlace> occupancy::namesOf(const TracedProgram &C,
                                           ArrayRef<TermId> Inputs) {
  std::vector<NamedPlace> Names;
  for (TermId Id : Inputs)
    Names.push_back({C.Paths.Terms.nameInLimits(Id).str(),
                     C.Source.location(C.Paths.Terms.leaf(Id).Place)});
  return Names;
}

/// Splits `4 * rows * (2 * columns)` into its unknown \p Factors and 8.
static Wide splitProduct(const TermPool &Terms, TermId Id,
                         SmallVectorImpl<TermId> &Factors) {
  Id = Terms.withoutCasts(Id);
  const Term &T = Terms[Id];
  if (T.Op == Opcode::Constant &&
      Range{1, INT32_MAX}.contains(Range::exactly(Terms.number(Id))))
    return Terms.number(Id);
  if (T.Op != Opcode::Multiply) {
    Factors.push_back(Id);
    return 1;
  }
  Wide First = splitProduct(Terms, T.A, Factors);
  return std::min<Wide>(First * splitProduct(Terms, T.B, Factors), INT64_MAX);
}

/// A number that divides every value of \p Id: 4, for `rows * 4 + tile * 8`.
static int64_t commonDivisor(const TermPool &Terms, TermId Id) {
  SmallVector<TermId> Factors;
  Wide Scale = splitProduct(Terms, Id, Factors);
  if (Factors.size() != 1 || Scale != 1)
    return Scale <= INT32_MAX ? Scale : 1;
  const Term &T = Terms[Factors[0]];
  return T.Op == Opcode::Add || T.Op == Opcode::Subtract
             ? std::gcd(commonDivisor(Terms, T.A), commonDivisor(Terms, T.B))
             : 1;
}

std::optional<SpelledLimit> occupancy::spellLimit(const TracedProgram &C,
                                                  const Demand &D,
                                                  const InputLimit &Found) {
  const TermPool &Terms = C.Paths.Terms;
  SmallVector<TermId> Factors;
  Wide Scale = splitProduct(Terms, Found.Bounded, Factors);
  sort(Factors);
  TermText Whole;
  for (TermId Factor : Factors) {
    std::optional<TermText> Part =
        spellTerm(Terms, Factor, Found.IsUpper ? Slack::Higher : Slack::Lower,
                  Factors.size() > 1);
    // In `sizes[i] * sizes[i] <= 1`, a loop has read two inputs by one name.
    auto IsAmbiguous = [&](TermId Input) {
      return !Whole.Inputs.contains(Input) &&
             any_of(Whole.Inputs, [&](TermId Earlier) {
               return Terms.nameInLimits(Earlier) == Terms.nameInLimits(Input);
             });
    };
    if (!Part || any_of(Part->Inputs, IsAmbiguous))
      return std::nullopt;
    Whole.Text += (Whole.Text.empty() ? "" : " * ") + Part->Text;
    Whole.Inputs.insert_range(Part->Inputs);
    Whole.IsExact &= Part->IsExact;
  }
  if (Scale != 1 && Found.Bound < 0)
    return std::nullopt;

  Wide Bound = (Found.Bound + (Found.IsUpper ? 0 : Scale - 1)) / Scale;
  Limit New{.Needs = {.Text = Whole.Text + (Found.IsUpper ? " <= " : " >= ") +
                              toString(Bound),
                      .Id = D.Id,
                      .IsExact = Found.IsExact && Whole.IsExact,
                      .Inputs = namesOf(C, Whole.Inputs.getArrayRef()),
                      .Bounded = Whole.Text},
            .Culprit = D.Culprit,
            .What = D.What,
            .Bounded = Found.Bounded};
  (Found.IsUpper ? New.Needs.Most : New.Needs.Least) = Bound;
  // Below a lower limit, the value next to it says more than a negative one.
  Wide Failing = Found.IsUpper ? Bound + 1 : Found.Lowest >= 1 ? 1 : Bound - 1;
  if (Found.IsUpper && Factors.size() == 1 && Bound >= 0) {
    Wide Step = commonDivisor(Terms, Factors[0]);
    Failing = (Bound / Step + 1) * Step;
  }
  New.FailingValue = Failing * Scale;
  New.FailingInput = (Found.IsUpper ? "from " : "for ") + Whole.Text + " = " +
                     toString(Failing);
  return SpelledLimit{std::move(New), Whole.IsExact};
}
