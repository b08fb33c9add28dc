//===- Assembler.cpp - Kernel figures from PTX, by running ptxas ----------===//

#include "Resources/Assembler.h"
#include "Resources/Log.h"
#include "Resources/Members.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace occupancy {

/// The first line that gives a reason for failing.
static StringRef firstError(StringRef Output) {
  for (StringRef Line : split(Output, '\n'))
    for (StringRef Severity : {"error", "fatal"})
      if (StringRef Rest = Line.split(" " + Severity.str() + " ").second;
          !Rest.empty())
        return Rest.ltrim(" :").rtrim();
  return Output.split('\n').first;
}

static Expected<Cubin> assembleIn(StringRef Directory, StringRef Ptxas,
                                  const PtxModule &Ptx, Arch Gpu,
                                  ArrayRef<StringRef> ExtraOptions) {
  std::string Input = (Directory + "/in.ptx").str();
  std::string Output = (Directory + "/out.cubin").str();
  std::string LogPath = (Directory + "/log").str();
  if (std::error_code EC = sys::writeFileWithEncoding(Input, Ptx.Text))
    return createFileError(Input, EC);

  // A renamed GPU goes by the name that the PTX's own toolkit knows.
  Arch Target{currentSm(Ptx.Target) == currentSm(Gpu) ? Ptx.Target.Sm : Gpu.Sm,
              Ptx.Target.Kind};
  std::string TargetOption = "-arch=" + Target.str();
  SmallVector<StringRef> Arguments = {Ptxas};
  SplitString(Ptx.Options, Arguments);
  append_range(Arguments, ExtraOptions);
  Arguments.append({"-v", TargetOption, Input, "-o", Output});

  std::string Failure;
  int Status =
      sys::ExecuteAndWait(Ptxas, Arguments, std::nullopt,
                          {StringRef(), LogPath, LogPath}, 0, 0, &Failure);
  if (Status < 0)
    return createStringError("cannot run '" + Ptxas + "': " + Failure);
  auto Log = mapFile(LogPath);
  if (!Log)
    return Log.takeError();
  if (Status != 0)
    return createStringError("ptxas cannot assemble the PTX for " + Gpu.str() +
                             ": " + firstError((*Log)->getBuffer()));

  auto Bytes = mapFile(Output);
  if (!Bytes)
    return Bytes.takeError();
  Expected<Cubin> Result = readCubin((*Bytes)->getBuffer());
  if (Result)
    if (auto Logged = expectedToOptional(parseLog((*Log)->getBuffer())))
      addSpills(*Logged, Target, Result->Kernels);
  return Result;
}

static Expected<Cubin> runPtxas(StringRef Ptxas, const PtxModule &Ptx, Arch Gpu,
                                ArrayRef<StringRef> ExtraOptions) {
  SmallString<128> Directory;
  if (std::error_code EC =
          sys::fs::createUniqueDirectory("occupancy-guard", Directory))
    return createStringError("cannot make a temporary directory for ptxas: " +
                             EC.message());
  scope_exit Remove([&] { sys::fs::remove_directories(Directory); });
  return assembleIn(Directory, Ptxas, Ptx, Gpu, ExtraOptions);
}

Expected<Cubin> assemble(StringRef Ptxas, const PtxModule &Ptx, Arch Gpu) {
  return runPtxas(Ptxas, Ptx, Gpu, {});
}

/// The text between the parameters and the body of the kernel \p Symbol.
static std::optional<StringRef> findDirectives(StringRef Text,
                                               StringRef Symbol) {
  constexpr StringLiteral Keyword = ".entry";
  for (size_t At; (At = Text.find(Keyword)) != StringRef::npos;) {
    Text = Text.drop_front(At + Keyword.size()).ltrim();
    if (!Text.consume_front(Symbol) || !Text.ltrim().starts_with("("))
      continue;
    // A declaration ends in a semicolon, and has no body.
    StringRef Rest = Text.split(')').second;
    size_t End = Rest.find_first_of("{;");
    if (End != StringRef::npos && Rest[End] == '{')
      return Rest.take_front(End);
  }
  return std::nullopt;
}

bool definesKernel(StringRef PtxText, StringRef Symbol) {
  return findDirectives(PtxText, Symbol).has_value();
}

static std::string withBound(StringRef Directives, KernelBound Bound) {
  if (Bound.Kind == KernelBound::Unchanged)
    return Directives.str();
  Regex OldBound("\\.(maxntid|minnctapersm|maxnreg)[0-9, \t]+");
  std::string Result = Directives.str();
  while (OldBound.match(Result))
    Result = OldBound.sub("", Result);
  return Result +
         (Bound.Kind == KernelBound::ThreadsPerBlock ? "\n.maxntid "
                                                     : "\n.maxnreg ") +
         utostr(Bound.Value) + "\n";
}

Expected<Kernel> assembleUnderBound(StringRef Ptxas, const PtxModule &Ptx,
                                    Arch Gpu, StringRef Symbol,
                                    KernelBound Bound) {
  if (std::optional<StringRef> Directives = findDirectives(Ptx.Text, Symbol)) {
    PtxModule Bounded = Ptx;
    Bounded.Text.replace(Directives->data() - Ptx.Text.data(),
                         Directives->size(), withBound(*Directives, Bound));
    Expected<Cubin> Code = runPtxas(Ptxas, Bounded, Gpu, {"--entry", Symbol});
    if (!Code)
      return Code.takeError();
    for (Kernel &K : Code->Kernels)
      if (K.Symbol == Symbol)
        return std::move(K);
  }
  return createStringError("the PTX does not define '" +
                           kernelDisplayName(Symbol) + "'");
}

} // namespace occupancy
