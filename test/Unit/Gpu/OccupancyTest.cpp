//===- OccupancyTest.cpp - The model against its references ---------------===//

#include "Gpu/Occupancy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"
#include <cuda_occupancy.h>
#include <map>

using namespace llvm;
using namespace occupancy;

namespace {

using CsvRow = std::map<std::string, std::string>;

std::vector<CsvRow> readCsv(const char *Path) {
  auto File = cantFail(errorOrToExpected(MemoryBuffer::getFile(Path)));
  line_iterator Line(*File);
  auto Names = to_vector(split(*Line, ','));
  std::vector<CsvRow> Rows;
  for (++Line; !Line.is_at_end(); ++Line) {
    Rows.emplace_back();
    for (auto [Name, Value] : zip_equal(Names, to_vector(split(*Line, ','))))
      Rows.back()[Name.str()] = Value;
  }
  return Rows;
}

/// The toolkit's calculator, set up for one GPU and kernel. It takes these
/// limits from us, and knows allocation rules and the other limits itself.
struct Oracle {
  cudaOccDeviceProp Device;
  cudaOccFuncAttributes Function;
  cudaOccDeviceState State;

  Oracle(const Limits &Gpu, const BlockDemand &Demand) {
    Device.computeMajor = Gpu.Sm / 10;
    Device.computeMinor = Gpu.Sm % 10;
    Device.maxThreadsPerBlock = Gpu.MaxThreadsPerBlock;
    Device.maxThreadsPerMultiprocessor = Gpu.MaxThreadsPerSm;
    Device.regsPerBlock = Gpu.MaxRegistersPerBlock;
    Device.regsPerMultiprocessor = Gpu.RegistersPerSm;
    Device.warpSize = WarpSize;
    Device.sharedMemPerBlock = Gpu.DefaultSharedBytesPerBlock;
    Device.sharedMemPerMultiprocessor = Gpu.SharedBytesPerSm;
    Device.sharedMemPerBlockOptin = Gpu.OptInSharedBytesPerBlock;
    Device.reservedSharedMemPerBlock = Gpu.DriverSharedBytes;
    Device.numSms = 1;
    Function.maxThreadsPerBlock = Gpu.MaxThreadsPerBlock;
    Function.numRegs = Demand.RegistersPerThread;
    Function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    Function.maxDynamicSharedSizeBytes = Gpu.OptInSharedBytesPerBlock;
    Function.numBlockBarriers = Demand.Barriers;
    if (Demand.CarveoutPercent)
      State.carveoutConfig = *Demand.CarveoutPercent;
  }
};

/// Kepler and later, as far as the installed header goes.
std::vector<Limits> gpusTheOracleKnows() {
  std::vector<Limits> Gpus;
  for (const Limits &Gpu : knownLimits()) {
    Oracle O(Gpu, {});
    cudaOccResult Result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &O.Device, &O.Function,
                                                &O.State, 32,
                                                0) == CUDA_OCC_SUCCESS)
      Gpus.push_back(Gpu);
  }
  EXPECT_GE(Gpus.size(), 19U);
  return Gpus;
}

void assertSameAsOracle(const Limits &Gpu, const BlockDemand &D) {
  Oracle O(Gpu, D);
  cudaOccResult Result;
  ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &O.Device,
                                                    &O.Function, &O.State,
                                                    D.Threads, D.SharedBytes),
            CUDA_OCC_SUCCESS);
  ASSERT_EQ(computeOccupancy(Gpu, D).BlocksPerSm,
            unsigned(Result.activeBlocksPerMultiprocessor))
      << "sm_" << Gpu.Sm << ", " << D.Threads << " threads, "
      << D.RegistersPerThread << " registers, " << D.SharedBytes << " bytes, "
      << D.Barriers << " barriers";
}

TEST(Occupancy, EqualsAnH100) {
  std::vector<CsvRow> Rows = readCsv(TEST_INPUTS "/h100/sweep.csv");
  ASSERT_EQ(Rows.size(), 4856U);
  for (CsvRow &Row : Rows) {
    auto Number = [&](const char *Name) -> unsigned {
      return std::stoi(Row[Name]);
    };
    BlockDemand Demand{Number("block"), Number("registers"),
                       Number("static_shared") + Number("dynamic_shared"),
                       Number("barriers")};
    if (Row["carveout"] != "-1")
      Demand.CarveoutPercent = Number("carveout");
    unsigned Blocks = computeOccupancy(*findLimits({90}), Demand).BlocksPerSm;
    ASSERT_EQ(Blocks, Number("api_blocks_per_sm"))
        << testing::PrintToString(Row);
    ASSERT_EQ(Blocks != 0, Row["result"] == "cudaSuccess")
        << testing::PrintToString(Row);
  }
}

TEST(Occupancy, EqualsTheToolkitOnRegistersAndBarriers) {
  for (const Limits &Gpu : gpusTheOracleKnows())
    for (unsigned Warps = 1; Warps <= 33; ++Warps)
      for (unsigned Threads : {Warps * WarpSize - 31, Warps * WarpSize}) {
        for (unsigned Count = 0; Count <= Gpu.MaxRegistersPerThread; ++Count)
          ASSERT_NO_FATAL_FAILURE(assertSameAsOracle(Gpu, {Threads, Count}));
        for (unsigned Barriers = 1; Barriers <= 16; ++Barriers)
          ASSERT_NO_FATAL_FAILURE(
              assertSameAsOracle(Gpu, {Threads, 16, 0, Barriers}));
      }
}

TEST(Occupancy, EqualsTheToolkitOnSharedMemory) {
  for (const Limits &Gpu : gpusTheOracleKnows())
    for (std::optional<unsigned> Carveout :
         {std::optional<unsigned>(), {0}, {7}, {25}, {50}, {66}, {100}})
      for (unsigned Bytes = 0; Bytes <= Gpu.SharedBytesPerSm; Bytes += 128)
        for (unsigned Extra : {0, 1})
          ASSERT_NO_FATAL_FAILURE(
              assertSameAsOracle(Gpu, {32, 16, Bytes + Extra, 1, Carveout}));
}

TEST(Occupancy, ChoosesTheToolkitsBlockSize) {
  for (const Limits &Gpu : gpusTheOracleKnows())
    for (unsigned Count = 8; Count <= Gpu.MaxRegistersPerThread; Count += 8)
      for (unsigned MaxThreads : {100, 640, 1024})
        for (unsigned PerThread : {0, 12, 100, 8000}) {
          BlockDemand Demand{0, Count, 2000, 1};
          Oracle O(Gpu, Demand);
          O.Function.maxThreadsPerBlock = MaxThreads;
          int Grid, Block;
          ASSERT_EQ(
              cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(
                  &Grid, &Block, &O.Device, &O.Function, &O.State,
                  [&](int Threads) { return 2000 + Threads * PerThread; }),
              CUDA_OCC_SUCCESS);
          ASSERT_EQ(bestBlockSize(Gpu, Demand, MaxThreads, PerThread),
                    unsigned(Block))
              << "sm_" << Gpu.Sm << ", " << Count << " registers";
        }
}

TEST(Occupancy, LargestBlockIsTheLastThatLaunches) {
  for (const Limits &Gpu : knownLimits())
    for (unsigned Count = 1; Count <= Gpu.MaxRegistersPerThread; ++Count) {
      unsigned Threads = maxThreadsForRegisters(Gpu, Count);
      ASSERT_GT(computeOccupancy(Gpu, {Threads, Count}).BlocksPerSm, 0U);
      ASSERT_EQ(computeOccupancy(Gpu, {Threads + 1, Count}).BlocksPerSm, 0U);
    }
  EXPECT_EQ(largestBlockSize(*findLimits({10}), {0, 27, 48}), 256U);
  EXPECT_EQ(largestBlockSize(*findLimits({10}), {0, 27, 48}, 100), 163U);
}

TEST(Occupancy, RefusesSizesThatWouldOverflow) {
  const Limits &Gpu = *findLimits({90});
  EXPECT_EQ(computeOccupancy(Gpu, {0, 32}).BlocksPerSm, 0U);
  EXPECT_EQ(computeOccupancy(Gpu, {UINT64_MAX, 32}).BlocksPerSm, 0U);
  EXPECT_EQ(computeOccupancy(Gpu, {32, 32, UINT64_MAX}).BlocksPerSm, 0U);
  EXPECT_EQ(registersNeededToLaunch(Gpu, 32, uint64_t(1) << 60), UINT64_MAX);
}

TEST(Architecture, EqualsNsightCompute) {
  std::vector<CsvRow> Rows = readCsv(TEST_INPUTS "/nsight-limits.csv");
  ASSERT_EQ(Rows.size(), 16U);
  for (CsvRow &Row : Rows) {
    const Limits &L = *findLimits(cantFail(Arch::parse(Row["sm_version"])));
    std::vector<unsigned> Sizes = L.CarveoutsKiB;
    if (Sizes.empty())
      Sizes = {L.SharedBytesPerSm / 1024};
    CsvRow Ours = {
        {"sm_version", Arch{L.Sm}.str()},
        {"max_threads_per_sm", utostr(L.MaxThreadsPerSm)},
        {"max_thread_blocks_per_sm", utostr(L.MaxBlocksPerSm)},
        {"block_barriers_per_sm", utostr(L.BarriersPerSm)},
        {"smem_per_sm", utostr(L.SharedBytesPerSm)},
        {"max_shared_mem_per_block",
         utostr(L.OptInSharedBytesPerBlock + L.DriverSharedBytes)},
        {"registers_per_sm", utostr(L.RegistersPerSm)},
        {"max_regs_per_block", utostr(L.MaxRegistersPerBlock)},
        {"max_regs_per_thread", utostr(L.MaxRegistersPerThread)},
        {"reg_allocation_unit_size", utostr(L.RegisterUnit)},
        {"shared_mem_allocation_unit_size", utostr(L.SharedBytesUnit)},
        {"warps_allocation_granularity", utostr(L.WarpUnit)},
        {"shared_mem_size_configs_kib",
         join(map_range(reverse(Sizes), [](unsigned N) { return utostr(N); }),
              " ")}};
    // The runtime's occupancy call counts barriers only from sm_90.
    if (L.Sm < 90)
      Row["block_barriers_per_sm"] = "0";
    EXPECT_EQ(Ours, Row);
  }
}

TEST(Architecture, ParsesUsualSpellings) {
  auto Parse = [](StringRef Text) {
    auto Parsed = expectedToOptional(Arch::parse(Text));
    return Parsed ? Parsed->str() : "invalid";
  };
  for (StringRef Text : {"86", "8.6", "sm_86", "sm86", "SM_86", "compute_86"})
    EXPECT_EQ(Parse(Text), "sm_86");
  EXPECT_EQ(Parse("9.0a"), "sm_90a");
  EXPECT_EQ(Parse("compute_100f"), "sm_100f");
  for (StringRef Text : {"", "8", "8.", "8.60", "-86", "90af", "all", "8600"})
    EXPECT_EQ(Parse(Text), "invalid") << Text.str();
}

TEST(Architecture, PrefersTheUsersLimits) {
  Limits Own[] = {{90}, {130}};
  EXPECT_EQ(findLimits({130}), nullptr);
  EXPECT_EQ(findLimits({130}, Own), &Own[1]);
  EXPECT_EQ(findLimits({90, Arch::Variant::Specific}, Own), &Own[0]);
}

} // namespace
