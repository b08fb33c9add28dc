//===- InterpretLaunches.cpp - What a path passes to a launch -------------===//

#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;
using Presence = Configuration::Presence;

// cudaLaunchAttribute, whose layout and numbers the driver API shares.
constexpr int64_t AttributeBytes = 72, AttributeValueOffset = 8;
constexpr int64_t CooperativeAttribute = 2, ClusterAttribute = 4;
constexpr int64_t MaxAttributes = 32;

Quantity Interpreter::quantity(const State &S, Value V) const {
  Range Bounds = S.Known.rangeAsSize(Terms, V.Id);
  Bounds = Bounds.intersect({std::min<Wide>(0, Bounds.Max), Bounds.Max});
  return {Bounds, V.Origin};
}

static Range product(const TermPool &Terms, const Facts &Known,
                     ArrayRef<TermId> Axes) {
  // An axis holds 32 bits; its product needs more than any type has.
  Range Result = Range::exactly(1);
  for (TermId Axis : Axes) {
    Range Size = Known.rangeAsSize(Terms, Axis);
    Size = Size.intersect({std::min<Wide>(1, Size.Max), Size.Max});
    Result = compute(Opcode::Multiply, {64, true}, Result, Size);
  }
  return Result;
}

Range Interpreter::countThreads(const State &S, ArrayRef<TermId> Axes) const {
  Range Threads = product(Terms, S.Known, Axes);
  auto IsOpen = [&](TermId Axis) { return !exactly(S, Axis); };
  if (count_if(Axes, IsOpen) < 2)
    return Threads;
  // Axes are often computed from each other, as in (x, 256 / x). Trying each
  // value of one shows that.
  for (TermId Axis : make_filter_range(Axes, IsOpen)) {
    Range Values = product(Terms, S.Known, Axis);
    if (Values.Max > 1024)
      continue;
    Wide Most = 0;
    for (Wide N = Values.Min; N <= Values.Max && Most < Threads.Max; ++N)
      if (Facts Case = S.Known; Case.narrow(Terms, Axis, Range::exactly(N)))
        Most = std::max(Most, product(Terms, Case, Axes).Max);
    Threads.Max = std::clamp(Most, Threads.Min, Threads.Max);
  }
  return Threads;
}

std::optional<Range> Interpreter::blocksPerSm(const State &S,
                                              ArrayRef<TermId> Grid) const {
  std::optional<Range> PerSm;
  for (unsigned Sms = 1; Sms <= MostSms; ++Sms) {
    Facts Case = S.Known;
    if (!Case.narrow(Terms, SmCount, Range::exactly(Sms)))
      continue;
    Range Blocks = product(Terms, Case, Grid);
    Range Rounded{(Blocks.Min + Sms - 1) / Sms, (Blocks.Max + Sms - 1) / Sms};
    PerSm = PerSm ? PerSm->hull(Rounded) : Rounded;
  }
  return PerSm;
}

void Interpreter::readLaunchAttributes(const Instruction &I, State &S,
                                       Configuration &C) {
  TermId List = operand(S, I, LaunchAttributes).Id;
  std::optional<Wide> Count =
      exactly(S, operand(S, I, LaunchAttributeCount).Id);
  bool IsUnderstood = Count && *Count <= MaxAttributes;
  for (int64_t N = 0; IsUnderstood && N < *Count; ++N) {
    auto Field = [&](int64_t Offset) {
      return Heap.load(S, Terms.offset(List, N * AttributeBytes + Offset),
                       UInt32Type, FromStatus);
    };
    std::optional<Wide> Id = exactly(S, Field(0).Id);
    IsUnderstood = Id.has_value();
    if (Id == CooperativeAttribute) {
      std::optional<Wide> Wanted = exactly(S, Field(AttributeValueOffset).Id);
      C.IsCooperative = !Wanted   ? Presence::Maybe
                        : *Wanted ? Presence::Yes
                                  : Presence::No;
    } else if (Id == ClusterAttribute) {
      C.HasCluster = Presence::Yes;
      for (int Axis : {0, 1, 2})
        C.Cluster[Axis] = quantity(S, Field(AttributeValueOffset + 4 * Axis));
    }
  }
  if (!IsUnderstood)
    C.IsCooperative = C.HasCluster = Presence::Maybe;
}

bool Interpreter::launch(const Instruction &I, State &S) {
  TermId KernelId = operand(S, I, LaunchKernel).Id;
  Arrival A{uint32_t(I.Immediate), Stack.back().ContextIndex,
            kernelIndexOf(KernelId)};
  define(S, I, {Terms.unknown(I.Type, FromStatus)});
  if (IsMuted)
    return true;
  if (S.IsHypothetical) {
    A.BehindRefusal = S.Refusal;
    if (A.KernelIndex != Out.Refusals[S.Refusal].KernelIndex)
      return true;
  } else if (S.Refusal != NoIndex) {
    Out.Refusals[std::exchange(S.Refusal, NoIndex)].HasFallback = true;
  }

  Configuration &C = A.Config;
  // Run-time sizes are assumed to be positive. A path on which one is not has
  // taken a turn that real data does not, and proves nothing.
  auto Size = [&](unsigned Position) {
    Value V = operand(S, I, Position);
    if (Terms[V.Id].Sources & (FromData | FromStorage) &&
        quantity(S, V).Max <= 0)
      V.Id = Terms.unknown(UInt32Type, FromData);
    return V;
  };
  SmallVector<TermId, 3> Grid, Block;
  for (unsigned Axis : {0, 1, 2}) {
    Value G = Size(LaunchGridX + Axis), B = Size(LaunchBlockX + Axis);
    C.Grid[Axis] = quantity(S, G);
    C.Block[Axis] = quantity(S, B);
    Grid.push_back(G.Id);
    Block.push_back(B.Id);
    if (C.Threads.Origin == NoIndex && !C.Block[Axis].is(1))
      C.Threads.Origin = B.Origin;
  }
  static_cast<Range &>(C.Threads) = countThreads(S, Block);

  Value Shared = operand(S, I, LaunchSharedBytes);
  C.SharedBytes = quantity(S, Shared);
  // The runtime keeps only the low 32 bits.
  if (C.SharedBytes.Min > UINT32_MAX)
    static_cast<Range &>(C.SharedBytes) =
        C.SharedBytes.isExact()
            ? Range::exactly(wrap(C.SharedBytes.Min, UInt32Type))
            : Range::of(UInt32Type);

  if (exactly(S, operand(S, I, LaunchCooperative).Id) != 0)
    C.IsCooperative = Presence::Yes;
  readLaunchAttributes(I, S, C);
  if (C.IsCooperative == Presence::Yes && any_of(Grid, [&](TermId Axis) {
        return Terms[Axis].Sources & FromDevice;
      }))
    C.BlocksPerSm = blocksPerSm(S, Grid);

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
  C.AttributesAreCurrent = S.LastConfigured == KernelId;
  C.MayFollowEarlierCall = S.TestedStorage;
  C.IsWholeHistory = !S.RanUnseenCode && !S.TestedStorage;
  C.IsDoubtful = Stack.back().IsDoubtful;
  C.Conditions = S.Conditions;
  Out.Arrivals.push_back(A);
  return !S.IsHypothetical;
}
