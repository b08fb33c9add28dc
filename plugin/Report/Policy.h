//===- Policy.h - What findings mean for a build ----------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_REPORT_POLICY_H
#define OCCUPANCY_GUARD_REPORT_POLICY_H

#include "Record/Record.h"
#include "Report/Settings.h"

namespace occupancy {

enum class Severity : uint8_t { Error, Warning, Remark };

/// One message, for all the architectures and instantiations that share it.
struct Diagnostic {
  Severity Level = Severity::Error;
  /// Has no line when the message is about a whole file.
  Location Where;
  Span Highlight;
  /// Without the check's tag.
  std::string Message;
  std::optional<Check> Id;
  std::vector<Note> Notes;
  std::optional<FixIt> Fix;
  /// The findings that it stands for.
  std::vector<const Finding *> Findings;
};

/// The diagnostics that a build prints for \p Result, in source order, after
/// suppressions, \p Config, and the baseline and severities of \p Options.
/// Fails if the baseline cannot be read.
llvm::Expected<std::vector<Diagnostic>> diagnose(const Judgement &Result,
                                                 const GuardOptions &Options,
                                                 const Settings &Config);

/// Prints as a compiler does, with source line and caret, and in colour if
/// \p OS has colours enabled. Returns the number of errors.
unsigned printDiagnostics(llvm::raw_ostream &OS,
                          llvm::ArrayRef<Diagnostic> Diagnostics);

} // namespace occupancy

#endif
