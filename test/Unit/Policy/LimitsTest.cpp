//===- LimitsTest.cpp - What a build says of limits on inputs -------------===//

#include "Policy/Wording.h"
#include "Report/Printer.h"
#include "Samples.h"

using namespace llvm;
using namespace occupancy;
using Level = Settings::Level;

static std::string printed(std::vector<Finding> Findings,
                           const GuardOptions &Options = {.Remarks = true},
                           const Settings &Config = {}) {
  Judgement Result{std::move(Findings)};
  std::string Text;
  raw_string_ostream OS(Text);
  printDiagnostics(OS, cantFail(diagnose(Result, Options, Config)));
  return Text;
}

static Finding withoutFigures(Finding F) {
  F.Block.reset();
  F.OccupancyPercent.reset();
  F.MaxBlock = 640;
  return F;
}

TEST(LimitRemarks, GiveLimitsGpusAndOccupancy) {
  std::vector Both = {atMost("height", 1048560), atMost("radius", 39)};
  EXPECT_EQ(printed({limited("blur", Both), limited("blur", Both, 89)}),
            "/src/a.cu:7:3: remark: 'blur' launches if height <= 1048560 and "
            "radius <= 39 on sm_86, sm_89: 256 threads, 100% occupancy (5 "
            "blocks/SM)\n");
}

TEST(LimitRemarks, KeepDifferentLimitsApart) {
  EXPECT_EQ(printed({withoutFigures(limited("k", {atMost("n", 640)})),
                     withoutFigures(limited("k", {atMost("n", 768)}, 90))}),
            "/src/a.cu:7:3: remark: 'k' launches if n <= 640 on sm_86\n"
            "/src/a.cu:7:3: remark: 'k' launches if n <= 768 on sm_90\n");
}

TEST(LimitRemarks, MarkWhatIsOnlySufficient) {
  Requirement Either{.Text = "mode != 2 || n <= 640"};
  EXPECT_CONTAINS(printed({limited("k", {sufficient(atMost("m", 9)), Either})}),
                  "if m <= 9 (sufficient) and (mode != 2 || n <= 640) on");
}

TEST(LimitRemarks, PromiseNothingBesideALostValue) {
  EXPECT_EQ(
      printed({withLostValue(withoutFigures(limited("k", {atMost("n", 9)})))}),
      "/src/a.cu:7:3: remark: 'k' needs n <= 9 on sm_86: grid.z is not "
      "known: depth() is defined in no analysed file (link its file)\n");
}

TEST(LimitRemarks, NameTheCallerWhoseInputsTheyMean) {
  Finding F = withoutFigures(limited("k", {atMost("n", 9)}));
  F.Context = {{{"/src/a.cu", 20, 1}, "called here"}};
  EXPECT_CONTAINS(printed({F}), "if n <= 9 on sm_86: from 'run'\n");
}

TEST(LimitChecks, WarnOnlyOfHiddenLimitsEvenWithWerror) {
  Finding F = limited("k", {atMost("n", 640, Check::Registers)});
  GuardOptions Strict{.WarningsAreErrors = true};
  EXPECT_EQ(printed({unenforced(F)}, Strict),
            "/src/a.cu:7:3: warning: 'k' fails to launch on sm_86 from n = "
            "641: too many [hidden-limit]\n");
  EXPECT_EQ(printed({unenforced(F, Check::UncheckedLimit)}, Strict), "");
  EXPECT_EQ(printed({unenforced(F, Check::UncheckedLimit)}), printed({F}));
}

TEST(LimitChecks, FollowTheSettings) {
  Finding F = limited("k", {atMost("n", 640, Check::Registers)});
  Settings Config = cantFail(parseSettings(
      "checks: {hidden-limit: error, unchecked-limit: warning}", "/s.yaml"));
  EXPECT_CONTAINS(printed({unenforced(F)}, {}, Config), "error: ");
  EXPECT_CONTAINS(printed({unenforced(F, Check::UncheckedLimit)}, {}, Config),
                  "warning: ");
  EXPECT_EQ(printed({unenforced(F)}, {},
                    {.Checks = {{Check::Registers, Level::Off}}}),
            "");
  EXPECT_CONTAINS(printed({unenforced(F)}, {},
                          {.Checks = {{Check::Registers, Level::Error}}}),
                  "warning: ");
}

TEST(LimitChecks, CanBeBaselinedOrSuppressed) {
  Finding F = unenforced(limited("k", {atMost("n", 640)}));
  Baseline Accepted = {{"k", Check::HiddenLimit, {86}}};
  EXPECT_EQ((Policy{{}, {}, Accepted}.treat(F, F.Problems[0])),
            Treatment::Baselined);
  F.Problems[0].IsSuppressed = true;
  EXPECT_EQ(printed({F}, {}), "");
  EXPECT_CONTAINS(printed({F}), "remark: 'k' launches if n <= 640");
}

TEST(LimitChecks, TellTheSmallestFailingInputFirst) {
  auto On = [](unsigned Sm, int64_t Most) {
    return unenforced(limited("k", {atMost("n", Most)}, Sm));
  };
  EXPECT_EQ(printed({On(75, 768), On(86, 640), On(89, 640)}),
            "/src/a.cu:7:3: warning: 'k' fails to launch on sm_86, sm_89 from "
            "n = 641: too many [hidden-limit]\n"
            "/src/a.cu:7:3: note: also: 'k' fails to launch on sm_75 from n = "
            "769: too many\n");
}

TEST(LimitChecks, GiveOneDiagnosticWithEveryLimit) {
  Finding F = unenforced(limited("k", {atMost("n", 640), atMost("rows", 9)}));
  F.Problems.push_back(
      unenforced(limited("k", {atMost("rows", 9)}), Check::UncheckedLimit)
          .Problems[0]);
  EXPECT_EQ(
      printed({F}, {.Remarks = true},
              {.Checks = {{Check::UncheckedLimit, Level::Warning}}}),
      "/src/a.cu:7:3: warning: 'k' fails to launch on sm_86 from n = "
      "641: too many [hidden-limit]\n"
      "/src/a.cu:7:3: note: on sm_86 it launches if n <= 640 and rows <= 9\n"
      "/src/a.cu:7:3: note: also: 'k' fails to launch on sm_86 from rows "
      "= 10: too many [unchecked-limit]\n");
}

TEST(LimitSummary, GivesTheTightestOfAllGpus) {
  Finding A = limited("k", {atMost("n", 768), atLeast("n", 32)});
  Finding B = limited("k", {atMost("n", 640)}, 90), Fits = fitting("k", 75);
  EXPECT_EQ(summarizeOpenPoints({&Fits}), "");
  EXPECT_EQ(summarizeOpenPoints({&Fits, &A, &B}), "if n <= 640 and n >= 32");
  B = withLostValue(limited("k", {atMost("a", 1), atMost("b", 2)}));
  EXPECT_EQ(
      summarizeOpenPoints({&A, &B}),
      "needs n <= 768 and n >= 32 and a <= 1 and 1 more; grid.z not known");
}

TEST(Coverage, TellsAHandledFailureFromLimits) {
  CoverageCounter Counter;
  Counter.addFile("/src/a.cu",
                  {{limited("a", {}), limited("b", {}),
                    limited("b", {atMost("n", 9)}, 90)}},
                  {});
  EXPECT_EQ(Counter.total().summary(),
            "1 of 1 file analysed; 2 launches: 2 unknown (1 with known limits, "
            "1 whose failure the program handles); 100% judged");
}

TEST(Coverage, CountsALaunchWithAllItsLimitsAsJudged) {
  std::vector Limit = {atMost("n", 9)};
  CoverageCounter Counter;
  Counter.addFile("/src/a.cu",
                  {{limited("a", Limit), fitting("a", 90), limited("b", Limit),
                    withLostValue(limited("b", Limit, 90)), limited("c", Limit),
                    objected("c", 90), fitting("d")}},
                  {});
  EXPECT_EQ(Counter.total().summary(),
            "1 of 1 file analysed; 4 launches: 1 fails, 2 unknown (1 with "
            "known limits), 1 fits; 75% judged");
}
