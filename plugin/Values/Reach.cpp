//===- Reach.cpp - Which undecided conditions lead to a point -------------===//

#include "Values/Reach.h"

using namespace occupancy;

constexpr size_t MaxResults = size_t(1) << 20, MaxNodes = size_t(1) << 23;

Formula FormulaPool::node(Node N) {
  if (N.IfFalse == N.IfTrue)
    return N.IfTrue;
  auto [Entry, IsNew] =
      Ids.try_emplace({N.Variable, N.IfFalse, N.IfTrue}, Nodes.size());
  if (IsNew)
    Nodes.push_back(N);
  return Entry->second;
}

std::pair<Formula, Formula> FormulaPool::newCondition() {
  ++Variables;
  return {node({Variables, Never, Always}), node({Variables, Always, Never})};
}

void FormulaPool::forgetResults() { Ids = Results = decltype(Ids)(); }

Formula FormulaPool::apply(Formula Decisive, Formula A, Formula B) {
  if (A > B)
    std::swap(A, B);
  if (A == B || A == Decisive || B == Decisive)
    return A == B ? A : Decisive;
  if (A <= Always)
    return B;
  if (auto Found = Results.find({Decisive, A, B}); Found != Results.end())
    return Found->second;
  // A condition of its own errs on the safe side: it never cancels out, so it
  // shows no failure to be certain.
  if (Results.size() >= MaxResults || Nodes.size() >= MaxNodes)
    return newCondition().first;

  uint32_t Variable = std::max(Nodes[A].Variable, Nodes[B].Variable);
  auto Split = [&](Formula F) {
    return Nodes[F].Variable == Variable ? Nodes[F] : Node{Variable, F, F};
  };
  Node X = Split(A), Y = Split(B);
  Formula Result = node({Variable, apply(Decisive, X.IfFalse, Y.IfFalse),
                         apply(Decisive, X.IfTrue, Y.IfTrue)});
  return Results[{Decisive, A, B}] = Result;
}
