//===- Samples.cpp - Reaching a launch with chosen inputs -----------------===//

#include "Checks/Samples.h"
#include "Values/Witness.h"
#include <set>

using namespace llvm;
using namespace occupancy;

/// For the guesses and the samples of one program on one GPU.
constexpr uint64_t MaxSteps = 30'000'000;
/// A step of the interpreter takes about as long as this many of a search.
constexpr uint64_t SearchStepsPerStep = 8;
constexpr uint64_t StepsPerGuess = 2'000'000;
constexpr unsigned MaxGuessesPerPlace = 8;
/// A proof looks from each refused launch at all later ones. So a sample is
/// given up once so many are refused on the way to the one that it is for.
constexpr unsigned MaxRefusalsPerSample = 200;

/// The site, the kernel, and the calls that lead there: what tells a launch
/// from others in any trace of the program.
using LaunchKey =
    std::tuple<uint32_t, const LaunchedKernel *, SmallVector<uint32_t>>;

static LaunchKey keyOf(const Trace &Paths, const Launch &L) {
  SmallVector<uint32_t> Calls;
  for (uint32_t At = L.ContextIndex; At != NoIndex;
       At = Paths.Contexts[At].Caller)
    Calls.append({Paths.Contexts[At].FunctionIndex, Paths.Contexts[At].Place});
  return {L.Site, L.Launched, std::move(Calls)};
}

namespace {
class Sampler {
public:
  Sampler(const TracedProgram &C, ArrayRef<Launch> Launches,
          MutableArrayRef<Proof> Proofs)
      : C(C), Launches(Launches), Proofs(Proofs) {}
  void run();

private:
  /// \p Open are launches at one place, with one entry point.
  void reach(ArrayRef<size_t> Open);
  /// Follows the runs in \p Chosen until they fail at the site of \p Goal.
  void interpret(const Sample &Chosen, const Launch &Goal);
  uint32_t placeOf(uint32_t Site) const { return C.Source.Sites[Site].Place; }

  const TracedProgram &C;
  ArrayRef<Launch> Launches;
  MutableArrayRef<Proof> Proofs;
  std::map<LaunchKey, size_t> Unreached;
  std::set<Location> ProvenPlaces;
  uint64_t Steps = 0;
};
} // namespace

void Sampler::reach(ArrayRef<size_t> Open) {
  const TermPool &Terms = C.Paths.Terms;
  auto Passes = [](TermId) { return true; };
  WitnessQuery Query{.Passes = Passes, .MaxSteps = StepsPerGuess};
  for (size_t Index : Open) {
    Query.GoalsOfGuess.push_back(Proofs[Index].Unreached);
    Query.ChoosesInputs &= !Proofs[Index].HingesOnThisGpu;
    append_range(Query.Sizes, Launches[Index].sizeTerms());
  }

  const Launch &First = Launches[Open.front()];
  std::set<decltype(Sample::Inputs)> Tried;
  for (unsigned Left = MaxGuessesPerPlace;
       Left-- && !Query.GoalsOfGuess.empty() && Steps < MaxSteps &&
       !ProvenPlaces.contains(First.Shown.Blank.Where);) {
    WitnessResult Found = findWitness(Terms, C.Paths.Formulas, Query);
    Steps += Found.Steps;
    erase(Query.GoalsOfGuess, Found.Goal);
    Sample Chosen{First.EntryPoint};
    for (auto [Input, Value] : Found.Inputs)
      if (StringRef Name = Terms.leaf(Input).Name;
          !Name.empty() && !Terms[Input].Type.IsFloat)
        Chosen.Inputs.try_emplace(Name, Value);
    if (Found.IsFound && Tried.insert(Chosen.Inputs).second)
      interpret(Chosen, First);
  }

  // However many options confuse the search, a run without any has none.
  const Function &Main = C.Source.Functions[First.EntryPoint];
  if (Main.CalledBy != Function::Callers::Main || !Query.ChoosesInputs ||
      Main.Parameters.empty() || Main.Parameters[0].Name == NoIndex)
    return;
  Sample Plain{First.EntryPoint,
               {{C.Source.Names[Main.Parameters[0].Name], 1}}};
  if (Steps < MaxSteps && !ProvenPlaces.contains(First.Shown.Blank.Where) &&
      Tried.insert(Plain.Inputs).second)
    interpret(Plain, First);
}

void Sampler::interpret(const Sample &Chosen, const Launch &Goal) {
  unsigned Refusals = 0;
  Trace Paths = C.InterpretSample(Chosen, [&](const Arrival &A) {
    Launch::Path Made{.Objections =
                          runChecks({A.Config, kernelAt(C, A.KernelIndex),
                                     *Goal.Code, C.Gpu, C.Source, C.Options})};
    return Made.isRefused() && (placeOf(A.Site) == placeOf(Goal.Site) ||
                                ++Refusals > MaxRefusalsPerSample);
  });
  Steps += (Paths.Steps + C.Source.Functions.size()) * SearchStepsPerStep;
  if (Refusals > MaxRefusalsPerSample)
    return;
  InputConditions Tests(Paths.Terms, Paths.Formulas);
  TracedProgram Sampled{C.Source,      C.Graph,   C.Outside, Paths,
                        C.Gpu,         C.Kernels, C.CodeOf,  C.UnitOf,
                        C.LinkFollows, C.Options, Tests};
  std::vector<Launch> Reached = findLaunches(Sampled);
  for (auto [L, P] : zip(Reached, prove(Sampled, Reached))) {
    if (P.Is != Proof::Result::Certain)
      continue;
    auto Same = Unreached.find(keyOf(Paths, L));
    if (Same == Unreached.end() ||
        (Proofs[Same->second].HingesOnThisGpu &&
         (!P.HingesOnThisGpu || !Paths.Given.empty())))
      continue;
    Proofs[Same->second] = P;
    ProvenPlaces.insert(L.Shown.Blank.Where);
  }
}

void Sampler::run() {
  // All instantiations of a launch count as one.
  std::map<std::pair<uint32_t, Location>, SmallVector<size_t>> ByRootAndPlace;
  for (auto [Index, L, P] : enumerate(Launches, Proofs)) {
    if (P.Is == Proof::Result::Certain) {
      ProvenPlaces.insert(L.Shown.Blank.Where);
    } else if (P.Unreached != Never) {
      Unreached[keyOf(C.Paths, L)] = Index;
      ByRootAndPlace[{L.Root, L.Shown.Blank.Where}].push_back(Index);
    }
  }
  for (ArrayRef<size_t> Open : make_second_range(ByRootAndPlace))
    reach(Open);
}

void occupancy::proveBySamples(const TracedProgram &C,
                               ArrayRef<Launch> Launches,
                               MutableArrayRef<Proof> Proofs) {
  Sampler(C, Launches, Proofs).run();
}
