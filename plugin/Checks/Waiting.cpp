//===- Waiting.cpp - Errors that wait for the link ------------------------===//

#include "Checks/Waiting.h"

using namespace llvm;
using namespace occupancy;

static bool callsOtherFiles(const TracedProgram &C, uint32_t EntryPoint) {
  BitVector Called = C.Graph.reachableFrom(EntryPoint);
  return any_of(Called.set_bits(), [&](unsigned Index) {
    const Function &F = C.Source.Functions[Index];
    return F.Blocks.empty() && F.CallEffects == Function::Effects::Arbitrary;
  });
}

/// Unlike an argument, getenv("TILE"), getchar() and x.size(0) are inputs only
/// as far as one file can tell.
static bool mayBeDecidedElsewhere(const TermPool &Terms, TermId Input) {
  Leaf::Reading How = Terms.leaf(Input).Read;
  return How == Leaf::Reading::Field ||
         (How == Leaf::Reading::None &&
          !Terms.derivationOf(Input).Operation.empty());
}

static bool callerMayLearnOfRefusal(const TracedProgram &C, const Launch &L,
                                    const StatusUses &Statuses) {
  return any_of(L.Paths, [&](const Launch::Path &P) {
    return P.isRefused() &&
           any_of(Statuses.withLaterOnes(P.Config->Status), [&](TermId Status) {
             return C.Paths.HandedOnStatuses.contains(Status) ||
                    Statuses.goesOnAfter(Status);
           });
  });
}

Proof occupancy::certainProof(const TracedProgram &C, const Launch &L,
                              const StatusUses &Statuses,
                              const WitnessResult &Witness) {
  Proof Found{Proof::Result::Certain};
  if (!C.LinkFollows)
    return Found;
  bool IsMain =
      C.Source.Functions[L.EntryPoint].CalledBy == Function::Callers::Main;
  if ((IsMain && callsOtherFiles(C, L.EntryPoint)) ||
      any_of(make_first_range(Witness.Inputs), [&](TermId Input) {
        return mayBeDecidedElsewhere(C.Paths.Terms, Input);
      }))
    Found.AwaitsLink = true;
  else if (!IsMain && callerMayLearnOfRefusal(C, L, Statuses))
    Found.AwaitsLink = Found.AwaitsCallers = true;
  return Found;
}

void occupancy::keepUnhandledErrors(
    ArrayRef<const Unit *> Units, bool LinkFollows,
    MutableArrayRef<std::optional<Judgement>> Results) {
  struct Callers {
    bool Fail = false, Handle = false, Ignore = false;
  };
  std::map<std::tuple<Location, std::string, Arch>, Callers> ByLaunch;
  auto CallersOf = [&](const Finding &F) -> Callers & {
    return ByLaunch[{F.Where, F.KernelName, F.Gpu}];
  };
  for (const std::optional<Judgement> &Result : Results)
    if (Result)
      for (const Finding &F : Result->Findings) {
        Callers &Some = CallersOf(F);
        Some.Fail |= F.Result == Verdict::Fails;
        Some.Handle |= F.MayBeHandled;
        Some.Ignore |= F.Result == Verdict::MayFail && !F.MayBeHandled;
      }
  for (auto [U, Result] : zip(Units, Results))
    for (const Finding &F : U->Result.Findings)
      if (Callers Some = CallersOf(F);
          F.AwaitsCallers && !Some.Fail && (Some.Ignore || !Some.Handle)) {
        Finding &Kept = Result->Findings.emplace_back(F);
        Kept.AwaitsLink = Kept.AwaitsCallers = LinkFollows;
      }
}
