//===- Coverage.h - How much was judged -------------------------*- C++ -*-===//
//
// A launch is counted once, with its worst verdict over all instantiations,
// callers and architectures. A wrapper that launches several kernels counts
// once for each.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_POLICY_COVERAGE_H
#define OCCUPANCY_GUARD_POLICY_COVERAGE_H

#include "Policy/Policy.h"

namespace occupancy {

struct Coverage {
  unsigned Files = 0;
  /// The files without a gap that the build warns about.
  unsigned AnalysedFiles = 0;
  /// Indexed by Verdict.
  std::array<unsigned, 5> Launches = {};
  /// The unknown launches that depend on nothing but known limits.
  unsigned UnknownWithLimits = 0;
  /// Those of them with no limit at all, since the program handles the failure.
  unsigned Handled = 0;
  /// The launches that fail, or may, for lack of code for a GPU, and that are
  /// judged on no other. They do not count as judged.
  unsigned OnlyLackCode = 0;
  unsigned Gaps = 0;

  unsigned launches() const;
  /// The launches with a verdict other than unknown, or with known limits, as a
  /// share of all. A gap may hide launches, so it counts as one unknown.
  double judgedPercent() const;
  /// "3 of 3 files analysed; 12 launches: 1 fails, 11 fits; 100% judged"
  std::string summary() const;

  static void fields(auto &C, auto Field) {
    Field("files", C.Files);
    Field("files_analyzed", C.AnalysedFiles);
    for (auto [Name, Count] : llvm::zip_equal(enumNames(Verdict()), C.Launches))
      Field(Name, Count);
    Field("gaps", C.Gaps);
    Field("unknown_with_limits", C.UnknownWithLimits);
    Field("handled", C.Handled);
    Field("only_lack_code", C.OnlyLackCode);
  }
};

/// Counts files and launches, each once however often it is added. What the
/// settings exclude is not counted.
class CoverageCounter {
public:
  void addFile(llvm::StringRef Source, const Judgement &Result,
               const Settings &Config);
  /// For a gap that belongs to no file.
  void addGap(const Gap &G);
  /// For a gap that is a whole file, which the build has not come to.
  void addUncompiledFile(const Gap &G);

  Coverage total() const;

private:
  struct Launch {
    Verdict Worst = Verdict::Unreachable;
    /// These two leave out the GPUs that have no code for it.
    Verdict WorstWithCode = Verdict::Unreachable;
    bool IsSafeWithinLimits = true, HasLimits = false;
  };

  llvm::StringMap<bool> IsAnalysed;
  std::map<std::pair<Location, std::string>, Launch> Launches;
  std::set<Gap> Gaps;
};

/// The line that a target prints: "occupancy-guard: app: ", then the summary.
std::string coverageLine(llvm::StringRef Target, const Coverage &Counts);

/// The objection to \p Counts, if it is below the minimum in \p Options.
std::optional<Diagnostic> checkCoverage(const Coverage &Counts,
                                        const GuardOptions &Options);

} // namespace occupancy

#endif
