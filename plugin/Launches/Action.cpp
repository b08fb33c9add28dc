//===- Action.cpp - Clang AST to launch program ---------------------------===//

#include "Launches/Action.h"
#include "Launches/DeviceCodeHash.h"
#include "Launches/ProgramBuilder.h"
#include "Launches/PyTorchFolders.h"
#include "Launches/UnseenLaunches.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;
using namespace occupancy;

namespace {
class LaunchConsumer : public ASTConsumer {
public:
  LaunchConsumer(CompilerInstance &Compiler, LoweringOptions Options,
                 const std::vector<ParseError> *Errors,
                 std::function<void(Program)> Done)
      : Compiler(Compiler), Options(std::move(Options)), Errors(Errors),
        Done(std::move(Done)) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(TopLevel, Group);
    return true;
  }

  /// `template <class T> bool Registrar<T>::Done = T::setUp();` runs before
  /// main even if no function names it.
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    TopLevel.push_back(D);
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    return Options.SkipDeviceBodies && canSkipBody(*D);
  }

  void HandleTranslationUnit(ASTContext &Context) override;

private:
  std::vector<FileEntryRef> projectFiles() const;

  CompilerInstance &Compiler;
  LoweringOptions Options;
  const std::vector<ParseError> *Errors;
  std::function<void(Program)> Done;
  std::vector<Decl *> TopLevel;
};
} // namespace

bool occupancy::canSkipBody(const Decl &D) {
  const FunctionDecl *Function = D.getAsFunction();
  return Function && (isDeviceOnly(*Function) || isPyTorchMachinery(*Function));
}

/// The files outside system headers, precompiled or not: the main file, then
/// the others by name. Places in file 0 are printed without a file.
std::vector<FileEntryRef> LaunchConsumer::projectFiles() const {
  const SourceManager &Sources = Compiler.getSourceManager();
  llvm::SetVector<FileEntryRef> Files;
  for (unsigned I = 0; I != Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (Entry.isFile() && !isSystem(Entry.getFile().getFileCharacteristic()))
      if (auto File = Entry.getFile().getContentCache().OrigEntry)
        Files.insert(*File);
  }
  if (IntrusiveRefCntPtr<ASTReader> Reader = Compiler.getASTReader())
    for (serialization::ModuleFile &Module : Reader->getModuleManager())
      Reader->visitInputFiles(Module, /*IncludeSystem=*/false,
                              /*Complain=*/false,
                              [&](const serialization::InputFile &Input, bool) {
                                if (auto File = Input.getFile())
                                  Files.insert(*File);
                              });
  std::vector<FileEntryRef> Sorted(Files.begin(), Files.end());
  OptionalFileEntryRef Main =
      Sources.getFileEntryRefForID(Sources.getMainFileID());
  llvm::sort(Sorted, [&](FileEntryRef A, FileEntryRef B) {
    return std::pair(Main != A, A.getName()) <
           std::pair(Main != B, B.getName());
  });
  return Sorted;
}

static SmallVector<uint32_t> numbersInMacro(Preprocessor &Macros,
                                            StringRef Name) {
  SmallVector<uint32_t> Numbers;
  if (const MacroInfo *Macro =
          Macros.getMacroInfo(Macros.getIdentifierInfo(Name)))
    for (const Token &T : Macro->tokens())
      if (uint32_t Number = 0; llvm::to_integer(Macros.getSpelling(T), Number))
        Numbers.push_back(Number);
  return Numbers;
}

void LaunchConsumer::HandleTranslationUnit(ASTContext &Context) {
  // A real compilation that has failed needs no more errors.
  if (!Errors && Compiler.getDiagnostics().hasUncompilableErrorOccurred())
    return;
  Program Out;
  PlaceTable Places(Context, Out);
  std::vector<FileEntryRef> Files = projectFiles();
  for (FileEntryRef File : Files)
    Places.addFile(File, /*IsThirdParty=*/false);

  Out.IsCompiledByNvcc =
      Compiler.getPreprocessor().isMacroDefined("__CUDACC_VER_MAJOR__");
  Doubt Doubts(Context, Options.Views, Files);
  bool HasErrors = Errors && !Errors->empty();
  if (HasErrors) {
    for (const ParseError &Error : *Errors)
      if (Error.TouchesEverything || Error.Where.isInvalid())
        Doubts.doubtEverything();
      else
        Doubts.addError(Error.Where);
    if (Compiler.getDiagnostics().hasFatalErrorOccurred())
      Doubts.doubtEverything();
  }

  Preprocessor &Macros = Compiler.getPreprocessor();
  for (uint32_t Number : numbersInMacro(Macros, "__CUDA_ARCH_LIST__"))
    Out.VirtualArchitectures.push_back(Number / 10);

  Survey Uses(TopLevel);
  ProgramBuilder Builder(Context, Options, Uses, Doubts, Places, Out);
  for (uint32_t Number : numbersInMacro(Macros, "CUDART_VERSION"))
    Builder.RuntimeVersion = Number;
  Builder.build();
  listUnseenLaunches(Context, Uses, Doubts, Places, Out);
  // What Clang dropped may have been an opt-in.
  for (KernelDeclaration &K : Out.Kernels)
    K.IsReferencedOutside |= HasErrors;
  Out.DeviceCodeHash = hashDeviceCode(Context, Uses, Files);
  Done(std::move(Out));
}

std::unique_ptr<ASTConsumer> occupancy::createLaunchConsumer(
    CompilerInstance &Compiler, LoweringOptions Options,
    const std::vector<ParseError> *Errors, std::function<void(Program)> Done) {
  return std::make_unique<LaunchConsumer>(Compiler, std::move(Options), Errors,
                                          std::move(Done));
}
