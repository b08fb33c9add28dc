//===- StatusUses.h - What a program does about errors ----------*- C++ -*-===//
//
//   if (cudaMalloc(&p, n) != cudaSuccess) return 1;        // Only stops work.
//   if (cudaGetLastError() != cudaSuccess) small<<<...>>>();  // Falls back.
//   assert(cudaGetLastError() != cudaSuccess);             // Expects it.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_STATUSUSES_H
#define OCCUPANCY_GUARD_CHECKS_STATUSUSES_H

#include "Checks/Launch.h"
#include "Values/Evaluator.h"

namespace occupancy {

class StatusUses {
public:
  /// \p Launches are all those of one entry point.
  StatusUses(Trace &Paths, llvm::ArrayRef<const Launch *> Launches);

  /// When the entry point finishes, or ends the program as exit(0) does.
  Formula succeeds() const { return Succeeds; }
  /// The statuses \p First, and those in which their errors may show.
  llvm::SmallVector<TermId> withLaterOnes(llvm::ArrayRef<TermId> First) const;
  /// Whether an error in \p Status can only keep launches from running.
  bool onlyStopsWork(TermId Status) const {
    return !ChoosesLaunch.contains(Status) && !Paths.Terms.leaf(Status).IsProbe;
  }
  /// Whether there are steps left to ask the questions below about \p Status.
  /// Each looks at all that the entry point does.
  bool canAfford(TermId Status);
  /// Whether the runs \p Refused fall back on another launch after an error in
  /// \p Status, or expect that error.
  bool isHandled(Formula Refused, TermId Status) const;
  /// Whether the program compares \p Status with the code of a refused launch.
  bool looksForRefusal(TermId Status) const;
  /// Whether the program tests \p Status, and can finish after an error in it.
  bool goesOnAfter(TermId Status) const;
  /// Whether it tests \p Status, and cannot.
  bool givesUpAfter(TermId Status) const;
  /// Whether the program tests \p Status on the runs \p Refused, and can then
  /// make the same launch with other sizes, as a benchmark does.
  bool triesAgain(const Launch &Of, Formula Refused, TermId Status) const;
  /// What runs only after an error in \p Status and may make up for it, if
  /// anything does.
  const HostWork *findWorkAfter(TermId Status);
  /// What is done only without an error in \p Status, if the work then goes on
  /// either way, and so may rest on what the program had before \p Of:
  ///
  ///   if (!cudaGetLastError()) cudaMemcpy(&Sum, ...);
  ///   printf("%f", Sum);
  const HostWork *findOptionalWork(const Launch &Of, Formula Refused,
                                   TermId Status) const;
  /// What the program prints only after an error in \p Status, if none of that
  /// tells of a failure: `puts(cudaGetLastError() ? "no" : "yes");`
  const HostWork *findOutputAsAnswer(TermId Status);
  /// Where the program installs a function that may make up for an error in
  /// \p Status when the program ends, if it does.
  const HostWork *findHandlerAfter(TermId Status) const;
  /// Whether the runs \p Refused may recall an error in \p Status by a lost
  /// value, or by what the kernel did not write, and choose a launch, host work
  /// or main's result by that:
  ///
  ///   if (cudaGetLastError()) Broken.insert("wide");
  ///   if (Broken.count("wide")) narrow<<<...>>>();
  bool mayRecall(Formula Refused, TermId Status) const;
  /// Whether the runs \p Refused clear an error in \p Status unread, and then
  /// go by what the kernel has written:
  ///
  ///   probe<<<...>>>(HasRun); cudaGetLastError();
  ///   if (!*HasRun) narrow<<<...>>>();
  bool mayLookAtEffect(Formula Refused, TermId Status) const;
  /// Whether they choose a launch by what a stream has captured:
  ///
  ///   cudaStreamEndCapture(Stream, &Graph);
  ///   if (!Graph) narrow<<<...>>>();
  bool mayLookAtCapture(Formula Refused, TermId Status) const;
  /// Whether the runs \p Refused would certainly throw, or print "FAIL",
  /// without an error in \p Status. The type of an exception is not followed,
  /// so only this shows that a test expects the error:
  ///
  ///   try { launch(); check(); throw NoError(); } catch (CudaError &) {}
  bool failsWithoutError(Formula Refused, TermId Status) const;
  /// Whether main would return a failure on the runs \p Refused even if every
  /// call worked. A test that is meant to stop before or at the launch does:
  ///
  ///   try { upload(TooDeep); } catch (Error &) { return 0; }
  ///   return 1;
  bool failsAnyway(Formula Refused);
  /// Whether the runs \p Refused may succeed only if a text tells of an error
  /// in \p Status, as a test of a log does.
  bool mayExpectText(Formula Refused, TermId Status) const;
  /// Likewise, if a global whose value is lost says so: `return errors != 1;`
  bool mayExpectCount(Formula Refused, TermId Status) const;

private:
  /// Whether \p Goals test a newer value that \p Counts, after an error in \p
  /// Status.
  bool testsAfter(TermId Status, llvm::ArrayRef<Formula> Goals,
                  llvm::function_ref<bool(const Leaf &)> Counts) const;
  bool testsAfter(TermId Status, llvm::ArrayRef<Formula> Goals,
                  llvm::function_ref<bool(TermId)> Counts) const;
  /// The value of \p Test where it depends on \p Status, if no call fails.
  Range outcomeOnPathsOf(TermId Status, TermId Test) const;
  /// Adds to \p Into each status whose failure can make \p N hold.
  void findEnabling(FormulaPool::Node N, llvm::DenseSet<TermId> &Into);
  void findCausesOfWork();
  /// For each path to a launch that works: the runs \p Refused that take it.
  llvm::SmallVector<Formula> acceptedAfter(Formula Refused) const;
  Evaluator assuming(TermId Status, Range Values) const;
  bool canHold(Formula F, TermId Status, Range Error) const;

  Trace &Paths;
  llvm::ArrayRef<const Launch *> Launches;
  llvm::ArrayRef<HostWork> Works;
  Evaluator AllPass{Paths.Terms, Paths.Formulas};
  Formula Finishes, Succeeds;
  llvm::DenseSet<TermId> ChoosesLaunch, IsExpected;
  /// The refused paths that share a status.
  struct RefusedPaths {
    const Launch *Last = nullptr;
    Formula Runs = Never;
  };
  llvm::DenseMap<TermId, RefusedPaths> RefusedByStatus;
  /// The conditions of each path to a launch that is not refused.
  std::vector<Formula> Accepted;
  llvm::DenseMap<TermId, const HostWork *> WorkAfter;
  std::vector<llvm::SmallVector<Formula, 2>> TimesOfOutputs;
  uint64_t StepsPerStatus = 0, Steps = 0;
  bool HasSearchedWork = false;
};

} // namespace occupancy

#endif
