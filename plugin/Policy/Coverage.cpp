//===- Coverage.cpp - How much was judged ---------------------------------===//

#include "Policy/Coverage.h"
#include "Policy/Requirements.h"
#include "Policy/Wording.h"
#include "Record/MissingCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace occupancy {

unsigned Coverage::launches() const {
  return std::accumulate(Launches.begin(), Launches.end(), 0u);
}

double Coverage::judgedPercent() const {
  unsigned Judged = launches() - Launches[size_t(Verdict::Unknown)] +
                    UnknownWithLimits - OnlyLackCode;
  unsigned All = launches() + Gaps;
  return All ? 100.0 * Judged / All : 100.0;
}

/// Rounded down, so that 100% means all.
static std::string judgedText(const Coverage &Counts) {
  return wholePercent(std::floor(Counts.judgedPercent()));
}

std::string Coverage::summary() const {
  std::string Text = utostr(AnalysedFiles) + " of " + countOf(Files, "file") +
                     " analysed; " + countOf(launches(), "launch", "launches");
  const char *Separator = ": ";
  for (auto [Index, Count, Name] : enumerate(Launches, enumNames(Verdict()))) {
    if (Count)
      Text += std::exchange(Separator, ", ") + utostr(Count) + " " + Name.str();
    if (Index != size_t(Verdict::Unknown) || !UnknownWithLimits)
      continue;
    SmallVector<std::string, 2> Parts;
    if (UnknownWithLimits > Handled)
      Parts.push_back(utostr(UnknownWithLimits - Handled) +
                      " with known limits");
    if (Handled)
      Parts.push_back(utostr(Handled) + " whose failure the program handles");
    Text += " (" + join(Parts, ", ") + ")";
  }
  if (OnlyLackCode)
    Text += "; " + utostr(OnlyLackCode) + " not judged beyond the missing code";
  if (Gaps)
    Text += "; " + countOf(Gaps, "gap");
  if (launches() || Gaps)
    Text += "; " + judgedText(*this) + " judged";
  return Text;
}

void CoverageCounter::addFile(StringRef Source, const Judgement &Result,
                              const Settings &Config) {
  bool IsComplete = true;
  for (const Gap &G : Result.Gaps) {
    if (Config.excludes(G.Where.File))
      continue;
    addGap(G);
    IsComplete &= !G.Warns;
  }
  if (!Config.excludes(Source))
    IsAnalysed.try_emplace(Source, true).first->second &= IsComplete;
  for (const Finding &F : Result.Findings) {
    if (Config.excludes(F.Where.File))
      continue;
    Launch &L = Launches[{F.Where, kernelTemplateName(F.KernelName).str()}];
    L.Worst = std::min(L.Worst, F.Result);
    if (lacksCode(F))
      continue;
    L.WorstWithCode = std::min(L.WorstWithCode, F.Result);
    L.IsSafeWithinLimits &= isSafeWithinLimits(F.Result, F.HasAllLimits);
    L.HasLimits |= !F.Requires.empty();
  }
}

void CoverageCounter::addGap(const Gap &G) { Gaps.insert(G); }

void CoverageCounter::addUncompiledFile(const Gap &G) {
  addGap(G);
  IsAnalysed[G.Where.File] = false;
}

Coverage CoverageCounter::total() const {
  Coverage Counts;
  Counts.Files = IsAnalysed.size();
  for (const auto &File : IsAnalysed)
    Counts.AnalysedFiles += File.second;
  for (const Launch &L : make_second_range(Launches)) {
    ++Counts.Launches[static_cast<size_t>(L.Worst)];
    bool IsSettled = L.Worst == Verdict::Unknown && L.IsSafeWithinLimits;
    Counts.UnknownWithLimits += IsSettled;
    Counts.Handled += IsSettled && !L.HasLimits;
    Counts.OnlyLackCode +=
        L.Worst < L.WorstWithCode &&
        (L.WorstWithCode == Verdict::Unreachable ||
         (L.WorstWithCode == Verdict::Unknown && !L.IsSafeWithinLimits));
  }
  Counts.Gaps = Gaps.size();
  return Counts;
}

std::string coverageLine(StringRef Target, const Coverage &Counts) {
  return "occupancy-guard: " +
         (Target.empty() ? "" : printable(Target) + ": ") + Counts.summary();
}

std::optional<Diagnostic> checkCoverage(const Coverage &Counts,
                                        const GuardOptions &Options) {
  if (Counts.judgedPercent() >= Options.MinCoveragePercent.value_or(0))
    return std::nullopt;
  Diagnostic D{.Level = Options.WarnOnly ? Severity::Warning : Severity::Error};
  raw_string_ostream(D.Message)
      << judgedText(Counts) << " of the launches"
      << (Options.Target.empty() ? "" : " in '" + Options.Target + "'")
      << " are judged, and the minimum is "
      << format("%g", *Options.MinCoveragePercent)
      << "%; 'occupancy-guard report' lists the rest";
  return D;
}

} // namespace occupancy
