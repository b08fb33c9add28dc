//===- KernelMatchingTest.cpp - Declared kernels to compiled ones ---------===//

#include "Checks/KernelMatching.h"
#include "gtest/gtest.h"

using namespace occupancy;

/// For each declared name, the matched symbol, "?" if ambiguous, or "".
static std::vector<std::string>
matched(const std::vector<std::string> &Declared,
        const std::vector<std::string> &Compiled) {
  std::vector<KernelDeclaration> Declarations;
  std::vector<Kernel> Kernels;
  for (const std::string &Symbol : Declared)
    Declarations.push_back({Symbol});
  for (const std::string &Symbol : Compiled)
    Kernels.push_back({Symbol});
  std::vector<std::string> Result;
  for (const Match &M : KernelMatcher(Declarations, false).match(Kernels))
    Result.push_back(M.Compiled      ? M.Compiled->Symbol
                     : M.IsAmbiguous ? "?"
                                     : "");
  return Result;
}

/// k<the lambda of f() with this number>
static std::string lambda(const std::string &Number) {
  return "_Z1kIZ1fvEUlvE" + Number + "_Evv";
}

using Names = std::vector<std::string>;

TEST(KernelMatching, SeesThroughLinkageAndTellsOverloadsApart) {
  EXPECT_EQ(matched({"_ZL1kPf", "_Z1kPi", "_Z1kPd"}, {"_Z1kPi", "_Z1kPf"}),
            (Names{"_Z1kPf", "_Z1kPi", ""}));
}

TEST(KernelMatching, PairsShiftedLambdasInOrder) {
  EXPECT_EQ(matched({lambda("1"), lambda("0")}, {lambda(""), lambda("0")}),
            (Names{lambda("0"), lambda("")}));
}

TEST(KernelMatching, NeverGuesses) {
  EXPECT_EQ(matched({lambda("0")}, {lambda(""), lambda("0")}), Names{"?"});
  EXPECT_EQ(matched({"_ZN12_GLOBAL__N_11kEv"},
                    {"_ZN13_GLOBAL__N__a1kEv", "_ZN13_GLOBAL__N__b1kEv"}),
            Names{"?"});
}
