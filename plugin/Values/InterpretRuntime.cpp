//===- InterpretRuntime.cpp - The CUDA runtime's answers on one GPU -------===//

#include "Record/DeviceProperty.h"
#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;

constexpr int64_t CudaErrorInvalidValue = 1;
constexpr int64_t ComputeModeAttribute = 20;

/// The byte offsets of cudaFuncAttributes' members.
enum FunctionAttributesField : int64_t {
  SharedSizeBytes = 0,
  LocalSizeBytes = 16,
  MaxThreadsPerBlock = 24,
  NumRegs = 28,
  PtxVersion = 32,
};

TermId Interpreter::deviceProperty(unsigned Index, IntType Type) {
  auto *ValueOn = deviceProperties()[Index].Value;
  if (!ValueOn)
    return Terms.cast(SmCount, Type);
  // A test of what all supported GPUs have in common tells none apart.
  uint64_t Number = ValueOn(On.Gpu);
  bool Varies = On.Gpu.Sm < 50 || On.Gpu.Sm > knownLimits().back().Sm ||
                any_of(knownLimits(), [&](const Limits &Other) {
                  return Other.Sm >= 50 && ValueOn(Other) != Number;
                });
  Out.DependsOnGpu |= Varies;
  return Terms.constant(Number, Type, Varies ? FromDevice : FromStatus);
}

uint32_t Interpreter::kernelIndexOf(TermId KernelId) const {
  return Terms[KernelId].Op == Opcode::KernelAddress ? Terms[KernelId].Immediate
                                                     : NoIndex;
}

const Kernel *Interpreter::figuresOf(TermId KernelId) {
  uint32_t Index = kernelIndexOf(KernelId);
  return Index == NoIndex ? nullptr : On.Kernels[Index];
}

const Value *Interpreter::attribute(const State &S, TermId KernelId,
                                    unsigned Which) const {
  ArrayRef<Cell> Set = S.Bytes.overlapping({KernelId, Which, Which + 1});
  return Set.empty() || kernelIndexOf(KernelId) == NoIndex ? nullptr
                                                           : &Set[0].Held;
}

std::optional<State> Interpreter::refuse(const Instruction &I, State &S,
                                         TermId KernelId) {
  if (S.IsHypothetical || IsMuted || kernelIndexOf(KernelId) == NoIndex)
    return std::nullopt;
  S.Refusal = Out.Refusals.size();
  Out.Refusals.push_back({I.Place, kernelIndexOf(KernelId)});
  State Pretending = S;
  Pretending.IsHypothetical = true;
  return Pretending;
}

TermId Interpreter::setAttribute(const Instruction &I, State &S,
                                 States &Forks) {
  TermId KernelId = operand(S, I, 0).Id;
  std::optional<Wide> Which = exactly(S, operand(S, I, 1).Id);
  Value Amount{Terms.withoutCasts(operand(S, I, 2).Id), I.Place};
  TermId Success = Terms.constant(0, I.Type), Status = Success;
  TermId Failure = Terms.constant(CudaErrorInvalidValue, I.Type);
  if (!Which || kernelIndexOf(KernelId) == NoIndex) {
    Heap.escape(S, KernelId);
    S.RanUnseenCode = true;
    S.LastConfigured = NoIndex;
    return Terms.unknown(I.Type, FromDevice);
  }
  auto Set = [&](State &Path) {
    Path.Bytes.write(
        Terms, {{KernelId, int64_t(*Which), int64_t(*Which) + 1}, Amount});
    Path.LastConfigured = KernelId;
  };

  if (*Which == MaxDynamicSharedBytes) {
    const Kernel *K = figuresOf(KernelId);
    Wide Most =
        Wide(On.Gpu.OptInSharedBytesPerBlock) - (K ? K->StaticSharedBytes : 0);
    Range Bytes = S.Known.rangeAsSize(Terms, Amount.Id);
    if (Bytes.Min > Most) {
      if (std::optional<State> Pretending = refuse(I, S, KernelId)) {
        Set(*Pretending);
        define(Forks.emplace_back(std::move(*Pretending)), I, {Success});
      }
      return Failure;
    }
    if (Bytes.Max > Most) {
      // Whether it is refused depends on the data, not on a test in the
      // program.
      State Refused = S;
      if (Refused.Known.narrow(Terms, Amount.Id, {Most + 1, Bytes.Max}))
        define(Forks.emplace_back(std::move(Refused)), I, {Failure});
      S.Known.narrow(Terms, Amount.Id, {0, Most});
    }
    if (!K && Bytes.Max > Most - On.Gpu.DefaultSharedBytesPerBlock)
      Status = Terms.unknown(I.Type, FromDevice);
  }
  Set(S);
  if (!S.IsHypothetical && !IsMuted) {
    Function::Callers CalledBy = P.Functions[Root].CalledBy;
    Out.Settings.push_back({kernelIndexOf(KernelId), unsigned(*Which),
                            quantity(S, Amount),
                            CalledBy != Function::Callers::Main &&
                                CalledBy != Function::Callers::External});
  }
  return Status;
}

void Interpreter::kernelAttributes(const Instruction &I, State &S) {
  TermId Result = operand(S, I, 0).Id;
  Heap.clobber(S, Result, FromDevice);
  auto Put = [&](int64_t Offset, IntType Type, Wide Number) {
    Heap.store(S, Terms.offset(Result, Offset), Type,
               {Terms.constant(Number, Type, FromDevice), I.Place});
  };
  if (std::optional<unsigned> Version = ptxVersion())
    Put(PtxVersion, Int32Type, *Version);
  if (const Kernel *K = figuresOf(operand(S, I, 1).Id)) {
    Put(SharedSizeBytes, AddressType, K->StaticSharedBytes);
    Put(LocalSizeBytes, AddressType, K->StackBytes);
    Put(MaxThreadsPerBlock, Int32Type, maxBlockSize(*K, On.Gpu));
    Put(NumRegs, Int32Type, K->RegistersPerThread);
  }
}

/// The newest virtual architecture that the loaded code can have come from.
std::optional<unsigned> Interpreter::ptxVersion() const {
  std::optional<unsigned> Newest;
  for (unsigned Sm : P.VirtualArchitectures)
    if (On.Image && Sm <= On.Image->Sm)
      Newest = std::max(Newest.value_or(0), Sm);
  return Newest;
}

void Interpreter::activeBlocks(const Instruction &I, State &S, States &Forks) {
  TermId KernelId = operand(S, I, 1).Id;
  const Kernel *K = figuresOf(KernelId);
  Range Threads = S.Known.rangeAsSize(Terms, operand(S, I, 2).Id);
  Range Bytes = S.Known.rangeAsSize(Terms, operand(S, I, 3).Id);
  const Value *Carveout = attribute(S, KernelId, SharedCarveout);
  const Value *OptIn = attribute(S, KernelId, MaxDynamicSharedBytes);

  Range Blocks{0, On.Gpu.MaxBlocksPerSm};
  if (K && Threads.isExact() && Threads.Min > 0 && Threads.Min <= UINT32_MAX) {
    auto BlocksWith = [&](Wide Dynamic) -> Wide {
      BlockDemand Demand =
          demandOf(*K, Threads.Min, std::clamp<Wide>(Dynamic, 0, UINT32_MAX));
      Wide Percent = Carveout ? exactly(S, Carveout->Id).value_or(-1) : -1;
      if (Percent >= 0 && Percent <= 100)
        Demand.CarveoutPercent = Percent;
      return Threads.Min > maxBlockSize(*K, On.Gpu)
                 ? 0
                 : computeOccupancy(On.Gpu, Demand).BlocksPerSm;
    };
    Blocks = {BlocksWith(Bytes.Max), BlocksWith(Bytes.Min)};
    // The answer is zero for more bytes than the kernel has opted in to.
    if (Bytes.Max > (OptIn ? S.Known.rangeAsSize(Terms, OptIn->Id).Min
                           : Wide(On.Gpu.DefaultSharedBytesPerBlock) -
                                 K->StaticSharedBytes))
      Blocks.Min = 0;
  }
  auto Answer = [&](State &Path, Range Count) {
    Heap.store(Path, operand(Path, I, 0).Id, Int32Type,
               {Terms.unknown(Int32Type, FromDevice, Count, Count), I.Place});
    define(Path, I, {Terms.constant(0, I.Type)});
  };
  if (Blocks.is(0))
    if (std::optional<State> Pretending = refuse(I, S, KernelId))
      Answer(Forks.emplace_back(std::move(*Pretending)), Range::exactly(1));
  Answer(S, Blocks);
}

void Interpreter::bestBlockSize(const Instruction &I, State &S) {
  const Kernel *K = figuresOf(operand(S, I, 2).Id);
  std::optional<Wide> Bytes = exactly(S, operand(S, I, 3).Id);
  Range Limit = S.Known.rangeAsSize(Terms, operand(S, I, 4).Id);
  Wide Most = K ? maxBlockSize(*K, On.Gpu) : On.Gpu.MaxThreadsPerBlock;
  if (Limit.Min > 0)
    Most = std::min(Most, Limit.Max);

  Range Threads{1, Most}, Blocks{1, On.Gpu.MaxBlocksPerSm};
  if (K && Bytes && *Bytes <= UINT32_MAX && Limit.isExact()) {
    BlockDemand Demand = demandOf(*K, 0, *Bytes);
    Demand.Threads = occupancy::bestBlockSize(On.Gpu, Demand, Most);
    if (Demand.Threads) {
      Threads = Range::exactly(Demand.Threads);
      Blocks = Range::exactly(computeOccupancy(On.Gpu, Demand).BlocksPerSm);
    }
  }
  TermId Grid =
      Terms.binary(Opcode::Multiply, Int32Type, SmCount,
                   Terms.unknown(Int32Type, FromDevice, Blocks, Blocks));
  Heap.store(S, operand(S, I, 0).Id, Int32Type, {Grid, I.Place});
  Heap.store(S, operand(S, I, 1).Id, Int32Type,
             {Terms.unknown(Int32Type, FromDevice, Threads, Threads), I.Place});
}

TermId Interpreter::runtimeCall(const Instruction &I, State &S, States &Forks) {
  Out.DependsOnGpu = true;
  auto Answer = [&](IntType Type, TermId Id) {
    Heap.store(S, operand(S, I, 0).Id, Type, {Id, I.Place});
  };
  switch (RuntimeFunction(I.Immediate)) {
  case RuntimeFunction::DeviceAttribute: {
    Wide Which = exactly(S, operand(S, I, 1).Id).value_or(0);
    ArrayRef<DeviceProperty> All = deviceProperties();
    const auto *Found = find_if(All, [&](const DeviceProperty &Property) {
      return Which && Property.Attribute == Which;
    });
    Answer(Int32Type,
           Found != All.end()
               ? deviceProperty(Found - All.begin(), Int32Type)
               : Terms.unknown(Int32Type, Which == ComputeModeAttribute
                                              ? FromStatus
                                              : FromDevice));
    break;
  }
  case RuntimeFunction::PtxVersion: {
    std::optional<unsigned> Version = ptxVersion();
    Answer(Int32Type, Version
                          ? Terms.constant(*Version * 10, Int32Type, FromDevice)
                          : Terms.unknown(Int32Type, FromDevice));
    break;
  }
  case RuntimeFunction::KernelHandle:
    Answer(AddressType, operand(S, I, 1).Id);
    break;
  case RuntimeFunction::SetKernelAttribute:
    return setAttribute(I, S, Forks);
  case RuntimeFunction::KernelAttributes:
    kernelAttributes(I, S);
    break;
  case RuntimeFunction::ActiveBlocks:
    activeBlocks(I, S, Forks);
    break;
  case RuntimeFunction::BestBlockSize:
    bestBlockSize(I, S);
    break;
  case RuntimeFunction::AvailableShared: {
    Range Bytes{0, On.Gpu.OptInSharedBytesPerBlock};
    Answer(AddressType, Terms.unknown(AddressType, FromDevice, Bytes, Bytes));
    break;
  }
  }
  return Terms.constant(0, I.Type);
}
