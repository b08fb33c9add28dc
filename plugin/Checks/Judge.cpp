//===- Judge.cpp - From records to findings -------------------------------===//

#include "Checks/Contexts.h"
#include "Checks/KernelCopies.h"
#include "Checks/KernelMatching.h"
#include "Checks/Verdicts.h"
#include "Checks/Waiting.h"
#include "Cuda/Api.h"
#include "Ir/Linker.h"
#include "Library/CallNames.h"
#include "Record/Lambdas.h"
#include "Record/MissingCode.h"
#include <set>

using namespace llvm;
using namespace occupancy;

namespace {
/// One unit's kernel declarations, matched on each of its GPUs.
struct MatchedUnit {
  explicit MatchedUnit(const Unit &U);

  const Unit &Source;
  /// By GPU, then by declaration.
  std::vector<std::vector<Match>> Matches;
  /// The declarations that no other object can refer to.
  std::vector<bool> IsLocal;

  std::optional<size_t> find(Arch Gpu) const {
    for (auto [Index, Code] : enumerate(Source.Gpus))
      if (Code.Gpu == Gpu)
        return Index;
    return std::nullopt;
  }
};

/// Judges one unit, or several in their linked program.
struct ProgramJudge {
  const Program &Source;
  ArrayRef<MatchedUnit> Units;
  /// Both null for one unit.
  const LinkedProgram *Linked;
  const LinkScope *Scope;
  const JudgeOptions &Options;

  uint32_t ownerOf(uint32_t FunctionIndex) const {
    return Linked ? Linked->FunctionOwners[FunctionIndex] : 0;
  }
  bool linkFollows() const { return !Scope || Scope->LinkFollows; }
  LaunchedKernel describeKernel(uint32_t Index, Arch Gpu) const;
  void noteWhoConfigures(MutableArrayRef<LaunchedKernel> Kernels,
                         const Trace &Paths) const;
  void run(MutableArrayRef<std::optional<Judgement>> Results) const;
};
} // namespace

MatchedUnit::MatchedUnit(const Unit &U) : Source(U) {
  KernelMatcher Matcher(U.Code.Kernels, !U.Code.IsCompiledByNvcc);
  StringSet<> Local(from_range, U.LocalKernels);
  for (const KernelDeclaration &K : U.Code.Kernels)
    IsLocal.push_back(K.IsInternal);
  for (const GpuCode &Code : U.Gpus)
    for (auto [Index, M] :
         enumerate(Matches.emplace_back(Matcher.match(Code.Kernels))))
      if (M.Compiled && Local.contains(M.Compiled->Symbol))
        IsLocal[Index] = true;
}

LaunchedKernel ProgramJudge::describeKernel(uint32_t Index, Arch Gpu) const {
  const KernelDeclaration &Declared = Source.Kernels[Index];
  const MatchedUnit &Owner = Units[Linked ? Linked->KernelOwners[Index] : 0];
  uint32_t OwnIndex = Linked ? Linked->KernelIndices[Index] : Index;

  LaunchedKernel K;
  K.Where = Source.location(Declared.Place);
  if (Owner.IsLocal[OwnIndex])
    K.Access = Exposure::Sealed;
  else if (linkFollows())
    K.Access = Exposure::AwaitsLink;
  else if (Scope->isUsedByUnanalysedCode(Declared))
    K.Access = Exposure::Referenced;
  else if (Scope->IsWholeProgram)
    K.Access = Exposure::Sealed;

  std::optional<size_t> At = Owner.find(Gpu);
  if (!Declared.IsDefined) {
    K.Missing = linkFollows() ? "the kernel is in another file"
                              : "the kernel is in a file that was not analysed";
    K.AwaitsLink = linkFollows();
    return K;
  }
  if (!At) {
    K.Missing = "the kernel's file is not judged for this GPU";
    K.IsForOtherGpus = true;
    return K;
  }
  const GpuCode &Code = Owner.Source.Gpus[*At];
  const Match &M = Owner.Matches[*At][OwnIndex];
  switch (K.Kind = Code.Kind) {
  case CodeKind::Unlinked:
    K.Missing = "the device link decides the kernel's resources";
    K.AwaitsLink = true;
    break;
  case CodeKind::NoImage:
  case CodeKind::Unavailable:
    K.Missing = Code.Reason.empty() ? "the kernel's resources are not known"
                                    : Code.Reason;
    break;
  case CodeKind::Final:
  case CodeKind::Estimated:
    K.Figures = M.Compiled;
    K.IsUnmatched = !M.Compiled;
    K.BoundVaries =
        M.Compiled && any_of(Owner.Matches, [&](ArrayRef<Match> OnGpu) {
          const Kernel *Other = OnGpu[OwnIndex].Compiled;
          return Other && Other->MaxThreads != M.Compiled->MaxThreads;
        });
    if (K.IsUnmatched)
      K.Missing = M.IsAmbiguous ? "several compiled kernels could be this one"
                                : "no compiled kernel has this name";
  }
  return K;
}

void ProgramJudge::noteWhoConfigures(MutableArrayRef<LaunchedKernel> Kernels,
                                     const Trace &Paths) const {
  SmallSetVector<uint32_t, 4> Lost(from_range, Paths.EscapedKernels);
  bool GetsModule = any_of(ModuleGetters, [&](StringRef Getter) {
    return (Scope && Scope->UnanalysedSymbols.contains(Getter)) ||
           any_of(Source.Functions,
                  [&](const Function &F) { return F.Name == Getter; });
  });
  for (auto [Index, Declared] : enumerate(Source.Kernels))
    if (Declared.IsReferencedOutside || GetsModule)
      Lost.insert(Index);
  for (uint32_t Index : Lost)
    if (Exposure &Access = Kernels[Index].Access; Access == Exposure::Sealed)
      Access = linkFollows() ? Exposure::AwaitsLink : Exposure::Open;
  for (const Setting &Made : Paths.Settings)
    for (uint32_t Index : Made.KernelIndex == NoIndex
                              ? Lost.getArrayRef()
                              : ArrayRef(Made.KernelIndex))
      Kernels[Index].Settings.push_back(&Made);
  if (Linked)
    findCopies(Source, Kernels);
}

/// The functions that run before main, and call exit() or install a handler
/// that does. They bear on the launches of every file.
static BitVector findStartupWithExit(const IndexedProgram &Indexed) {
  SmallVector<uint32_t> Exits;
  BitVector Startup(Indexed.Code.Functions.size());
  for (auto [Index, F] : enumerate(Indexed.Code.Functions)) {
    if (isExit(F.Name))
      Exits.push_back(Index);
    Startup[Index] = F.CalledBy == Function::Callers::Startup;
  }
  return Startup &= Indexed.Graph.withCallers(Exits);
}

/// The symbols of the functions that a library may offer by their address:
/// `m.def("blur", &blur);`
static StringSet<> findFunctionsHandedOut(const Program &Code) {
  StringSet<> Symbols;
  for (const Function &F : Code.Functions) {
    if (F.HasUnlistedCaller)
      Symbols.insert(F.Symbol);
    for (const Block &B : F.Blocks)
      for (const Instruction &I : B.Instructions)
        if (I.Op == Opcode::FunctionAddress)
          Symbols.insert(Code.Functions[I.Target].Symbol);
  }
  return Symbols;
}

void ProgramJudge::run(
    MutableArrayRef<std::optional<Judgement>> Results) const {
  std::set<Arch> Gpus;
  for (auto [U, Result] : zip(Units, Results)) {
    if (!Result)
      continue;
    Result->Gaps = U.Source.Code.Gaps;
    // A C or C++ file runs on the GPUs of the files that it is linked with.
    for (const MatchedUnit &Other :
         U.Source.Host ? Units : ArrayRef<MatchedUnit>())
      for (const GpuCode &Code : Other.Source.Gpus)
        if (findLimits(Code.Gpu, Options.UserLimits))
          Gpus.insert(Code.Gpu);
    for (const GpuCode &Code : U.Source.Gpus)
      if (findLimits(Code.Gpu, Options.UserLimits))
        Gpus.insert(Code.Gpu);
      else
        Result->Gaps.push_back(
            {{U.Source.Source},
             "the limits of " + Code.Gpu.str() +
                 " are not known, so no launch is "
                 "judged for it; add them to .occupancy-guard.yaml",
             /*Warns=*/true});
  }
  std::vector<std::string> Names;
  for (const KernelDeclaration &K : Source.Kernels)
    Names.push_back(kernelDisplayName(K.Symbol));

  StringSet<> HandedOut = Scope && Scope->ExportedSymbols
                              ? findFunctionsHandedOut(Source)
                              : StringSet<>();
  IndexedProgram Indexed(Source, [&](StringRef Symbol) {
    return Scope && !Scope->UnanalysedSymbols.contains(Symbol) &&
           (Scope->IsWholeProgram ||
            (Scope->hides(Symbol) && !HandedOut.contains(Symbol)));
  });
  Indexed.OthersUseEnvironment =
      Scope && any_of(EnvironmentUsers, [&](StringRef User) {
        return Scope->UnanalysedSymbols.contains(User);
      });
  auto UnitOf = [&](uint32_t FunctionIndex) -> const Unit & {
    return Units[ownerOf(FunctionIndex)].Source;
  };
  BitVector StartupWithExit = findStartupWithExit(Indexed);
  std::vector<FindingMerger> Findings(Units.size());
  std::optional<Trace> Paths;
  for (Arch Gpu : Gpus) {
    const GpuCode *First = nullptr;
    for (const MatchedUnit &U : Units)
      if (std::optional<size_t> At = U.find(Gpu); At && !First)
        First = &U.Source.Gpus[*At];
    auto CodeOf = [&](uint32_t FunctionIndex) -> const GpuCode * {
      const MatchedUnit &U = Units[ownerOf(FunctionIndex)];
      std::optional<size_t> At = U.find(Gpu);
      return !Results[ownerOf(FunctionIndex)] ? nullptr
             : At                             ? &U.Source.Gpus[*At]
             : U.Source.Host                  ? First
                                              : nullptr;
    };
    bool IsAllCodeMissing = none_of(Units, [&](const MatchedUnit &U) {
      std::optional<size_t> At = U.find(Gpu);
      return At && mayHaveKernels(U.Source.Gpus[*At]);
    });
    std::vector<LaunchedKernel> Kernels;
    std::vector<const Kernel *> Figures;
    for (auto [Index, Name] : enumerate(Names)) {
      Kernels.push_back(describeKernel(Index, Gpu));
      Kernels.back().Name = Name;
      Kernels.back().IsAllCodeMissing = IsAllCodeMissing;
      Figures.push_back(Kernels.back().Figures);
    }

    const Limits &Own = *findLimits(Gpu, Options.UserLimits);
    if (!Paths || Paths->DependsOnGpu || !Options.UserLimits.empty())
      Paths =
          interpret(Indexed, {Own, First->Image, Figures}, [&](uint32_t Index) {
            return Results[ownerOf(Index)] || StartupWithExit[Index];
          });

    if (Options.Observe)
      Options.Observe(Source, *Paths, Gpu);

    noteWhoConfigures(Kernels, *Paths);

    InputConditions Tests(Paths->Terms, Paths->Formulas);
    auto InterpretSample = [&](const Sample &Chosen, ArrivalTest IsLast) {
      return interpretSample(Indexed, {Own, First->Image, Figures}, Chosen,
                             IsLast);
    };
    findVerdicts({Source, Indexed.Graph, Indexed.Outside, *Paths, Own, Kernels,
                  CodeOf, UnitOf, linkFollows(), Options, Tests,
                  InterpretSample, Scope && Scope->ExportedSymbols},
                 [&](uint32_t FunctionIndex, Finding F) {
                   Findings[ownerOf(FunctionIndex)].add(std::move(F));
                 });
  }
  for (auto [Merged, Result] : zip(Findings, Results))
    if (Result) {
      Result->Findings = Merged.take();
      countLambdas(Result->Findings);
    }
}

Judgement occupancy::judge(const Unit &U, const JudgeOptions &Options) {
  std::optional<Judgement> Result(std::in_place);
  MatchedUnit Matched(U);
  ProgramJudge{U.Code, Matched, nullptr, nullptr, Options}.run(Result);
  // The next link may prove or rule out any of them. An archive's prints those
  // that have no other reason to wait, since no program may take the member.
  for (Finding &F : Result->Findings)
    F.AwaitsLink |= F.Result == Verdict::MayFail;
  return std::move(*Result);
}

std::vector<std::optional<Judgement>>
occupancy::judgeLinked(ArrayRef<const Unit *> Units, const LinkScope &Scope,
                       const JudgeOptions &Options) {
  std::vector<MatchedUnit> Matched;
  std::vector<const Program *> Programs;
  LinkScope Known = Scope;
  for (const Unit *U : Units) {
    Matched.emplace_back(*U);
    Programs.push_back(&U->Code);
    // A file that could not be read may do anything to any kernel.
    if (any_of(U->Code.Gaps, [](const Gap &G) { return !G.Where.isValid(); })) {
      Known.IsWholeProgram = false;
      Known.ExportedSymbols.reset();
    }
  }
  LinkedProgram Linked =
      linkPrograms(Programs, [&](uint32_t Input, uint32_t K) {
        return bool(Matched[Input].IsLocal[K]);
      });

  std::vector<std::optional<Judgement>> Results(Units.size());
  auto MayChange = [&](const Finding &F) {
    // A whole program shows that a function has no other callers.
    return F.AwaitsLink || (Known.IsWholeProgram && F.Result < Verdict::Fits);
  };
  for (auto [Index, U] : enumerate(Units))
    if (Linked.DependsOnOthers[Index] || (U->Host && !U->Code.Sites.empty()) ||
        any_of(U->Result.Findings, MayChange))
      Results[Index].emplace();
  ProgramJudge{Linked.Code, Matched, &Linked, &Known, Options}.run(Results);
  keepUnsettledErrors(Units, Scope, Results);
  doubtReplacedLaunches(Scope, Results);
  return Results;
}
