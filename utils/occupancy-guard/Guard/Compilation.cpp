//===- Compilation.cpp - Running a compiler under the guard ---------------===//

#include "Guard/Compilation.h"
#include "Command.h"
#include "Guard/Advice.h"
#include "Once.h"
#include "Report/Policy.h"
#include "Resources/Log.h"
#include "llvm/Support/FileSystem.h"
#include <deque>

using namespace llvm;
using namespace occupancy;

using Product = CompilerCommand::Product;

/// The compiler takes a command's sources one by one, and each parse takes a
/// fraction of its time, so few are needed at once.
static constexpr size_t MaxParsesAtOnce = 4;

namespace {

/// A file that the compiler makes, and the sources that go into it.
class Output {
public:
  explicit Output(StringRef Path) : File(Path), StampBefore(fileStamp(Path)) {}

  const std::string &path() const { return File.path(); }
  /// Where its bytes are at present.
  const std::string &location() const { return Aside ? Aside->path() : path(); }

  void keepIfUntouched() {
    if (fileStamp(path()) == StampBefore)
      File.keep();
  }

  void setAside() {
    Aside.emplace(path() + ".unjudged");
    if (sys::fs::rename(path(), Aside->path()))
      Aside.reset();
  }

  Error accept() {
    if (Aside)
      if (std::error_code Code = sys::fs::rename(Aside->path(), path()))
        return createFileError(path(), Code);
    File.keep();
    return Error::success();
  }

  std::vector<Analysis *> Parts;

private:
  ProvisionalFile File;
  std::optional<ProvisionalFile> Aside;
  uint64_t StampBefore;
};

} // namespace

/// Only a program that is made of guarded sources alone is whole. Other inputs
/// are for `link` to read.
static LinkFacts factsOf(const CompilerCommand &Command) {
  auto IsFromToolkitOrSystem = [](StringRef Library) {
    return is_contained({"cuda", "cudart", "cudart_static", "cudadevrt",
                         "cublas", "cublasLt", "cufft", "curand", "cusolver",
                         "cusparse", "m", "dl", "rt", "pthread", "stdc++"},
                        Library);
  };
  return {.IsWholeProgram = Command.Makes == Product::Executable &&
                            Command.OtherInputs.empty() &&
                            all_of(Command.Libraries, IsFromToolkitOrSystem)};
}

/// Without its record an object is still good, unless a link relies on it.
static Error saveRecord(const Output &Made, const GuardOptions &Options) {
  Record R{.Options = Options};
  // Moving a unit leaves its findings, which diagnostics point to, in place.
  for (Analysis *Part : Made.Parts)
    R.Units.push_back(std::move(Part->Subject));
  std::string Path = Made.path() + RecordSuffix.str();
  Error E = writeRecord(Path, R);
  for (auto [Part, U] : zip_equal(Made.Parts, R.Units))
    Part->Subject = std::move(U);
  if (!E)
    return E;
  sys::fs::remove(Path);
  std::string Message = "cannot write the record: " + toString(std::move(E));
  if (Options.LinkFollows)
    return createStringError(Message);
  printDiagnostics(errs(),
                   Diagnostic{.Level = Severity::Warning,
                              .Where = {Made.Parts.front()->Subject.Source},
                              .Message = Message});
  return Error::success();
}

static std::vector<Diagnostic> diagnoseOutput(const Output &Made,
                                              const Baseline &Accepted) {
  DiagnosticCollector Collector;
  for (Analysis *Part : Made.Parts) {
    addVerifiedAdvice(*Part, Made.location(), Accepted);
    for (const Finding &F : Part->Subject.Result.Findings)
      Collector.add(F, {Part->Options, Part->Config, Accepted});
    for (const Gap &G : Part->Subject.Result.Gaps)
      Collector.add(G, Part->Config);
  }
  return Collector.diagnostics();
}

Expected<int> occupancy::compileAndJudge(const CompilerCommand &Command,
                                         GuardOptions Options,
                                         unsigned ParseTimeoutSeconds) {
  bool Links = Command.Makes >= Product::SharedLibrary;
  Options.LinkFollows &= !Links;
  Expected<Baseline> Accepted = readBaseline(Options.BaselinePath);
  if (!Accepted)
    return Accepted.takeError();
  std::deque<Analysis> Analyses;
  for (const std::string &Source : Command.Sources) {
    Expected<Settings> Config = findSettings(Command.absolute(Source));
    if (!Config)
      return Config.takeError();
    Analyses.emplace_back(Command, Source, Options, std::move(*Config));
  }
  std::map<std::string, Output> Outputs;
  for (Analysis &A : Analyses)
    Outputs.try_emplace(A.Subject.Object, A.Subject.Object)
        .first->second.Parts.push_back(&A);

  std::string Log;
  auto TakeResourceLine = [&](StringRef Line) {
    CompilerOutput Parts = splitCompilerOutput(Line);
    Log += Parts.ResourceLog;
    return Command.ShowsResources || Parts.ResourceLog.empty();
  };
  auto Compiler = Process::start(Command.withResourceLog(),
                                 {.FilterErrors = TakeResourceLine});
  size_t Started = 0;
  while (Compiler && Started != std::min(Analyses.size(), MaxParsesAtOnce))
    Analyses[Started++].start(ParseTimeoutSeconds);
  if (int Status = Compiler ? (*Compiler)->wait().Status : -1) {
    // What it made before it failed is unjudged.
    for (Output &Made : make_second_range(Outputs))
      Made.keepIfUntouched();
    return Compiler ? Expected<int>(Status) : Compiler.takeError();
  }

  for (Output &Made : make_second_range(Outputs))
    Made.setAside();
  for (Analysis &A : Analyses) {
    A.judge(Outputs.at(A.Subject.Object).location(), Log);
    if (Started != Analyses.size())
      Analyses[Started++].start(ParseTimeoutSeconds);
  }

  int Status = ExitClean;
  for (Output &Made : make_second_range(Outputs)) {
    if (Links)
      judgeTogether(Made.Parts, factsOf(Command));
    std::vector<Diagnostic> Diagnostics = diagnoseOutput(Made, *Accepted);
    Error Unsaved = saveRecord(Made, Options);
    dropRepeats(Options.OnceFolder, Made.path() + RecordSuffix.str(),
                Diagnostics);
    bool HasErrors = printDiagnostics(errs(), Diagnostics) != 0;
    if (Unsaved)
      return Unsaved;
    if (HasErrors)
      Status = ExitErrorFound;
    else if (Error E = Made.accept())
      return E;
  }
  return Status;
}
