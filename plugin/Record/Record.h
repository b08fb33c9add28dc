//===- Record.h - What a build leaves beside each output --------*- C++ -*-===//
//
// A record is a build output, <output>.occupancy.json, made again whenever the
// tool or its format changes.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_RECORD_RECORD_H
#define OCCUPANCY_GUARD_RECORD_RECORD_H

#include "Ir/Program.h"
#include "Record/Annotation.h"
#include "Record/Finding.h"
#include "Record/Kernel.h"

namespace occupancy {

constexpr unsigned RecordVersion = 1;
constexpr llvm::StringLiteral RecordSuffix = ".occupancy.json";

/// The options of occupancy_guard(), which `compile` and `link` take as flags.
struct GuardOptions {
  std::string Target;
  /// Empty for the architectures that the compiler was given.
  std::vector<Arch> Architectures;
  std::optional<double> MinOccupancyPercent;
  std::optional<uint64_t> MaxSpillBytes;
  /// The least share of launches that must be judged, checked at the link.
  std::optional<double> MinCoveragePercent;
  std::string BaselinePath;
  bool Remarks = false;
  bool WarnOnly = false;
  bool WarningsAreErrors = false;
  /// A `link` step will judge the findings that await one.
  bool LinkFollows = false;
  /// The call that compiles also links, and leaves all findings to that link.
  bool PrintsAtLink = false;
  /// Where a build's steps note the warnings that they print. Not stored.
  std::string OnceFolder;

  static void fields(auto &O, auto Field) {
    Field("target", O.Target);
    Field("architectures", O.Architectures);
    Field("min_occupancy", O.MinOccupancyPercent);
    Field("max_spill_bytes", O.MaxSpillBytes);
    Field("min_coverage", O.MinCoveragePercent);
    Field("baseline", O.BaselinePath);
    Field("remarks", O.Remarks);
    Field("warn_only", O.WarnOnly);
    Field("werror", O.WarningsAreErrors);
    Field("link_follows", O.LinkFollows);
    Field("prints_at_link", O.PrintsAtLink);
  }
};

/// A plain C or C++ file's compilation only notes how to parse it. A link does
/// that, if the file's symbols show that it matters.
struct HostCompilation {
  bool IsC = false;
  /// Nanoseconds since 1970. A file that changed later is not what was
  /// compiled.
  int64_t StartTime = 0;
  /// hashContents() of the source, which outranks its time; zero if unknown.
  uint64_t SourceHash = 0;
  /// Of CPATH and its kin; zero if unknown.
  uint64_t IncludeVariablesHash = 0;
  /// The unit has a judgement, and so a place in reports.
  bool IsAnalysed = false;

  static void fields(auto &H, auto Field) {
    Field("c", H.IsC);
    Field("start_time", H.StartTime);
    Field("source_hash", H.SourceHash);
    Field("include_variables_hash", H.IncludeVariablesHash);
    Field("analysed", H.IsAnalysed);
  }
};

/// One source file's compilation.
struct Unit {
  /// Absolute paths.
  std::string Source, Object, Directory;
  /// The compiler's command line, and the Clang arguments that parse the same
  /// source. Both are relative to Directory.
  std::vector<std::string> Command, ParseArguments;
  std::vector<GpuCode> Gpus;
  /// The Kernel::Symbols that other objects cannot refer to.
  std::vector<std::string> LocalKernels;
  Program Code;
  /// In a link's record, Code is empty and this replaces the judgement in the
  /// object's own record.
  Judgement Result;
  /// A hash of the object's record, which readRecord() sets. A link's record
  /// keeps it, and so shows when the object has changed since the link.
  uint64_t Origin = 0;
  /// Set for a C or C++ file. It has no Gpus, and its Command is only the
  /// compiler and the flags that shape the code.
  std::optional<HostCompilation> Host;

  bool isSameCompilation(const Unit &Other) const {
    return Object == Other.Object && Source == Other.Source;
  }

  static void fields(auto &U, auto Field) {
    Field("source", U.Source);
    Field("object", U.Object);
    Field("directory", U.Directory);
    Field("command", U.Command);
    Field("parse_arguments", U.ParseArguments);
    Field("gpus", U.Gpus);
    Field("local_kernels", U.LocalKernels);
    Field("program", U.Code);
    Field("result", U.Result);
    Field("origin", U.Origin);
    Field("host", U.Host);
  }
};

/// A file that went into a link.
struct LinkInput {
  /// Absolute: an object, a library, or a record in place of its object.
  std::string Path;
  /// Every member is linked, not only those that something refers to.
  bool IsWholeArchive = false;

  static void fields(auto &I, auto Field) {
    Field("path", I.Path);
    Field("whole_archive", I.IsWholeArchive);
  }
};

/// What a binary was made from, so that the next link can look inside it.
struct LinkRecipe {
  std::vector<LinkInput> Inputs;
  /// Symbols that the command line asked for, as with `-u`.
  std::vector<std::string> RequiredSymbols;
  /// Symbols whose callers get another function, as with `--wrap`.
  std::vector<std::string> WrappedSymbols;
  /// There was no other input, apart from system libraries.
  bool IsComplete = false;
  /// Code that the program loads while it runs can refer to its symbols.
  bool ExportsSymbols = false;
  /// It made a program, which an error may have removed since.
  bool MadeProgram = false;
  /// `ar q` added to an archive that this series of steps did not make.
  bool HasOlderMembers = false;
  /// Of the shared library that came of it. Unlike its time or its bytes, its
  /// symbols outlast touching and stripping.
  uint64_t SymbolsHash = 0;

  static void fields(auto &R, auto Field) {
    Field("inputs", R.Inputs);
    Field("required_symbols", R.RequiredSymbols);
    Field("wrapped_symbols", R.WrappedSymbols);
    Field("complete", R.IsComplete);
    Field("exports_symbols", R.ExportsSymbols);
    Field("made_program", R.MadeProgram);
    Field("older_members", R.HasOlderMembers);
    Field("symbols_hash", R.SymbolsHash);
  }
};

struct Record {
  /// Written by `link`, not by `compile`.
  bool IsLink = false;
  GuardOptions Options;
  /// For a link, only the units that it judged again.
  std::vector<Unit> Units;
  /// What belongs to no unit, such as a linked input that launches kernels.
  std::vector<Gap> Gaps;
  std::optional<LinkRecipe> Recipe;

  static void fields(auto &R, auto Field) {
    Field("link", R.IsLink);
    Field("options", R.Options);
    Field("units", R.Units);
    Field("gaps", R.Gaps);
    Field("recipe", R.Recipe);
  }
};

/// The units are nearly all of a record.
enum class ReadUnits : bool { No, Yes };

std::string serializeRecord(const Record &R);
llvm::Expected<Record> parseRecord(llvm::StringRef Text,
                                   ReadUnits Units = ReadUnits::Yes);

/// Replaces \p Path atomically.
llvm::Error writeRecord(llvm::StringRef Path, const Record &R);
llvm::Expected<Record> readRecord(llvm::StringRef Path,
                                  ReadUnits Units = ReadUnits::Yes);

} // namespace occupancy

#endif
