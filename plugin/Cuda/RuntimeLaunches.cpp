//===- RuntimeLaunches.cpp - What a path passes to a launch ---------------===//

#include "Cuda/Runtime.h"
#include "Values/Evaluator.h"

using namespace llvm;
using namespace occupancy;
using Presence = Configuration::Presence;

// cudaLaunchAttribute, whose layout and numbers the driver API shares.
constexpr int64_t AttributeBytes = 72, AttributeValueOffset = 8;
constexpr int64_t CooperativeAttribute = 2, ClusterAttribute = 4,
                  ClusterModeAttribute = 17, SharedModeAttribute = 18;
/// CUDA 13.2 has no others, and a later one may change any limit.
constexpr int64_t LastAttribute = 18, UnassignedAttribute = 15;
/// The values of both modes. The default leaves it to the kernel's attribute.
enum PortabilityMode { DefaultMode, RequirePortable, AllowNonPortable };
constexpr int64_t MaxAttributes = 32;
/// No axis of a block that launches is longer.
constexpr Wide MaxTriedAxisValues = 1024;

/// The values of a size from \p Least up. One that is always negative arrives
/// as the huge number that it converts to.
static Range sizesFrom(Wide Least, const TermPool &Terms,
                       const Constraints &Known, TermId Size) {
  Range Values = Known.rangeAsSize(Terms, Size);
  if (Values.Max < 0)
    Values = Known.range(Terms, Size);
  return Values.intersect({std::min(Least, Values.Max), Values.Max});
}

Quantity Runtime::quantity(const State &S, Value V) const {
  Range Bounds = sizesFrom(0, Terms, S.Known, V.Id);
  // A least value that holds even if something wraps is as good as a constant.
  if (Bounds.Min > 1 && S.Known.range(Terms, V.Id).Min >= Bounds.Min)
    Bounds.MinIsFirm = true;
  return {Bounds, V.Origin, V.Id};
}

bool Runtime::lostSizeToLoop(size_t Checkpoint) const {
  bool IsLost = false;
  for (const Arrival &A : drop_begin(Out.Arrivals, Checkpoint))
    for (const Quantity *Size : A.Config.sizes())
      forEachLeaf(Terms, Size->Term, [&](TermId Id) {
        IsLost |= Terms.is(Id, Leaf::Kind::Lost) &&
                  Terms.leaf(Id).Why == Loss::Kind::Loop;
      });
  return IsLost;
}

std::optional<Quantity> Runtime::optInOnOtherDevice(const State &S,
                                                    TermId KernelId) const {
  for (const Cell &C : S.Bytes.overlapping({KernelId}))
    if (C.Where.Begin % NumKernelAttributes == MaxDynamicSharedBytes &&
        C.Where != attributeSlot(S, KernelId, MaxDynamicSharedBytes))
      return quantity(S, C.Held);
  return std::nullopt;
}

static Range product(const TermPool &Terms, const Constraints &Known,
                     ArrayRef<TermId> Axes) {
  // An axis holds 32 bits; its product needs more than any type has.
  Range Result = Range::exactly(1);
  for (TermId Axis : Axes)
    Result = compute(Opcode::Multiply, {64, true}, Result,
                     sizesFrom(1, Terms, Known, Axis));
  return Result;
}

static TermId productTerm(TermPool &Terms, ArrayRef<TermId> Axes) {
  TermId Product = Terms.constant(1, Int64Type);
  for (TermId Axis : Axes)
    Product = Terms.binary(Opcode::Multiply, Int64Type, Product,
                           Terms.cast(Axis, Int64Type));
  return Product;
}

/// The fewest threads of a block that has any, with no assumption on inputs.
/// An empty block is refused too, so no `n` makes `dim3(n, 64, 32)` or
/// `n * 2048` launch.
static Wide fewestThreads(const TermPool &Terms, const Constraints &Known,
                          ArrayRef<TermId> Axes) {
  Wide Fewest = 1;
  for (TermId Axis : Axes)
    Fewest *= std::max(Known.range(Terms, Axis).Min,
                       Wide(1) << std::min(Terms.zeroLowBits(Axis), 31U));
  return Fewest;
}

Range Runtime::countThreads(const State &S, ArrayRef<TermId> Axes) const {
  Range Threads = product(Terms, S.Known, Axes);
  if (Wide Fewest = fewestThreads(Terms, S.Known, Axes);
      !Threads.isExact() && Fewest > 1 &&
      (!Threads.MinIsFirm || Fewest > Threads.Min)) {
    // After `if (n * 2048 < 256)`, the block is empty or has wrapped.
    if (Fewest > Threads.Max)
      Threads = {0, std::max<Wide>(Fewest + 1, UINT32_MAX)};
    Threads.Min = Fewest;
    Threads.MinIsFirm = true;
  }
  auto IsOpen = [&](TermId Axis) { return !Run.exactly(S, Axis); };
  if (count_if(Axes, IsOpen) < 2)
    return Threads;
  // Axes are often computed from each other, as in (x, 256 / x). Trying each
  // value of one shows that.
  for (TermId Axis : make_filter_range(Axes, IsOpen)) {
    Range Values = product(Terms, S.Known, Axis);
    if (Values.Max > MaxTriedAxisValues)
      continue;
    Wide Most = 0;
    for (Wide N = Values.Min; N <= Values.Max && Most < Threads.Max; ++N)
      if (Constraints Assumed = S.Known;
          Assumed.narrow(Terms, Axis, Range::exactly(N)))
        Most = std::max(Most, product(Terms, Assumed, Axes).Max);
    Threads.Max = std::clamp(Most, Threads.Min, Threads.Max);
  }
  return Threads;
}

std::optional<Range> Runtime::blocksPerSm(const State &S,
                                          ArrayRef<TermId> Grid) const {
  std::optional<Range> PerSm;
  Evaluator Sizes(Terms, Out.Formulas);
  for (unsigned Sms = 1; Sms <= MostSms; ++Sms) {
    Constraints Assumed = S.Known;
    if (!Assumed.narrow(Terms, SmCount, Range::exactly(Sms)))
      continue;
    Range Blocks = product(Terms, Assumed, Grid);
    // Only an evaluator sees into `n < most ? n : most`.
    Sizes.assume(SmCount, Range::exactly(Sms));
    Wide Most = 1;
    for (TermId Axis : Grid)
      Most *= std::clamp<Wide>(Sizes.range(Axis, true).Max, 1, UINT32_MAX);
    Blocks.Max = std::clamp(Most, Blocks.Min, Blocks.Max);
    Range Rounded{(Blocks.Min + Sms - 1) / Sms, (Blocks.Max + Sms - 1) / Sms};
    PerSm = PerSm ? PerSm->hull(Rounded) : Rounded;
  }
  return PerSm;
}

void Runtime::readLaunchAttributes(const Instruction &I, State &S,
                                   Configuration &C) {
  TermId List = Run.operand(S, I, LaunchAttributes).Id;
  std::optional<Wide> Count =
      Run.exactly(S, Run.operand(S, I, LaunchAttributeCount).Id);
  bool IsUnderstood = Count && *Count <= MaxAttributes;
  for (int64_t N = 0; IsUnderstood && N < *Count; ++N) {
    auto Field = [&](int64_t Offset) {
      return Heap.load(S, Terms.offset(List, N * AttributeBytes + Offset),
                       UInt32Type, FromConstants);
    };
    std::optional<Wide> Id = Run.exactly(S, Field(0).Id);
    IsUnderstood = Id && *Id <= LastAttribute && *Id != UnassignedAttribute;
    if (Id == CooperativeAttribute) {
      std::optional<Wide> Wanted =
          Run.exactly(S, Field(AttributeValueOffset).Id);
      C.IsCooperative = !Wanted   ? Presence::Maybe
                        : *Wanted ? Presence::Yes
                                  : Presence::No;
    } else if (Id == ClusterAttribute) {
      C.HasCluster = Presence::Yes;
      for (int Axis : {0, 1, 2})
        C.Cluster[Axis] = quantity(S, Field(AttributeValueOffset + 4 * Axis));
    } else if (Id == ClusterModeAttribute || Id == SharedModeAttribute) {
      std::optional<Wide> Mode = Run.exactly(S, Field(AttributeValueOffset).Id);
      IsUnderstood = Mode && *Mode <= AllowNonPortable;
      if (Mode == DefaultMode)
        continue;
      bool Allows = Mode == AllowNonPortable;
      if (Id == ClusterModeAttribute) {
        C.AllowsLargeClusters = {Range::exactly(Allows)};
      } else {
        C.OptInIsSharedBytes = Allows;
        C.OptInBytes.reset();
      }
    }
  }
  if (!IsUnderstood) {
    C.IsCooperative = C.HasCluster = Presence::Maybe;
    // That makes the launch unknown, and the opt-in may be among them.
    C.OptInIsSharedBytes = true;
  }
}

/// An error stays until it is asked for, so launches may share their status.
TermId Runtime::statusOfLaunch(const Instruction &I, State &S) {
  const Value *Pending = Run.pendingError(S);
  if (Pending && I.Result == NoIndex &&
      Terms.is(Pending->Id, Leaf::Kind::Status))
    return Pending->Id;
  // After a failed opt-in, the next check is still meant for this launch, but
  // cannot be taken to pass.
  TermId Status = Terms.status(I.Type, /*IsProbe=*/Pending &&
                                           Terms.isConstant(Pending->Id));
  if (Pending)
    forEachLeaf(Terms, Pending->Id, [&](TermId Earlier) {
      Out.LaterStatuses[Earlier].push_back(Status);
    });
  S.set(State::LastErrorKey, {Status});
  return Status;
}

bool Runtime::launch(const Instruction &I, State &S) {
  TermId KernelId = Run.operand(S, I, LaunchKernel).Id;
  Arrival A{I.Target, Run.contextIndex(), kernelIndexOf(KernelId)};
  TermId FirstNewTerm = Terms.size(), Status = statusOfLaunch(I, S);
  Run.define(S, I, {Status});
  if (Run.isMuted())
    return true;
  if (S.History.FailedCheck != NoIndex) {
    A.Config.FailedCheck = S.History.FailedCheck;
  } else if (S.History.IsHypothetical) {
    A.BehindRefusal = S.History.Refusal;
    if (A.KernelIndex != Out.Refusals[S.History.Refusal].KernelIndex)
      return true;
  } else if (S.History.Refusal != NoIndex) {
    Out.Refusals[std::exchange(S.History.Refusal, NoIndex)].HasFallback = true;
  }

  Configuration &C = A.Config;
  C.Kernel = KernelId;
  SmallVector<TermId, 3> Grid, Block;
  for (unsigned Axis : {0, 1, 2}) {
    Value G = Run.operand(S, I, LaunchGridX + Axis);
    Value B = Run.operand(S, I, LaunchBlockX + Axis);
    C.Grid[Axis] = quantity(S, G);
    C.Block[Axis] = quantity(S, B);
    Grid.push_back(G.Id);
    Block.push_back(B.Id);
    if (C.Threads.Origin == NoIndex && !C.Block[Axis].is(1))
      C.Threads.Origin = B.Origin;
  }
  static_cast<Range &>(C.Threads) = countThreads(S, Block);
  C.Threads.Term = productTerm(Terms, Block);

  Value Shared = Run.operand(S, I, LaunchSharedBytes);
  C.SharedBytes = quantity(S, Shared);
  // The runtime keeps only the low 32 bits.
  if (C.SharedBytes.Min > UINT32_MAX)
    static_cast<Range &>(C.SharedBytes) =
        C.SharedBytes.isExact()
            ? Range::exactly(wrap(C.SharedBytes.Min, UInt32Type))
            : Range::of(UInt32Type);
  // An int that is at most 0 need not be 0.
  if (C.SharedBytes.is(0) && !S.Known.rangeAsSize(Terms, Shared.Id).is(0))
    static_cast<Range &>(C.SharedBytes) = Range::of(UInt32Type);

  auto Attribute = [&](unsigned Which) {
    const Value *Set = attribute(S, KernelId, Which);
    return Set ? std::optional(quantity(S, *Set)) : std::nullopt;
  };
  C.OptInBytes = Attribute(MaxDynamicSharedBytes);
  C.AllowsLargeClusters = Attribute(NonPortableClusters);
  C.CarveoutPercent = Attribute(SharedCarveout);
  C.OptInIsSharedBytes =
      C.OptInBytes && attribute(S, KernelId, MaxDynamicSharedBytes)->Id ==
                          Terms.withoutCasts(Shared.Id);
  if (!C.OptInBytes && A.KernelIndex != NoIndex)
    C.OptInOnOtherDevice = optInOnOtherDevice(S, KernelId);

  if (Run.exactly(S, Run.operand(S, I, LaunchCooperative).Id) != 0)
    C.IsCooperative = Presence::Yes;
  readLaunchAttributes(I, S, C);
  if (C.IsCooperative == Presence::Yes && any_of(Grid, [&](TermId Axis) {
        return Terms[Axis].Sources & FromDevice;
      }))
    C.BlocksPerSm = blocksPerSm(S, Grid);

  C.AttributesAreCurrent = S.History.LastConfigured == KernelId;
  C.MayFollowEarlierCall = S.History.TestedStorage;
  TermId Device = S.History.Device;
  bool KnowsDevice = Device == NoIndex || (Device != Events::SeveralDevices &&
                                           Terms.isConstant(Device));
  C.IsWholeHistory = !S.History.RanUnseenCode && KnowsDevice;
  C.IsDoubtful = Run.isDoubtful();
  C.Conditions = S.Conditions;
  C.Status = Status;
  C.HasOwnStatus = Status >= FirstNewTerm;
  C.Shown = S.History.Shown;
  if (any_of(C.sizes(), [&](const Quantity *Size) {
        return !Terms.isConstant(Size->Term) ||
               (Size != &C.SharedBytes && Size->is(0));
      }))
    C.Known = std::make_shared<Constraints>(S.Known);
  if (C.IsCooperative == Presence::Yes) {
    C.Blocks = productTerm(Terms, Grid);
    C.Sms = S.Known.range(Terms, SmCount);
    Out.DependsOnGpu = true;
  }
  Out.Arrivals.push_back(A);
  Heap.clobberDeviceVisible(S);
  return !S.History.IsHypothetical && !(EndsPath && EndsPath(A));
}
