//===- HostSymbolsTest.cpp - Symbols of real objects ----------------------===//

#include "Resources/HostSymbols.h"
#include "Resources/Loader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "gtest/gtest.h"
#include <set>

using namespace llvm;
using namespace occupancy;

namespace {

TEST(HostSymbols, MatchClangsStubsWithTheirKernels) {
  EXPECT_EQ(hostKernelKey("_Z17__device_stub__tkILi1EEvPf"),
            hostKernelKey("_Z2tkILi1EEvPf"));
  EXPECT_EQ(hostKernelKey("_ZL18__device_stub__locPfi"),
            hostKernelKey("_Z3locPfi"));
  EXPECT_EQ(hostKernelKey("__device_stub__plain"), "plain");
}

TEST(HostSymbols, TellLocalKernelsFromGlobalOnes) {
  StringRef Source = TEST_INPUTS "/resources/linkage.cu";
  SmallString<128> Object;
  ASSERT_FALSE(sys::fs::createTemporaryFile("linkage", "o", Object));
  FileRemover Remove(Object);
  ASSERT_EQ(sys::ExecuteAndWait(TEST_NVCC, {TEST_NVCC, "-arch=sm_80", "-c",
                                            Source, "-o", Object}),
            0);
  GpuCode Code = loadForGpu(cantFail(DeviceCode::open(Object)), {86}, "");
  ASSERT_EQ(Code.Kind, CodeKind::Final);
  std::set<std::string> Local;
  for (const std::string &Symbol : cantFail(findLocalKernels(Object, Code)))
    Local.insert(kernelDisplayName(Symbol));
  std::set<std::string> Wanted = {"(anonymous namespace)::hidden", "internal"};
  if (TEST_NVCC_MAJOR >= 13)
    Wanted.insert("generic<1>");
  EXPECT_EQ(Local, Wanted);

  std::vector<HostSymbols> Files = cantFail(readHostSymbols(Object));
  ASSERT_EQ(Files.size(), 1U);
  EXPECT_TRUE(is_contained(Files[0].Defined, "_Z8exportedv"));
  EXPECT_FALSE(is_contained(Files[0].Referenced, "_Z8exportedv"));
  EXPECT_TRUE(is_contained(Files[0].Referenced, "_Z9elsewherev"));
  EXPECT_FALSE(is_contained(Files[0].Defined, "_ZL8internalv"));
}

} // namespace
