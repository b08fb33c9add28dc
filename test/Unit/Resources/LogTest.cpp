//===- LogTest.cpp - Logs as people save them -----------------------------===//

#include "Resources/Log.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace occupancy;

namespace {

using Lines = std::vector<std::string>;

/// A kernel all of whose figures follow from \p N.
Lines kernelLines(unsigned N) {
  return {
      formatv("ptxas info    : Compiling entry function 'k{0}' for 'sm_86'", N),
      formatv("ptxas info    : Function properties for k{0}", N),
      formatv("    {0} bytes stack frame, {1} bytes spill stores, {2} bytes "
              "spill loads",
              N * 8, N * 4, N * 2),
      formatv("ptxas info    : Used {0} registers, used 1 barriers, {1} bytes "
              "smem, 360 bytes cmem[0]",
              N, N * 100)};
}

/// The kernels in order of their names, or the error.
std::string summarize(StringRef Text, std::optional<Arch> Default = {}) {
  auto Log = parseLog(Text, Default);
  if (!Log)
    return toString(Log.takeError());
  Lines Rows;
  for (const auto &[K, Target, IsLinked] : *Log)
    Rows.push_back(formatv("{0} {1} {2} {3} {4} {5}", K.Symbol,
                           Target ? Target->str() : "?", K.RegistersPerThread,
                           K.StaticSharedBytes, K.StackBytes,
                           K.SpillStoreBytes.value_or(0)));
  sort(Rows);
  return join(Rows, "; ");
}

TEST(Log, IgnoresPrefixesColoursAndLineEnds) {
  for (StringRef Prefix :
       {"", "1>  ", "#12 3.41 ", "[build] ", "2025-01-02T03:04:05.678Z ",
        "fused kernels\t", "CUDACOMPILE : ", "\x1b[1;32m\x1b[K", "> "})
    for (StringRef End : {"\n", "\r\n", "\r", " \n\n", "\x1b[0m\n"}) {
      std::string Text = "\ufeff";
      for (const std::string &Line : kernelLines(10))
        Text += (Prefix + Line + End).str();
      EXPECT_EQ(summarize(Text), "k10 sm_86 10 1000 80 40") << Text;
    }
}

TEST(Log, NeverMisattributesInterleavedLines) {
  const Lines Callee = {
      "ptxas info    : Function properties for callee",
      "    8 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads"};
  const std::string Right = "k10 sm_86 10 1000 80 40; k20 sm_86 20 2000 160 80";
  std::mt19937 Random(1);
  unsigned Read = 0, Refused = 0;
  for (unsigned Round = 0; Round != 2000; ++Round) {
    Lines Jobs[] = {kernelLines(10), kernelLines(20), Callee};
    std::string Mixed, Labelled;
    for (size_t Job = 0, Left = 10; Left;) {
      if (Random() % 4 == 0 || Jobs[Job].empty())
        Job = Random() % 3;
      if (Jobs[Job].empty())
        continue;
      Mixed += Jobs[Job].front() + "\n";
      Labelled += utostr(Job) + ">" + Jobs[Job].front() + "\n";
      Jobs[Job].erase(Jobs[Job].begin());
      --Left;
    }
    ASSERT_EQ(summarize(Labelled), Right) << Labelled;
    std::string Result = summarize(Mixed);
    bool IsRefused = StringRef(Result).contains("more than one kernel");
    ++(IsRefused ? Refused : Read);
    ASSERT_TRUE(IsRefused || Result == Right) << Mixed << Result;
  }
  EXPECT_GT(Read, 100U);
  EXPECT_GT(Refused, 100U);
}

TEST(Log, RefusesTornAndTruncatedLines) {
  Lines A = kernelLines(10), B = kernelLines(20);
  EXPECT_EQ(summarize(A[0] + "\n" + A[1]),
            "the log ends before the figures of 'k10'");
  EXPECT_EQ(summarize("\nptxas info    : Used 10 registers, 4096 bytes\nsmem"),
            "line 2: this line of figures is cut short or garbled");
  EXPECT_TRUE(StringRef(summarize(A[3] + B[3])).contains("more than one"));
}

TEST(Log, ReadsNoBreakSpaces) {
  EXPECT_EQ(summarize(join(split(join(kernelLines(10), "\n"), ' '), "\u00a0")),
            "k10 sm_86 10 1000 80 40");
}

TEST(Log, SkipsACalleeAmongAKernelsLines) {
  Lines A = kernelLines(10), B = kernelLines(20);
  EXPECT_EQ(summarize(join(Lines{A[0], A[1], A[2], B[1], B[2], A[3]}, "\n")),
            "k10 sm_86 10 1000 80 40");
}

TEST(Log, DropsANameAcrossACut) {
  EXPECT_EQ(summarize(kernelLines(10)[0] + "\n...\n" + kernelLines(20)[3]),
            " ? 20 2000 0 0");
}

TEST(Log, ReadsFilteredLogs) {
  Lines A = kernelLines(10), B = kernelLines(20);
  EXPECT_EQ(summarize(join(Lines{A[1], A[3], B[1], B[3]}, "\n")),
            "k10 ? 10 1000 0 0; k20 ? 20 2000 0 0");
  EXPECT_EQ(summarize(join(Lines{A[3], B[3]}, "\n"), Arch{75}),
            " sm_75 10 1000 0 0;  sm_75 20 2000 0 0");
}

TEST(Log, TakesTheDriversShareOutOfLinkedSm90Figures) {
  std::string Linked =
      "nvlink info    : Function properties for 'k':\n"
      "nvlink info    : used 99 registers, used 1 barriers, 16 stack, 1424 "
      "bytes smem, 536 bytes cmem[0], 0 bytes lmem\n";
  EXPECT_EQ(summarize(Linked, Arch{90}), "k sm_90 99 400 16 0");
  EXPECT_EQ(summarize(Linked, Arch{100}), "k sm_100 99 1424 16 0");
  EXPECT_EQ(summarize("ptxas info : Compiling entry function 'k' for 'sm_90'\n"
                      "ptxas info : Used 24 registers\n" +
                      Linked),
            "k sm_90 99 400 16 0");
}

TEST(Log, AddsSpillsOfTheSameArchitectureOnly) {
  auto Log = cantFail(parseLog(join(kernelLines(10), "\n")));
  Kernel Kernels[] = {{"k10"}, {"other"}};
  addSpills(Log, {80}, Kernels);
  EXPECT_FALSE(Kernels[0].SpillStoreBytes);
  addSpills(Log, {86}, Kernels);
  EXPECT_EQ(Kernels[0].SpillStoreBytes, 40U);
  EXPECT_EQ(Kernels[0].SpillLoadBytes, 20U);
  EXPECT_FALSE(Kernels[1].SpillStoreBytes);
}

TEST(Log, SplitsOffOnlyWhatVerboseAdds) {
  std::string Added = "ptxas info    : 45 bytes gmem, 360 bytes cmem[4]\n" +
                      join(kernelLines(10), "\n") +
                      "\nptxas info    : Compile time = 1.5 ms\n";
  std::string Warning = "ptxas warning : Stack size cannot be determined\r\n";
  std::string Advice = "ptxas info    : (C7510) Potential Performance Loss\n"
                       "    puts(\"0 bytes stack frame\");";
  CompilerOutput Output = splitCompilerOutput(Warning + Added + Advice);
  EXPECT_EQ(Output.ResourceLog, Added);
  EXPECT_EQ(Output.Rest, Warning + Advice);
}

} // namespace
