//===- RuntimeCalls.cpp - The CUDA runtime's answers on one GPU -----------===//

#include "Cuda/Runtime.h"
#include "Values/Evaluator.h"

using namespace llvm;
using namespace occupancy;

constexpr int64_t CudaErrorInvalidValue = 1;
/// No toolkit that the guard supports compiles for an older GPU.
constexpr unsigned OldestCommonSm = 50;
constexpr int64_t ComputeModeAttribute = 20;
constexpr int64_t MostDevices = 64;

/// The byte offsets of cudaFuncAttributes' members.
enum FunctionAttributesField : int64_t {
  SharedSizeBytes = 0,
  LocalSizeBytes = 16,
  MaxThreadsPerBlock = 24,
  NumRegs = 28,
  PtxVersion = 32,
  BinaryVersion = 36,
  MaxDynamicSharedSizeBytes = 44,
};

Runtime::Runtime(IndexedProgram &Indexed, const Machine &On, Trace &Out)
    : P(Indexed.Code), On(On), Out(Out), Run(Indexed, *this, Out) {
  // From Volta on, no card and no share of one has fewer than 2 SMs.
  Range Sms = On.Gpu.MaxSms ? Range{On.Gpu.MinSms, On.Gpu.MaxSms}
                            : Range{On.Gpu.Sm >= 70 ? 2 : 1, MostSms};
  Out.SmCount = SmCount = deviceValue(Int32Type, Sms, "multiProcessorCount");
  // Whoever runs the program chooses the machine.
  DeviceCount =
      Terms.bounded(Terms.input(Int32Type, "deviceCount"), {1, MostDevices});
  FirstDevice = deviceValue(Int32Type, {0, MostDevices - 1}, "device");
}

TermId Runtime::deviceValue(ScalarType Type, Range Bounds, StringRef Name) {
  return Terms.bounded(Terms.device(Type, Name), Bounds);
}

TermId Runtime::deviceProperty(const DeviceProperty &Property,
                               ScalarType Type) {
  auto *ValueOn = Property.Value;
  if (!ValueOn) {
    Out.DependsOnGpu = true;
    return Terms.cast(SmCount, Type);
  }
  // A test of what all supported GPUs have in common tells none apart.
  uint64_t Number = ValueOn(On.Gpu);
  bool Varies = On.Gpu.Sm < OldestCommonSm ||
                On.Gpu.Sm > knownLimits().back().Sm ||
                any_of(knownLimits(), [&](const Limits &Other) {
                  return Other.Sm >= OldestCommonSm && ValueOn(Other) != Number;
                });
  Out.DependsOnGpu |= Varies;
  return Terms.constant(Number, Type, Varies ? FromDevice : FromConstants);
}

uint32_t Runtime::kernelIndexOf(TermId KernelId) const {
  return Terms[KernelId].Op == Opcode::KernelAddress ? Terms[KernelId].Immediate
                                                     : NoIndex;
}

const Kernel *Runtime::figuresOf(TermId KernelId) {
  uint32_t Index = kernelIndexOf(KernelId);
  return Index == NoIndex ? nullptr : On.Kernels[Index];
}

Extent Runtime::attributeSlot(const State &S, TermId KernelId,
                              unsigned Which) const {
  int64_t At =
      int64_t(TermId(S.History.Device + 1)) * NumKernelAttributes + Which;
  return {KernelId, At, At + 1};
}

const Value *Runtime::attribute(const State &S, TermId KernelId,
                                unsigned Which) const {
  ArrayRef<Cell> Set = S.Bytes.overlapping(attributeSlot(S, KernelId, Which));
  return Set.empty() || kernelIndexOf(KernelId) == NoIndex ? nullptr
                                                           : &Set[0].Held;
}

Range Runtime::allowedSharedBytes(const State &S, TermId KernelId,
                                  const Kernel &K) const {
  if (const Value *OptIn = attribute(S, KernelId, MaxDynamicSharedBytes))
    return S.Known.rangeAsSize(Terms, OptIn->Id);
  Wide Default = Wide(On.Gpu.DefaultSharedBytesPerBlock) - K.StaticSharedBytes;
  if (!S.History.RanUnseenCode && S.History.Device == NoIndex)
    return Range::exactly(Default);
  return {Default, Wide(On.Gpu.OptInSharedBytesPerBlock) - K.StaticSharedBytes};
}

std::optional<State> Runtime::refuse(const Instruction &I, State &S,
                                     TermId KernelId) {
  if (S.History.IsHypothetical || Run.isMuted() ||
      kernelIndexOf(KernelId) == NoIndex)
    return std::nullopt;
  S.History.Refusal = Out.Refusals.size();
  Out.Refusals.push_back({I.Place, kernelIndexOf(KernelId)});
  State Pretending = S;
  Pretending.History.IsHypothetical = true;
  return Pretending;
}

void Runtime::noteSetting(const State &S, uint32_t KernelIndex, unsigned Which,
                          Value Amount) {
  if (S.History.IsHypothetical || Run.isMuted())
    return;
  Function::Callers CalledBy = Run.entryPoint().CalledBy;
  Out.Settings.push_back({KernelIndex, Which, quantity(S, Amount),
                          CalledBy != Function::Callers::Main &&
                              CalledBy != Function::Callers::External});
}

TermId Runtime::setAttribute(const Instruction &I, State &S, States &Forks) {
  TermId KernelId = Run.operand(S, I, 0).Id;
  std::optional<Wide> Which = Run.exactly(S, Run.operand(S, I, 1).Id);
  Value Amount{Terms.withoutCasts(Run.operand(S, I, 2).Id), I.Place};
  TermId Success = Terms.constant(0, I.Type), Status = Success;
  TermId Failure = Terms.constant(CudaErrorInvalidValue, I.Type);
  bool IsFollowed = Which && uint64_t(*Which) < NumKernelAttributes;
  if (!IsFollowed || kernelIndexOf(KernelId) == NoIndex) {
    Heap.escape(S, KernelId);
    // This may replace what was set for any kernel whose address has got away.
    S.Bytes.update([&](Cell &C) {
      uint32_t Index = kernelIndexOf(C.Where.Base);
      return !IsFollowed || C.Where.Begin % NumKernelAttributes != *Which ||
             Index == NoIndex || !Heap.EscapedKernels.contains(Index);
    });
    S.History.RanUnseenCode = true;
    S.History.LastConfigured = NoIndex;
    if (IsFollowed)
      noteSetting(S, NoIndex, *Which, Amount);
    return Terms.status(I.Type);
  }
  auto Fail = [&](State &Path) {
    Path.set(State::LastErrorKey, {Failure});
    return Failure;
  };
  auto Set = [&](State &Path) {
    Path.Bytes.write(Terms, {attributeSlot(Path, KernelId, *Which), Amount});
    if (!Run.pendingError(Path))
      Path.set(State::LastErrorKey, {Terms.status(I.Type)});
    // A carve-out says nothing of the opt-ins.
    if (*Which != SharedCarveout)
      Path.History.LastConfigured = KernelId;
  };

  // A carve-out is a percentage, or -1 for the default.
  if (*Which == SharedCarveout &&
      S.Known.range(Terms, Amount.Id).intersect({-1, 100}).isEmpty())
    return Fail(S);
  if (*Which == MaxDynamicSharedBytes) {
    if (S.Known.range(Terms, Amount.Id).Max < 0)
      return Fail(S);
    const Kernel *K = figuresOf(KernelId);
    Wide Most =
        Wide(On.Gpu.OptInSharedBytesPerBlock) - (K ? K->StaticSharedBytes : 0);
    Range Bytes = S.Known.rangeAsSize(Terms, Amount.Id);
    if (Bytes.Min > Most) {
      if (std::optional<State> Pretending = refuse(I, S, KernelId)) {
        Set(*Pretending);
        Run.define(Forks.emplace_back(std::move(*Pretending)), I, {Success});
      }
      return Fail(S);
    }
    if (Bytes.Max > Most) {
      auto [Refused, Granted] = Run.split(
          S, Terms.binary(Opcode::Less, BoolType,
                          Terms.constant(Most, Int64Type), Amount.Id));
      if (!Granted)
        return Fail(S);
      if (Refused) {
        State &Path = Forks.emplace_back(std::move(*Refused));
        Run.define(Path, I, {Fail(Path)});
      }
      S = std::move(*Granted);
    }
    if (!K && Bytes.Max > Most - On.Gpu.DefaultSharedBytesPerBlock)
      Status = Terms.device(I.Type);
  }
  Set(S);
  noteSetting(S, kernelIndexOf(KernelId), *Which, Amount);
  return Status;
}

void Runtime::kernelAttributes(const Instruction &I, State &S) {
  TermId Result = Run.operand(S, I, 0).Id;
  Heap.clobber(S, Result, Terms.device(AddressType, "cudaFuncGetAttributes"));
  auto Put = [&](int64_t Offset, ScalarType Type, Wide Number) {
    Heap.store(S, Terms.offset(Result, Offset), Type,
               {Terms.constant(Number, Type, FromDevice), I.Place});
  };
  if (std::optional<unsigned> Version = ptxVersion())
    Put(PtxVersion, Int32Type, *Version);
  if (const Kernel *K = figuresOf(Run.operand(S, I, 1).Id)) {
    Put(SharedSizeBytes, SizeType, K->StaticSharedBytes);
    Put(LocalSizeBytes, SizeType, K->StackBytes);
    Put(MaxThreadsPerBlock, Int32Type, maxBlockSize(*K, On.Gpu));
    Put(NumRegs, Int32Type, K->RegistersPerThread);
    if (Range Allowed = allowedSharedBytes(S, Run.operand(S, I, 1).Id, *K);
        Allowed.isExact())
      Put(MaxDynamicSharedSizeBytes, Int32Type, Allowed.Min);
    // Code that the driver compiles from PTX has the GPU's own version.
    if (On.Image && On.Image->Sm == On.Gpu.Sm)
      Put(BinaryVersion, Int32Type, On.Gpu.Sm);
  }
}

/// The newest virtual architecture that the loaded code can have come from.
std::optional<unsigned> Runtime::ptxVersion() const {
  std::optional<unsigned> Newest;
  for (unsigned Sm : P.VirtualArchitectures)
    if (On.Image && Sm <= On.Image->Sm)
      Newest = std::max(Newest.value_or(0), Sm);
  return Newest;
}

void Runtime::activeBlocks(const Instruction &I, State &S, States &Forks) {
  TermId KernelId = Run.operand(S, I, 1).Id;
  const Kernel *K = figuresOf(KernelId);
  Range Threads = S.Known.rangeAsSize(Terms, Run.operand(S, I, 2).Id);
  Range Bytes = S.Known.rangeAsSize(Terms, Run.operand(S, I, 3).Id);
  const Value *Carveout = attribute(S, KernelId, SharedCarveout);

  Range Blocks{0, On.Gpu.MaxBlocksPerSm};
  if (K && Threads.isExact() && Threads.Min > 0 && Threads.Min <= UINT32_MAX) {
    auto BlocksWith = [&](Wide Dynamic) -> Wide {
      BlockDemand Demand =
          demandOf(*K, Threads.Min, std::clamp<Wide>(Dynamic, 0, UINT32_MAX));
      Wide Percent = Carveout ? Run.exactly(S, Carveout->Id).value_or(-1) : -1;
      if (Percent >= 0 && Percent <= 100)
        Demand.CarveoutPercent = Percent;
      return Threads.Min > maxBlockSize(*K, On.Gpu)
                 ? 0
                 : computeOccupancy(On.Gpu, Demand).BlocksPerSm;
    };
    Blocks = {BlocksWith(Bytes.Max), BlocksWith(Bytes.Min)};
    // The answer is zero for more bytes than the kernel has opted in to.
    Range Allowed = allowedSharedBytes(S, KernelId, *K);
    const Value *OptIn = attribute(S, KernelId, MaxDynamicSharedBytes);
    if (Bytes.Min > Allowed.Max)
      Blocks = Range::exactly(0);
    else if (Bytes.Max > Allowed.Min &&
             !(OptIn &&
               OptIn->Id == Terms.withoutCasts(Run.operand(S, I, 3).Id)))
      Blocks.Min = 0;
  }
  auto Answer = [&](State &Path, Range Count) {
    Heap.store(Path, Run.operand(Path, I, 0).Id, Int32Type,
               {deviceValue(Int32Type, Count, "the resident blocks"), I.Place});
    Run.define(Path, I, {Terms.constant(0, I.Type)});
  };
  if (Blocks.is(0))
    if (std::optional<State> Pretending = refuse(I, S, KernelId))
      Answer(Forks.emplace_back(std::move(*Pretending)), Range::exactly(1));
  Answer(S, Blocks);
}

void Runtime::bestBlockSize(const Instruction &I, State &S) {
  const Kernel *K = figuresOf(Run.operand(S, I, 2).Id);
  std::optional<Wide> Bytes = Run.exactly(S, Run.operand(S, I, 3).Id);
  Range Limit = S.Known.rangeAsSize(Terms, Run.operand(S, I, 4).Id);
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
  if (K && Bytes &&
      *Bytes > allowedSharedBytes(S, Run.operand(S, I, 2).Id, *K).Max)
    Threads = Blocks = Range::exactly(0);
  TermId Grid =
      Terms.binary(Opcode::Multiply, Int32Type, SmCount,
                   deviceValue(Int32Type, Blocks, "the resident blocks"));
  Heap.store(S, Run.operand(S, I, 0).Id, Int32Type, {Grid, I.Place});
  Heap.store(S, Run.operand(S, I, 1).Id, Int32Type,
             {deviceValue(Int32Type, Threads, "the best block size"), I.Place});
}

TermId Runtime::firstDevice(const State &S) {
  return S.History.RanUnseenCode ? FirstDevice : Terms.constant(0, Int32Type);
}

TermId Runtime::runtimeCall(const Instruction &I, State &S, States &Forks) {
  Out.DependsOnGpu |= I.Callee < RuntimeFunction::LastError;
  auto Answer = [&](ScalarType Type, TermId Id) {
    Heap.store(S, Run.operand(S, I, 0).Id, Type, {Id, I.Place});
  };
  switch (I.Callee) {
  case RuntimeFunction::None:
    llvm_unreachable("the verifier rejects it");
  case RuntimeFunction::DeviceAttribute: {
    Wide Which = Run.exactly(S, Run.operand(S, I, 1).Id).value_or(0);
    ArrayRef<DeviceProperty> All = deviceProperties();
    const auto *Found = find_if(All, [&](const DeviceProperty &Property) {
      return Which && Property.Attribute == Which;
    });
    Answer(Int32Type, Found != All.end() ? deviceProperty(*Found, Int32Type)
                      : Which == ComputeModeAttribute
                          ? Terms.status(Int32Type)
                          : Terms.device(Int32Type, "a device attribute"));
    break;
  }
  case RuntimeFunction::PtxVersion: {
    std::optional<unsigned> Version = ptxVersion();
    Answer(Int32Type, Version
                          ? Terms.constant(*Version * 10, Int32Type, FromDevice)
                          : Terms.device(Int32Type, "the PTX version"));
    break;
  }
  case RuntimeFunction::KernelHandle:
    Answer(AddressType, Run.operand(S, I, 1).Id);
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
  case RuntimeFunction::AvailableShared:
    Answer(SizeType, deviceValue(SizeType, {0, On.Gpu.OptInSharedBytesPerBlock},
                                 "the available shared memory"));
    break;
  case RuntimeFunction::LastError: {
    const Value *Pending = Run.pendingError(S);
    // Thrust meets the error of an earlier launch, but does not handle it. That
    // it then throws is modelled at the call.
    bool IsForeign = false;
    if (Pending)
      forEachLeaf(Terms, Pending->Id, [&](TermId Id) {
        IsForeign |= Run.isInLaterLibraryCall(Id);
      });
    TermId Status = Pending && !IsForeign ? Terms.cast(Pending->Id, I.Type)
                                          : Terms.status(I.Type);
    // The library may also return it as its own.
    if (IsForeign)
      forEachLeaf(Terms, Pending->Id, [&](TermId Earlier) {
        Out.LaterStatuses[Earlier].push_back(Status);
      });
    if (Run.exactly(S, Run.operand(S, I, 0).Id) == 0)
      S.forget(State::LastErrorKey);
    insertLeaves(Terms, Status, Out.FetchedStatuses);
    if (I.Result == NoIndex)
      insertLeaves(Terms, Status, Out.ClearedStatuses);
    return Status;
  }
  case RuntimeFunction::DeviceCount:
    Answer(Int32Type, DeviceCount);
    break;
  case RuntimeFunction::GetDevice:
    Answer(Int32Type,
           S.History.Device == NoIndex ? firstDevice(S)
           : S.History.Device == Events::SeveralDevices
               ? deviceValue(Int32Type, {0, MostDevices - 1}, "device")
               : S.History.Device);
    break;
  case RuntimeFunction::SetDevice: {
    TermId Ordinal = Run.operand(S, I, 0).Id;
    Run.passCheckOf(S, Ordinal);
    if (std::optional<Wide> Known = Run.exactly(S, Ordinal))
      Ordinal = Terms.constant(*Known, Int32Type);
    S.History.Device =
        Ordinal == FirstDevice || Ordinal == firstDevice(S) ? NoIndex : Ordinal;
    // A test of error handling asks for a device that is not there.
    constexpr Wide MostDevices = 16;
    if (Terms.isConstant(Ordinal) &&
        (Terms.number(Ordinal) < 0 || Terms.number(Ordinal) >= MostDevices))
      return Terms.device(I.Type, "cudaSetDevice");
    // After a checked cudaSetDevice(1), there are two devices.
    if (Terms.isConstant(Ordinal) && Terms.number(Ordinal) > 0) {
      constexpr Wide InvalidDevice = 101;
      TermId IsMissing = Terms.negation(
          Terms.binary(Opcode::Less, BoolType, Ordinal, DeviceCount));
      return Terms.binary(Opcode::Multiply, I.Type,
                          Terms.cast(IsMissing, I.Type),
                          Terms.constant(InvalidDevice, I.Type));
    }
    return Terms.status(I.Type);
  }
  case RuntimeFunction::ResetDevice:
    // An opt-in outlasts it with CUDA 13.0, but nothing promises that.
    S.Bytes.update([&](Cell &C) {
      bool IsAttribute =
          kernelIndexOf(C.Where.Base) != NoIndex &&
          C.Where == attributeSlot(S, C.Where.Base,
                                   C.Where.Begin % NumKernelAttributes);
      S.History.RanUnseenCode |= IsAttribute;
      return !IsAttribute;
    });
    S.History.LastConfigured = NoIndex;
    return Terms.status(I.Type);
  case RuntimeFunction::DriverVersion: {
    // A runtime starts only with a driver of its own major version, or newer.
    Wide Own = Run.exactly(S, Run.operand(S, I, 1).Id).value_or(0);
    Answer(Int32Type, deviceValue(Int32Type, {Own / 1000 * 1000, INT32_MAX},
                                  "the driver's version"));
    return Terms.status(I.Type);
  }
  case RuntimeFunction::RegisterHostMemory:
    Heap.share(S, Run.operand(S, I, 0).Id, 0);
    return Run.exactly(S, Run.operand(S, I, 1).Id) == 0
               ? Terms.device(I.Type, "registering no bytes")
               : Terms.status(I.Type);
  }
  return Terms.constant(0, I.Type);
}

bool Runtime::execute(const Instruction &I, State &S, States &Forks) {
  if (I.Op == Opcode::Launch)
    return launch(I, S);
  if (I.Op == Opcode::RuntimeCall) {
    Run.define(S, I, {runtimeCall(I, S, Forks)});
    return true;
  }
  std::optional<unsigned> Index = findDeviceProperty(P.Names[I.Name]);
  Run.define(S, I,
             {Index ? deviceProperty(deviceProperties()[*Index], I.Type)
                    : Terms.device(I.Type, P.Names[I.Name])});
  return true;
}

Trace occupancy::interpret(IndexedProgram &P, const Machine &On,
                           function_ref<bool(uint32_t)> IsWanted) {
  Trace Out;
  Runtime(P, On, Out).run(IsWanted);
  return Out;
}

Trace occupancy::interpretSample(IndexedProgram &P, const Machine &On,
                                 const Sample &Chosen, ArrivalTest IsLast) {
  Trace Out;
  Runtime(P, On, Out).runSample(Chosen, IsLast);
  return Out;
}
