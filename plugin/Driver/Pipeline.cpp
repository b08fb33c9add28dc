//===- Pipeline.cpp - The steps from a unit to its findings ---------------===//

#include "Driver/Pipeline.h"
#include "Cache/Cache.h"
#include "Cuda/Api.h"
#include "Ir/Function.h"
#include "Library/Models.h"
#include <map>
#include <set>

using namespace llvm;

namespace occupancy {

std::vector<GpuCode> loadGpus(const GuardOptions &Options,
                              const CompiledTargets &Compiled,
                              function_ref<GpuCode(Arch)> Load) {
  std::vector<GpuCode> Gpus;
  for (Arch Gpu : Options.Architectures)
    Gpus.push_back(Load(Gpu));
  if (!Gpus.empty())
    return Gpus;
  std::set<Arch> Running;
  for (Arch Image : Compiled.Images)
    Running.insert({Image.Sm});
  for (Arch Gpu : Running)
    Gpus.emplace_back(Load(Gpu)).IsCompilerDefault =
        Compiled.AreCompilerDefault;
  return Gpus;
}

GpuCode unavailableCode(Arch Gpu, StringRef Reason) {
  return {.Gpu = Gpu, .Kind = CodeKind::Unavailable, .Reason = Reason.str()};
}

Gap notChecked(StringRef Path, const Twine &Reason) {
  return {{Path.str()},
          ("launches were not checked: " + Reason).str(),
          /*Warns=*/true};
}

Judgement judgeAlone(const UnitToJudge &U) {
  return judge(U.Subject, U.judgeOptions());
}

namespace {
struct Replacements {
  std::vector<std::optional<Judgement>> ByUnit;

  static void fields(auto &R, auto Field) { Field("units", R.ByUnit); }
};
} // namespace

/// Of the many symbols in a link, only those that \p Code names bear on it.
static std::vector<std::string>
symbolsSharedWithUnanalysedCode(const Program &Code, const LinkScope &Scope) {
  std::vector<std::string> Symbols;
  for (const KernelDeclaration &K : Code.Kernels)
    if (Scope.isUsedByUnanalysedCode(K))
      Symbols.push_back(K.Symbol);
  for (const Function &F : Code.Functions)
    if (Scope.UnanalysedSymbols.contains(F.Symbol))
      Symbols.push_back(F.Symbol);
  for (const Global &G : Code.Globals)
    if (Scope.UnanalysedSymbols.contains(G.Symbol))
      Symbols.push_back(G.Symbol);
  for (StringRef User :
       concat<const StringLiteral>(EnvironmentUsers, ModuleGetters))
    if (Scope.UnanalysedSymbols.contains(User))
      Symbols.push_back(User.str());
  return Symbols;
}

static std::vector<std::string> hiddenSymbols(const Program &Code,
                                              const LinkScope &Scope) {
  std::vector<std::string> Symbols;
  for (const Function &F : Code.Functions)
    if (Scope.hides(F.Symbol))
      Symbols.push_back(F.Symbol);
  for (const Global &G : Code.Globals)
    if (Scope.hides(G.Symbol))
      Symbols.push_back(G.Symbol);
  return Symbols;
}

static CacheKey linkKey(ArrayRef<const Unit *> Units, const LinkScope &Scope) {
  CacheKey Key("link");
  Key.addValue(std::array{Scope.IsWholeProgram, Scope.LinkFollows});
  Key.addValue(Scope.ReplacedLaunchFunction);
  for (const Unit *U : Units)
    Key.addValue(*U)
        .addWords(hiddenSymbols(U->Code, Scope))
        .addWords(symbolsSharedWithUnanalysedCode(U->Code, Scope))
        .addValue(Scope.WaitingLibraryObjects.contains(U->Object));
  return Key;
}

/// Equal for units with the same judgeOptions().
static auto optionsKey(const UnitToJudge &U) {
  return std::tuple(U.Config.Architectures.empty() ? "" : U.Config.Path,
                    U.Options.MinOccupancyPercent, U.Options.MaxSpillBytes);
}

std::vector<std::optional<Judgement>> judgeTogether(ArrayRef<UnitToJudge> Units,
                                                    const LinkScope &Scope,
                                                    UseCache Cached) {
  std::vector<const Unit *> Subjects;
  std::map<decltype(optionsKey(Units[0])), std::vector<size_t>> Groups;
  for (auto [Index, U] : enumerate(Units)) {
    Subjects.push_back(&U.Subject);
    Groups[optionsKey(U)].push_back(Index);
  }
  std::optional<CacheKey> Key;
  if (Cached == UseCache::Yes)
    Key = linkKey(Subjects, Scope);

  // One judgement has one set of options, so each set gets its own.
  std::vector<std::optional<Judgement>> Results(Units.size());
  for (const auto &[Options, Members] : Groups) {
    const auto &[LimitsFile, MinOccupancyPercent, MaxSpillBytes] = Options;
    std::optional<CacheEntry> Entry;
    if (Key)
      Entry.emplace(CacheKey(*Key)
                        .addContentsOf(LimitsFile)
                        .addValue(MinOccupancyPercent)
                        .addValue(MaxSpillBytes));
    Replacements All;
    if (!Entry || !Entry->loadValue(All)) {
      All.ByUnit =
          judgeLinked(Subjects, Scope, Units[Members.front()].judgeOptions());
      if (Entry)
        Entry->storeValue(All);
    }
    assert(All.ByUnit.size() == Units.size() && "one result for each unit");
    for (size_t Index : Members)
      Results[Index] = std::move(All.ByUnit[Index]);
  }
  return Results;
}

} // namespace occupancy
