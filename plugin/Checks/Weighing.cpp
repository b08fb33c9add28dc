//===- Weighing.cpp - From objections to a verdict ------------------------===//

#include "Checks/Weighing.h"
#include "Checks/InputLimits.h"
#include "Checks/LostValues.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace occupancy;
using Kind = Objection::Kind;
using Part = Objection::Part;

namespace {
class Weighing {
public:
  Weighing(const TracedProgram &C, const Launch &L, const Proof &Proven,
           Finding &F)
      : C(C), L(L), Proven(Proven), F(F) {}
  void run();

private:
  bool isWitness(const Objection &Found, const Configuration &Config) const;
  void take(const Objection &Found, const Configuration &Config);
  void addProblem(const Objection &Found, Problem::Kind Certainty,
                  const Limit *Broken = nullptr);
  void reportLimits();
  void explainUnknown();
  bool linkMaySettleSize() const;

  const TracedProgram &C;
  const Launch &L;
  const Proof &Proven;
  Finding &F;
  InputLimits Solved;
  /// For each check, its most serious objection on any path.
  MapVector<Check, Problem> Problems;
  /// What would launch, for the objections that are neither problems nor
  /// covered by limits.
  SetVector<std::string, std::vector<std::string>, StringSet<>> Safe;
};
} // namespace

/// Whether \p Found, which has no proof, is still evidence of a failure.
bool Weighing::isWitness(const Objection &Found,
                         const Configuration &Config) const {
  if (Proven.Is == Proof::Result::Doubted && Found.Strength == Kind::Refused)
    return true;
  if (Found.IsDemand && !Solved.IsOpen[size_t(Found.Culprit)] &&
      Found.Strength == Kind::BoundIsRefused)
    return false;
  // A search starts with 0, -1 or INT_MAX, and is sure to find something.
  if (Found.Amount && (*Found.Amount == 0 || *Found.Amount >= INT32_MAX))
    return false;
  bool IsExact = Found.Culprit == Part::Block ? Config.Threads.isExact()
                 : Found.Culprit == Part::SharedBytes
                     ? Config.SharedBytes.isExact()
                     : Found.Strength != Kind::BoundIsRefused;
  if (IsExact || (Found.Id == Check::SharedOptIn &&
                  Found.Strength == Kind::BoundIsRefused))
    return true;
  // A test like `n > 2000` bounds the paths on both its sides, but not n.
  auto IsUnbounded = [&](const Launch::Path &P) {
    auto IsOpen = [&](const Range &R) {
      return R.Max > *Found.Amount && !R.MaxIsFirm;
    };
    return Found.Culprit == Part::Block ? !mostThreads(*P.Config)
           : Found.Culprit == Part::Grid
               ? any_of(drop_begin(P.Config->Grid), IsOpen)
               : IsOpen(P.Config->SharedBytes);
  };
  return L.Paths.size() == 1 || none_of(L.Paths, IsUnbounded);
}

void Weighing::addProblem(const Objection &Found, Problem::Kind Certainty,
                          const Limit *Broken) {
  F.AwaitsLink |= Found.AwaitsLink;
  Problem New = present(Found, Certainty, L.Shown);
  if (Found.Strength == Kind::Refused && !Proven.Explanation.Message.empty())
    New.Notes.push_back(Proven.Explanation);
  if (Certainty == Problem::Kind::Certain && Proven.GoesOn)
    New.Notes.push_back(
        {F.Where, "the program seems only to report the failure; if it is "
                  "intended, write '// occupancy-guard: ignore(" +
                      enumNames(Found.Id)[size_t(Found.Id)].str() +
                      ")' above the launch"});
  if (Broken) {
    New.IsSuppressed |= L.Shown.ignores(Broken->Needs.Id);
    if (!Broken->Needs.Text.empty())
      New.Limit = Broken->Needs;
    if (Certainty == Problem::Kind::ForSomeInputs)
      New.FailingInput = Broken->FailingInput;
    else
      New.Notes.push_back({F.Where, "it fails " + Broken->FailingInput});
  }
  auto [Entry, IsNew] = Problems.try_emplace(Found.Id, New);
  // Of certain failures the first counts: a loop may stop at it. Of others, the
  // worst. Only occupancy has a figure that differs between configurations.
  Problem &Old = Entry->second;
  bool IsWorse = Certainty == Problem::Kind::Certain
                     ? Certainty < Old.Certainty
                     : std::tie(New.Certainty, Old.Amount, New.Figure) <
                           std::tie(Old.Certainty, New.Amount, Old.Figure);
  if (IsWorse && Certainty != Problem::Kind::ForSomeInputs)
    Old = std::move(New);
}

void Weighing::take(const Objection &Found, const Configuration &Config) {
  if (Found.Strength == Kind::OverBudget)
    return addProblem(Found, Problem::Kind::OverBudget);
  if (Found.Strength == Kind::Advisory)
    return addProblem(Found, Problem::Kind::Advisory);
  if (Found.Strength == Kind::Refused && Proven.Is == Proof::Result::Certain)
    return addProblem(Found, Problem::Kind::Certain);

  if (Found.Strength < Kind::Undecided && isWitness(Found, Config)) {
    // Where a test is too loose, the first input that fails says the most.
    auto Broken = find_if(Solved.Limits, [&](const Limit &Of) {
      return Of.Refusal && Of.Refusal->Id == Found.Id && Of.Needs.Most;
    });
    addProblem(Found, Problem::Kind::Possible,
               Broken == Solved.Limits.end() ? nullptr : &*Broken);
  } else if (!Found.IsDemand || Solved.IsUnsolved[size_t(Found.Culprit)]) {
    if (Found.Strength == Kind::Undecided)
      for (StringRef Clause : split(Found.Message, ", "))
        Safe.insert(Clause.str());
    else
      Safe.insert(Found.Culprit == Part::Block && F.MaxBlock
                      ? "up to " + utostr(*F.MaxBlock) + " threads"
                      : "sizes that are positive and in range");
  }
}

void Weighing::reportLimits() {
  auto IsSaid = [&](const Limit &Of) { return Problems.contains(Of.Needs.Id); };
  for (const Limit &Found : Solved.Failures)
    if (Found.IsForAllInputs && !IsSaid(Found))
      addProblem(*Found.Refusal, Problem::Kind::Possible, &Found);
  for (const Limit &Found :
       concat<const Limit>(Solved.Limits, Solved.Failures)) {
    if (!Found.Refusal || IsSaid(Found))
      continue;
    Outcome Hidden = checkHiddenLimit(C, L, Found);
    addProblem(Hidden ? *Hidden : checkUncheckedLimit(L, Found),
               Problem::Kind::ForSomeInputs, &Found);
    // A caller in another file may test the limit, or pass a constant.
    F.AwaitsLink |= Hidden && C.LinkFollows &&
                    (Found.Refusal->AwaitsLink || isExported(C, L));
  }
}

void Weighing::explainUnknown() {
  F.Reason = L.Launched->Missing;
  if (L.Launched->Name.empty()) {
    TermId KernelId = L.Paths.front().Config->Kernel;
    forEachLeaf(C.Paths.Terms, KernelId, [&](TermId Id) {
      if (C.Paths.Terms.isInput(Id) || !F.Lost.empty())
        return;
      F.Reason = "the kernel is not known";
      F.Lost.push_back(describeLoss(C.Source, C.Paths.Terms.leaf(Id)));
      F.Lost.back().What = "kernel";
      F.Lost.back().Remedy = "name the kernel at the launch";
    });
  }
  if (is_contained(Solved.IsUnsolved, true) && Safe.empty() && F.Lost.empty())
    Safe.insert("sizes that are positive and in range");
  if (!Safe.empty())
    F.Reason += (F.Reason.empty() ? "it launches with " : "; the GPU allows ") +
                join(Safe, ", ");
  F.HasAllLimits = F.Reason.empty() && F.Lost.empty();
}

bool Weighing::linkMaySettleSize() const {
  bool MaySettle = false;
  for (TermId Size : L.sizeTerms())
    forEachLeaf(C.Paths.Terms, Size, [&](TermId Id) {
      MaySettle |= linkMaySettle(C.Paths.Terms.leaf(Id));
    });
  return MaySettle;
}

void Weighing::run() {
  if (Proven.Is == Proof::Result::Handled) {
    F.Result = Verdict::Unknown;
    F.Reason = "the launch can fail, and the program handles the error";
    F.HasAllLimits = true;
    return;
  }
  if (Proven.Is != Proof::Result::Certain &&
      Proven.Is != Proof::Result::Doubted)
    Solved = findInputLimits(C, L);
  else
    Solved.IsOpen.fill(true);
  // If the launch fails even with its opt-in, that is the failure to show.
  for (bool MissesOptIn : {false, true})
    for (const Launch::Path &P : L.Paths)
      if (P.OtherPathOptsIn == MissesOptIn)
        for (const Objection &Found : P.Objections)
          take(Found, *P.Config);
  reportLimits();
  append_range(F.Problems, make_second_range(Problems));
  sort(F.Problems, [](const Problem &A, const Problem &B) {
    return std::tie(A.Certainty, A.Id) < std::tie(B.Certainty, B.Id);
  });

  for (const Limit &Found : Solved.Limits) {
    // Two paths may each have read an input into the same variable.
    auto Same = find_if(F.Requires, [&](const Requirement &Old) {
      return Old.Text == Found.Needs.Text;
    });
    if (Same == F.Requires.end())
      F.Requires.push_back(Found.Needs);
    else
      Same->IsExact &= Found.Needs.IsExact;
  }
  F.Lost = Solved.Lost;
  bool IsIncomplete = !Safe.empty() || is_contained(Solved.IsUnsolved, true) ||
                      !L.Launched->Figures;
  if (!F.Problems.empty() &&
      F.Problems[0].Certainty <= Problem::Kind::Possible) {
    F.Result =
        Proven.Is == Proof::Result::Certain ? Verdict::Fails : Verdict::MayFail;
    F.AwaitsLink |= Proven.AwaitsLink || (C.LinkFollows && linkMaySettleSize());
    IsIncomplete |= any_of(Problems, [](const auto &Entry) {
      return is_contained({Check::Cluster, Check::Cooperative, Check::Stack},
                          Entry.first);
    });
  } else if (IsIncomplete || !F.Requires.empty()) {
    F.Result = Verdict::Unknown;
    explainUnknown();
  } else if (all_of(L.Paths, std::mem_fn(&Launch::Path::isRefused))) {
    // `if (n == 0) k<<<1, n>>>();` works for all inputs from 1 up.
    F.Result = Verdict::Unknown;
    F.Reason = "it is reached only for an input below 1, and then fails";
  } else if (Solved.NeedsInputBelowOne) {
    F.Result = Verdict::Unknown;
    F.Reason = "it is reached only for an input below 1, and may then fail";
  } else {
    F.Result = Verdict::Fits;
  }
  // Limits must not pass for all that there is.
  if (IsIncomplete && !F.Requires.empty() && F.Lost.empty() &&
      L.Launched->Figures)
    F.Lost.push_back(
        {"configuration",
         "not all of its conditions can be written as limits on inputs",
         "test the sizes before the launch", F.Where});
}

void occupancy::weigh(const TracedProgram &C, const Launch &L,
                      const Proof &Proven, Finding &F) {
  Weighing(C, L, Proven, F).run();
}
