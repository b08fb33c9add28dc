//===- Progress.h - A count of long work on standard error ------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_INSPECT_PROGRESS_H
#define OCCUPANCY_GUARD_INSPECT_PROGRESS_H

#include "llvm/Support/raw_ostream.h"
#include <chrono>
#include <mutex>

namespace occupancy {

/// Stays silent for work that ends within a second. Thread-safe.
class Progress {
public:
  Progress(llvm::StringRef Task, size_t Total, bool IsAlwaysShown)
      : Task(Task), Total(Total) {
    if (!IsAlwaysShown)
      NextReport = Clock::now() + std::chrono::seconds(1);
  }

  ~Progress() {
    if (IsOnLine)
      llvm::errs() << "\r\x1b[K";
  }

  void advance() {
    std::lock_guard Guard(Lock);
    ++Done;
    if (Clock::now() < NextReport)
      return;
    // A terminal's line is rewritten; a log gets a new one, less often.
    IsOnLine = llvm::errs().is_displayed();
    NextReport =
        Clock::now() + std::chrono::milliseconds(IsOnLine ? 100 : 5000);
    llvm::errs() << Task << ": " << Done << " of " << Total
                 << (IsOnLine ? '\r' : '\n');
  }

private:
  using Clock = std::chrono::steady_clock;

  llvm::StringRef Task;
  size_t Total, Done = 0;
  Clock::time_point NextReport;
  bool IsOnLine = false;
  std::mutex Lock;
};

} // namespace occupancy

#endif
