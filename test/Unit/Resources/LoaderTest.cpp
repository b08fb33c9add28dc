//===- LoaderTest.cpp - Choosing an image as the driver does --------------===//

#include "Resources/Loader.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace occupancy;

namespace {

std::string choose(ImageKind Kind, StringRef Targets, unsigned Sm) {
  FatBinary Binary;
  for (StringRef Name : split(Targets, ' '))
    Binary.Images.push_back({Kind, cantFail(Arch::parse(Name))});
  const Image *Chosen = chooseImage(Binary, Kind, {Sm});
  return Chosen ? Chosen->Target.str() : "none";
}

TEST(Loader, MachineCodeRunsOnLaterMinorVersions) {
  EXPECT_EQ(choose(ImageKind::Cubin, "75 80 86 90", 89), "sm_86");
  EXPECT_EQ(choose(ImageKind::Cubin, "86", 80), "none");
  EXPECT_EQ(choose(ImageKind::Cubin, "80 89", 90), "none");
}

TEST(Loader, PtxRunsOnAnyLaterGpu) {
  EXPECT_EQ(choose(ImageKind::Ptx, "52 75 120", 100), "sm_75");
  EXPECT_EQ(choose(ImageKind::Ptx, "90", 89), "none");
}

TEST(Loader, VariantsStayInTheirArchitectureOrFamily) {
  for (ImageKind Kind : {ImageKind::Cubin, ImageKind::Ptx}) {
    EXPECT_EQ(choose(Kind, "90 90a", 90), "sm_90a");
    EXPECT_EQ(choose(Kind, "100a 100f", 100), "sm_100a");
    EXPECT_EQ(choose(Kind, "100a 100f", 103), "sm_100f");
    EXPECT_EQ(choose(Kind, "90a 100f", 120), "none");
    EXPECT_EQ(choose(Kind, "100f", 101), "none");
    EXPECT_EQ(choose(Kind, "101a", 110), "sm_101a");
    EXPECT_EQ(choose(Kind, "110f", 101), "sm_110f");
    EXPECT_EQ(choose(Kind, "101f", 103), "none");
  }
}

TEST(Loader, TheDeviceLinkReplacesAnObjectsOwnKernels) {
  GpuCode Unlinked{
      .Gpu = {90},
      .IsCompilerDefault = true,
      .Kind = CodeKind::Unlinked,
      .Kernels = {
          {.Symbol = "own", .RegistersPerThread = 24, .SpillStoreBytes = 8}}};
  GpuCode Linked{.Gpu = {90}, .Kernels = {{"other", 30}, {"own", 220}}};
  GpuCode Result = afterDeviceLink(Unlinked, Linked);
  EXPECT_EQ(Result.Kind, CodeKind::Final);
  EXPECT_TRUE(Result.IsCompilerDefault);
  ASSERT_EQ(Result.Kernels.size(), 1U);
  EXPECT_EQ(Result.Kernels[0].RegistersPerThread, 220U);
  EXPECT_EQ(Result.Kernels[0].SpillStoreBytes, 8U);

  Unlinked.Kernels.clear();
  EXPECT_EQ(afterDeviceLink(Unlinked, Linked).Kernels.size(), 2U);
}

TEST(Loader, FindsAKernelsDefinitionByItsWholeName) {
  StringRef Ptx = ".extern .entry far(\n)\n;\n.visible .entry blur2(\n)\n{\n}";
  EXPECT_TRUE(definesKernel(Ptx, "blur2"));
  EXPECT_FALSE(definesKernel(Ptx, "blur"));
  EXPECT_FALSE(definesKernel(Ptx, "far"));
}

TEST(FatBinary, RefusesAnImageOverTheLimitWithoutAllocating) {
  Image Huge{.Method = Compression::Zstd,
             .DecompressedBytes = MaxImageBytes + 1};
  SmallVector<char, 0> Scratch;
  EXPECT_EQ(toString(Huge.contents(Scratch).takeError()),
            "an image of 2147483648 bytes is over the limit of 2 GiB");
  EXPECT_EQ(Scratch.capacity(), 0U);
}

} // namespace
