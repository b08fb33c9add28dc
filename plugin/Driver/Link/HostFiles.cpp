//===- HostFiles.cpp - The C and C++ files that bear on launches ----------===//

#include "Driver/Link/HostFiles.h"
#include "Cuda/Api.h"
#include "Driver/Compile/HostUnit.h"
#include "Driver/LaunchSymbols.h"
#include "Driver/Link/LaunchDependencies.h"
#include "Library/CallNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

using namespace llvm;

namespace occupancy {

/// The most files that one link parses for their symbols' sake, apart from
/// those that launch. A main() that calls into every file would otherwise have
/// them all parsed. What is left out only leaves values unknown.
static constexpr size_t MaxIndirectFiles = 32;

Gap HostFile::gap() const {
  assert(!isAnalysed() && "an analysed file has its own gaps");
  return {{Compiled.Source},
          (Symbols && launchesKernels(*Symbols)
               ? "it launches kernels, and was not analysed: "
               : "it was not analysed: ") +
              Failure};
}

static bool isUntried(const HostFile *File) {
  return !File->isAnalysed() && File->Failure.empty();
}

/// The untried files that \p Needs asks for, nearest to a launch first.
static std::vector<HostFile *> findNeeded(ArrayRef<HostFile *> Files,
                                          LaunchDependencies Needs) {
  // One definition of an inline function is as good as all.
  StringSet<> Supplied;
  for (const HostFile *File : Files)
    if (File->Symbols)
      for (StringRef Symbol : isUntried(File) ? File->Symbols->StronglyDefined
                                              : File->Symbols->Defined)
        if (Needs.IfDefined.contains(Symbol))
          Supplied.insert(Symbol);

  std::multimap<unsigned, HostFile *> Needed;
  for (HostFile *File : make_filter_range(Files, isUntried)) {
    assert(File->Symbols && "a file without symbols is tried first");
    constexpr unsigned Never = -1;
    unsigned Nearest = Never;
    auto Consider = [&](const StringMap<unsigned> &Distances,
                        StringRef Symbol) {
      if (auto Found = Distances.find(Symbol); Found != Distances.end())
        Nearest = std::min(Nearest, Found->second);
    };
    for (StringRef Symbol : File->Symbols->StronglyDefined)
      Consider(Needs.IfDefined, Symbol);
    for (StringRef Symbol : File->Symbols->Defined)
      if (Needs.IfDefined.contains(Symbol) && Supplied.insert(Symbol).second)
        Consider(Needs.IfDefined, Symbol);
    // A caller that may not be in the binary proves nothing about it.
    if (!File->MayBeAbsent)
      for (StringRef Symbol : File->Symbols->Referenced)
        Consider(Needs.IfReferenced, Symbol);
    if (Nearest != Never)
      Needed.emplace(Nearest, File);
  }
  auto InOrder = make_second_range(Needed);
  return {InOrder.begin(), InOrder.end()};
}

/// Whether a global's constructor in \p File may waive the program on some GPU,
/// or make it succeed when it would abort. No symbol joins it to a launch.
static bool mayEndProgramEarly(const HostFile *File) {
  auto AsksGpuOrInstallsHandler = [](StringRef Symbol) {
    const ApiCall *Api = findApiCall(Symbol);
    return (Api && Api->Function == RuntimeFunction::DeviceAttribute) ||
           Symbol.starts_with("cudaGetDeviceProperties") ||
           Symbol.contains("set_terminate") || installsAbortHandler(Symbol) ||
           installsExitHandler(Symbol);
  };
  return isUntried(File) && !File->MayBeAbsent &&
         any_of(File->Symbols->Referenced, isExit) &&
         any_of(File->Symbols->Referenced, AsksGpuOrInstallsHandler);
}

/// The names of the functions with a launch that may fail, and no caller yet.
static StringSet<> findUncalledFailures(ArrayRef<const Unit *> CudaUnits,
                                        ArrayRef<const Program *> Programs) {
  StringSet<> Names;
  for (const Unit *U : CudaUnits)
    for (const Finding &F : U->Result.Findings)
      if (is_contained({Verdict::Fails, Verdict::MayFail}, F.Result))
        Names.insert(F.EntryPoint);
  for (const Program *Code : Programs)
    for (const Function &F : Code->Functions)
      if (F.IsNamed || F.CalledBy == Function::Callers::Main)
        Names.erase(F.Name);
  return Names;
}

static bool containsWord(StringRef Text, StringRef Word) {
  auto IsInWord = [&](size_t At) {
    return At < Text.size() && (isAlnum(Text[At]) || Text[At] == '_');
  };
  for (size_t At = Text.find(Word); At < Text.size();
       At = Text.find(Word, At + 1))
    if (!IsInWord(At - 1) && !IsInWord(At + Word.size()))
      return true;
  return false;
}

/// The compiler drops the call in `if (WarpSize == 64) reduceWide();`, so only
/// the text shows it.
static bool spellsCall(const HostFile &File, const StringSet<> &Names) {
  if (!isUntried(&File) || File.MayBeAbsent || Names.empty())
    return false;
  auto Text = MemoryBuffer::getFile(File.Compiled.Source);
  return Text && any_of(Names.keys(), [&](StringRef Name) {
           return containsWord((*Text)->getBuffer(), Name);
         });
}

static Error parseAll(ArrayRef<HostFile *> Files, const HostParseLimits &Limits,
                      std::vector<const Program *> &Programs) {
  std::vector<Unit *> Units;
  for (HostFile *File : Files)
    Units.push_back(&File->Compiled);
  Expected<std::vector<std::string>> Failures =
      parseHostUnits(Units, Limits.Jobs, Limits.TimeoutSeconds);
  if (!Failures)
    return Failures.takeError();
  for (auto [File, Failure] : zip_equal(Files, *Failures)) {
    File->Failure = std::move(Failure);
    assert(!isUntried(File) && "a parse gives a program or a reason");
    File->HasFailedParse = File->Symbols && !File->isAnalysed();
    if (!File->isAnalysed())
      continue;
    Unit &U = File->Compiled;
    if (File->Symbols)
      addUnaccountedLaunches(U, *File->Symbols);
    U.Result = {.Gaps = U.Code.Gaps};
    Programs.push_back(&U.Code);
  }
  return Error::success();
}

Error analyseHostFiles(ArrayRef<HostFile *> Files,
                       ArrayRef<const Unit *> CudaUnits,
                       const HostParseLimits &Limits) {
  bool HasGpus =
      any_of(CudaUnits, [](const Unit *U) { return !U->Gpus.empty(); });
  std::vector<HostFile *> Next;
  for (HostFile *File : Files) {
    // `check` may have left an analysis in the record.
    File->Compiled.Host->IsAnalysed = false;
    if (!HasGpus)
      File->Failure =
          "no guarded CUDA file is linked with it, to say for which GPUs";
    else if (!File->Symbols ||
             (launchesKernels(*File->Symbols) && !File->MayBeAbsent))
      Next.push_back(File);
  }

  std::vector<const Program *> Programs;
  for (const Unit *U : CudaUnits)
    Programs.push_back(&U->Code);
  for (size_t Left = MaxIndirectFiles;; Left -= Next.size()) {
    if (Error E = parseAll(Next, Limits, Programs))
      return E;
    if (!Left || none_of(Files, isUntried))
      break;
    Next = findNeeded(Files, findLaunchDependencies(Programs));
    if (Next.empty()) {
      StringSet<> Uncalled = findUncalledFailures(CudaUnits, Programs);
      copy_if(Files, std::back_inserter(Next), [&](const HostFile *File) {
        return mayEndProgramEarly(File) || spellsCall(*File, Uncalled);
      });
    }
    if (Next.empty())
      break;
    // The other half is kept for what these files turn out to need.
    Next.resize(std::min(Next.size(), (Left + 1) / 2));
  }
  for (HostFile *File : Files)
    if (isUntried(File) && File->MayBeAbsent)
      File->Failure = "the linker may have left it out";
  return Error::success();
}

} // namespace occupancy
