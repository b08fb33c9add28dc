//===- RecordTest.cpp - The stored form of records ------------------------===//

#include "Record/Record.h"
#include "Ir/Function.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace occupancy;

static Record sampleRecord() {
  Record R;
  Unit &U = R.Units.emplace_back();
  U.Source = "/src/bl\xC3\xBCr.cu";
  U.Gpus.push_back({.Gpu = {90, Arch::Variant::Specific},
                    .Kernels = {{.Symbol = "k", .RegistersPerThread = 70}}});
  U.Code.Files.push_back({U.Source, ~uint64_t(0)});
  Function &F = U.Code.Functions.emplace_back();
  F.NumRegisters = 1;
  F.Blocks.emplace_back().Instructions.push_back(
      {.Op = Opcode::Constant, .Result = 0, .Number = -5});
  U.Result.Findings.push_back({.Gpu = {90}, .Result = Verdict::MayFail});
  return R;
}

static std::string errorOf(StringRef Text) {
  return toString(parseRecord(Text).takeError());
}

TEST(Record, SurvivesStorage) {
  std::string Text = serializeRecord(sampleRecord());
  Record Read = cantFail(parseRecord(Text));
  const Unit &U = Read.Units.at(0);
  EXPECT_EQ(U.Gpus.at(0).Gpu.str(), "sm_90a");
  EXPECT_EQ(U.Code.Files.at(0).Hash, ~uint64_t(0));
  EXPECT_EQ(U.Code.Functions.at(0).Blocks[0].Instructions.at(0).Number, -5);
  EXPECT_EQ(serializeRecord(Read), Text);
}

TEST(Record, NamesWhatIsWrong) {
  EXPECT_EQ(errorOf("[]"), "not an OccupancyGuard record");
  EXPECT_TRUE(StringRef(errorOf("{\"vers")).starts_with("corrupt record"));
  EXPECT_TRUE(StringRef(errorOf("{\"version\":2}")).contains("version 2"));
}

TEST(Record, NamesAValueThatDoesNotBelong) {
  auto InUnit = [](StringRef Members) {
    return errorOf(R"({"version":1,"record":{"units":[{},{)" + Members.str() +
                   "}]}}");
  };
  EXPECT_EQ(InUnit(R"("origin":-1)"),
            "corrupt record: unexpected value at record.units[1].origin");
  EXPECT_EQ(InUnit(R"("source":7)"),
            "corrupt record: unexpected value at record.units[1].source");
  for (StringRef Block : {"[1,2]", "[1,2,3,4]", "[1,2,4294967296]", "{}"})
    EXPECT_TRUE(StringRef(InUnit(R"("result":{"findings":[{"block":)" +
                                 Block.str() + "}]}"))
                    .contains("findings[0].block"))
        << Block.str();
  EXPECT_EQ(InUnit(R"("later":[1.5e3,null,{"a":"\""}])"), "");
}

TEST(Record, RefusesEveryTruncation) {
  std::string Text = serializeRecord(sampleRecord());
  for (size_t Size = 0; Size != Text.size(); ++Size)
    EXPECT_TRUE(
        StringRef(errorOf(Text.substr(0, Size))).starts_with("corrupt record"))
        << Size;
  EXPECT_TRUE(
      StringRef(errorOf(Text + "\n x")).ends_with("at line 2, column 2"));
}

TEST(Record, RefusesEndlessNesting) {
  EXPECT_TRUE(StringRef(errorOf("{\"a\":" + std::string(1000000, '[')))
                  .contains("nest deeper than 64"));
}

TEST(Record, KeepsEscapedText) {
  Record R;
  R.Options.Target = "a\"b\\c\n\x01\xF0\x9F\x98\x80";
  EXPECT_EQ(cantFail(parseRecord(serializeRecord(R))).Options.Target,
            R.Options.Target);
}

TEST(Record, RefusesAProgramThatIndexesOutOfRange) {
  Record R = sampleRecord();
  R.Units[0].Code.Functions[0].Blocks[0].Instructions[0].Result = 1;
  EXPECT_TRUE(StringRef(errorOf(serializeRecord(R))).contains("program"));
}

TEST(KernelNames, DropWhatDiffersBetweenCompilers) {
  EXPECT_EQ(kernelDisplayName("_Z4blurIdEvPKT_PS0_"), "blur<double>");
  EXPECT_EQ(kernelDisplayName("unmangled"), "unmangled");
  EXPECT_EQ(canonicalKernelName("_ZL1kPf"), "k(float*)");
  EXPECT_EQ(canonicalKernelName("__nv_static_9__ab_4_a_c__Z1kPf"), "k(float*)");
  EXPECT_EQ(canonicalKernelName("_ZN14_INTERNAL_12ab1kEPf"), "k(float*)");
  EXPECT_EQ(canonicalKernelName("_ZN16_GLOBAL__N__12ab1kEv"),
            canonicalKernelName("_ZN12_GLOBAL__N_11kEv"));
}
