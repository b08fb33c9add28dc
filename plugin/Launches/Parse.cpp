//===- Parse.cpp - Parsing nvcc's CUDA with Clang -------------------------===//

#include "Launches/Parse.h"
#include "Launches/CompatibilityHeaders.h"
#include "Launches/PreludeMacros.h"
#include "Launches/PyTorchFolders.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace occupancy;
using llvm::vfs::FileSystem;

/// Errors after which Clang reads the file as the real compiler does. An option
/// that only GCC has, such as -mavx256-split-unaligned-load, tunes the code.
static constexpr unsigned Harmless[] = {
    diag::err_deduction_guide_target_attr, diag::err_drv_unknown_argument,
    diag::err_drv_unknown_argument_with_suggestion};

/// Whether \p Id shows that the parse has other macros or constants than the
/// real compiler, which accepted the file.
static bool showsOtherConfiguration(unsigned Id) {
  return (Id >= diag::DIAG_START_LEX && Id < diag::DIAG_START_PARSE) ||
         Id == diag::err_static_assert_failed ||
         Id == diag::err_static_assert_requirement_failed;
}

namespace {
/// Lists where a file would change the answer of a __has_include.
class FailedLookups : public PPCallbacks {
public:
  FailedLookups(const Preprocessor &PP, std::vector<std::string> &Paths)
      : PP(PP), Paths(Paths) {}

  void HasInclude(SourceLocation Where, StringRef Name, bool,
                  OptionalFileEntryRef Found,
                  SrcMgr::CharacteristicKind) override {
    const SourceManager &Sources = PP.getSourceManager();
    Where = Sources.getExpansionLoc(Where);
    if (Found || Sources.isInSystemHeader(Where))
      return;
    auto LookIn = [&](StringRef Folder) {
      SmallString<256> Path(llvm::sys::path::is_absolute(Name) ? "" : Folder);
      llvm::sys::path::append(Path, Name);
      Paths.emplace_back(Path);
    };
    LookIn(llvm::sys::path::parent_path(Sources.getFilename(Where)));
    // Unlike the search list, this has the folders that do not exist yet.
    for (const auto &Entry :
         PP.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
      LookIn(Entry.Path);
  }

private:
  const Preprocessor &PP;
  std::vector<std::string> &Paths;
};

class ErrorCollector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error ||
        llvm::is_contained(Harmless, Info.getID()))
      return;
    SmallString<128> Message;
    if (Info.getLocation().isValid()) {
      const SourceManager &Sources = Info.getSourceManager();
      Message = Sources.getFileLoc(Info.getLocation()).printToString(Sources);
      Message += ": ";
    }
    Info.FormatDiagnostic(Message);
    Errors.push_back({Info.getLocation(), std::string(Message),
                      showsOtherConfiguration(Info.getID())});
  }

  std::vector<ParseError> Errors;
};

class LaunchAction : public ASTFrontendAction {
public:
  LaunchAction(const LoweringOptions &Options, RealMacrosIn Scope,
               const ErrorCollector &Collector, ParseObserver Observer,
               ParseResult &Out)
      : Options(Options), Scope(Scope), Collector(Collector),
        Observer(Observer), Out(Out) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Options.Views = MacroViews::install(Compiler.getPreprocessor(), Scope);
    Compiler.getPreprocessor().addPPCallbacks(std::make_unique<FailedLookups>(
        Compiler.getPreprocessor(), Out.Dependencies));
    hideProjectMacrosFromPrelude(Compiler.getPreprocessor());
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(
        createLaunchConsumer(Compiler, Options, &Collector.Errors,
                             [this](Program P) { Out.Code = std::move(P); }));
    if (Observer)
      Consumers.push_back(Observer(Compiler));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  bool hasOtherCompiler() const { return Options.Views; }

private:
  LoweringOptions Options;
  RealMacrosIn Scope;
  const ErrorCollector &Collector;
  ParseObserver Observer;
  ParseResult &Out;
};
} // namespace

IntrusiveRefCntPtr<FileSystem>
occupancy::withCompatibilityHeaders(IntrusiveRefCntPtr<FileSystem> Base) {
  auto Headers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const CompatibilityHeader &Header : CompatibilityHeaders)
    Headers->addFile(CompatibilityFolder + "/" + Header.Name, 0,
                     llvm::MemoryBuffer::getMemBuffer(Header.Text));
  auto Overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Base);
  Overlay->pushOverlay(Headers);
  return Overlay;
}

/// Clang's own headers: those packaged with the running program, else LLVM's.
static std::string resourceDirectory() {
  SmallString<256> Packaged(llvm::sys::fs::getMainExecutable(nullptr, nullptr));
  Packaged =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(Packaged.str()))
          .str();
  llvm::sys::path::append(Packaged, "lib/occupancy-guard/clang");
  return llvm::sys::fs::exists(Packaged) ? std::string(Packaged)
                                         : OCCUPANCY_GUARD_CLANG_RESOURCES;
}

static bool isPlainHostParse(ArrayRef<std::string> Arguments) {
  return Arguments.size() >= 2 && Arguments[0] == "-x" &&
         (Arguments[1] == "c++" || Arguments[1] == "c");
}

static void addCudaMode(ArrayRef<std::string> Arguments,
                        std::vector<const char *> &Command) {
  llvm::append_values(Command, "-x", "cuda", "--cuda-host-only", "-nocudalib",
                      "--no-cuda-version-check", "-include",
                      NvccPrelude.data());
  // A third of Clang's CUDA wrapper implements textures for device code.
  llvm::append_values(Command, "-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__",
                      "-D__nv_tex_surf_handler(...)");
  // The mangling of `auto` and `enable_if` parameters that nvcc has.
  if (llvm::any_of(Arguments, [](StringRef Argument) {
        return Argument.contains("__CUDACC_VER_MAJOR__");
      }))
    Command.push_back("-fclang-abi-compat=17");
}

Expected<std::unique_ptr<CompilerInvocation>>
occupancy::createParseInvocation(ArrayRef<std::string> Arguments,
                                 IntrusiveRefCntPtr<FileSystem> FS) {
  std::string Resources = resourceDirectory();
  std::vector<const char *> Command = {
      "/usr/bin/clang++", "-fsyntax-only", "-resource-dir", Resources.c_str(),
      // Only a real error is one; nvcc and GCC accept what Clang frowns on.
      "-w", "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking",
      "-ftemplate-depth=2048", "-fno-access-control"};
  bool IsCuda = !isPlainHostParse(Arguments);
  if (IsCuda)
    addCudaMode(Arguments, Command);
  else
    llvm::append_values(Command, "-idirafter", CompatibilityFolder.data());
  for (const std::string &Argument : Arguments)
    Command.push_back(Argument.c_str());
  if (IsCuda)
    llvm::append_values(Command, "-idirafter", CompatibilityFolder.data());

  ErrorCollector Collector;
  DiagnosticOptions DiagnosticOpts;
  CreateInvocationOptions Options;
  Options.VFS = FS;
  Options.RecoverOnError = true;
  Options.Diags = CompilerInstance::createDiagnostics(
      *FS, DiagnosticOpts, &Collector, /*ShouldOwnClient=*/false);
  std::unique_ptr<CompilerInvocation> Invocation =
      createInvocation(Command, Options);
  if (!Collector.Errors.empty())
    return llvm::createStringError(Collector.Errors.front().Message);
  if (!Invocation)
    return llvm::createStringError("the arguments describe no compilation");
  treatPyTorchAsSystem(Invocation->getHeaderSearchOpts(), *FS);
  // Kokkos is often built inside the project, and then found through -I.
  Invocation->getHeaderSearchOpts().AddSystemHeaderPrefix(
      "Kokkos_Core.hpp", /*IsSystemHeader=*/true);
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  return Invocation;
}

ParseResult
occupancy::parseProgram(std::shared_ptr<CompilerInvocation> Invocation,
                        IntrusiveRefCntPtr<FileSystem> FS,
                        const LoweringOptions &Options, RealMacrosIn Scope,
                        ParseObserver Observer) {
  Invocation->getFrontendOpts().SkipFunctionBodies = Options.SkipDeviceBodies;
  SmallString<256> Source(Invocation->getFrontendOpts().Inputs[0].getFile());
  (void)FS->makeAbsolute(Source);
  llvm::sys::path::remove_dots(Source);

  ErrorCollector Collector;
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(FS);
  Compiler.createDiagnostics(&Collector, /*ShouldOwnClient=*/false);
  ParseResult Result;
  LaunchAction Action(Options, Scope, Collector, Observer, Result);
  Compiler.ExecuteAction(Action);

  Result.HasErrors = !Collector.Errors.empty();
  Result.UsedRealMacros =
      Action.hasOtherCompiler() && Scope != RealMacrosIn::NoFile;
  if (Result.HasErrors)
    Result.Code.Gaps.push_back(
        {{std::string(Source)},
         "Clang cannot parse this file: " + Collector.Errors.front().Message,
         /*Warns=*/true});
  if (Compiler.hasSourceManager()) {
    const SourceManager &Sources = Compiler.getSourceManager();
    for (const auto &Entry :
         llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
      if (!Entry.first.getName().starts_with(CompatibilityFolder))
        Result.Dependencies.push_back(Entry.first.getName().str());
    llvm::sort(Result.Dependencies);
  }
  return Result;
}

RealMacrosIn occupancy::retryWithClangsMacros(
    ParseResult &Result, llvm::function_ref<ParseResult(RealMacrosIn)> Parse) {
  if (!Result.HasErrors || !Result.UsedRealMacros)
    return RealMacrosIn::Project;
  for (RealMacrosIn Scope : {RealMacrosIn::MainFile, RealMacrosIn::NoFile}) {
    ParseResult Retried = Parse(Scope);
    if (Retried.HasErrors)
      continue;
    // The answer also rests on the files that made the first parse fail.
    llvm::append_range(Retried.Dependencies, Result.Dependencies);
    Result = std::move(Retried);
    return Scope;
  }
  return RealMacrosIn::Project;
}
