//===- InterpretAllocations.cpp - Requests for memory that may fail -------===//
//
// A proof takes an ordinary request for memory to succeed. But a test of error
// handling, or a sweep that ends where memory does, asks for what it cannot
// get, and so never comes to its launch:
//
//   std::vector<float> Host(Rows);    // Throws for -1.
//   scale<<<Rows, 256>>>(Data);
//
//===----------------------------------------------------------------------===//

#include "Library/CallNames.h"
#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;

/// A request for as much is not taken to succeed.
constexpr Wide HugeBytes = Wide(16) << 30;
/// Every GPU can make a CUDA array with sides up to this.
constexpr Wide LongestUsualSide = 16384;
/// Of a CUDA array. Any size up to the first is taken to suit other calls, too.
constexpr Wide MostLayers = 2048, MostChannelBits = 32;

/// Once it is past any address, the product stops growing.
static Wide productOf(ArrayRef<Wide> Factors) {
  uint64_t Product = 1;
  for (Wide Factor : Factors)
    Product = SaturatingMultiply(Product, uint64_t(Factor));
  return Product;
}

TermId Interpreter::allocate(const Instruction &I, State &S) {
  SmallVector<Wide, 2> Least;
  for (Register R : I.Operands) {
    Least.push_back(S.Known.range(Terms, read(S, R).Id).Min);
    noteHazard(I.Place, S, read(S, R).Id, {0, HugeBytes - 1});
  }
  Wide Bytes = productOf(Least);
  if (Bytes > INT64_MAX)
    return Terms.constant(0, AddressType);
  if (Bytes >= HugeBytes)
    return Terms.lost(AddressType, {.Name = "whether so much memory is free"});
  return Terms.object(I.Op, ++Allocations);
}

/// The constant size_t arguments of \p I, and the members of a cudaExtent.
SmallVector<Wide, 3> Interpreter::constantSizesIn(const Instruction &I,
                                                  bool HasExtent, State &S) {
  SmallVector<Wide, 3> Sizes;
  auto Add = [&](TermId Id) {
    if (Terms[Id].Type == SizeType && Terms.isConstant(Id))
      Sizes.push_back(Terms.number(Id));
  };
  for (auto [Position, R] : enumerate(I.arguments())) {
    TermId Id = read(S, R).Id;
    Add(Id);
    if (HasExtent && Position && Terms.isKnownAddress(Id))
      for (const Cell &C : Heap.cellsIn(S, Terms.pointer(Id).Bounds))
        Add(C.Held.Id);
  }
  return Sizes;
}

bool Interpreter::overrunsBuffer(const Instruction &I, State &S) {
  if (I.Operands.size() < 3)
    return false;
  Wide Room = I.Bytes ? I.Bytes : HugeBytes - 1;
  for (Register R : I.arguments().take_front(2))
    Room = std::min(Room, BufferBytes.lookup_or(
                              Terms.pointer(read(S, R).Id).Bounds.Base, Room));
  TermId Bytes = operand(S, I, 2).Id;
  noteHazard(I.Place, S, Bytes, {0, Room});
  return S.Known.range(Terms, Bytes).Min > Room;
}

void Interpreter::noteUnknownLimits(const Instruction &I, Wide Most, State &S) {
  SmallVector<TermId> Numbers;
  for (Register R : I.arguments()) {
    TermId Id = Numbers.emplace_back(read(S, R).Id);
    // An extent or a descriptor.
    if (Extent Bounds = Terms.pointer(Id).Bounds;
        Terms[Bounds.Base].Op == Opcode::LocalAddress)
      for (const Cell &C : Heap.cellsIn(S, Bounds).take_front(MaxCellsShown))
        Numbers.push_back(C.Held.Id);
  }
  erase_if(Numbers, [&](TermId Id) {
    return Terms[Id].Type.IsPointer || Terms[Id].Type.IsFloat;
  });
  // A lone size_t is a number of bytes or elements.
  bool HasOneSize = count_if(Numbers, [&](TermId Id) {
                      return Terms[Id].Type == SizeType;
                    }) == 1;
  // A constant beside them may be a pitch or a leading dimension.
  for (TermId Id : Numbers)
    if (Terms.isConstant(Id) && Terms.number(Id) > LargestSelector &&
        !(Terms[Id].Sources & FromInput))
      Most = std::min(Most, Terms.number(Id));
  for (TermId Id : Numbers)
    noteHazard(
        I.Place, S, Id,
        {0, HasOneSize && Terms[Id].Type == SizeType ? HugeBytes - 1 : Most});
}

bool Interpreter::hasDoubtfulSizes(const Instruction &I, const Function &Callee,
                                   State &S) {
  StringRef Name = Callee.Name;
  // The call that is given its result does the checking.
  if (Name == "cudaCreateChannelDesc")
    noteUnknownLimits(I, MostChannelBits, S);
  bool IsAligned = Name == "posix_memalign";
  if (Callee.CallEffects < Function::Effects::Cuda && !IsAligned)
    return false;
  // cuBLAS rejects a leading dimension of 0.
  if ((Name.starts_with("cublas") || computesOnDevice(Name)) &&
      any_of(I.arguments(), [&](Register R) {
        TermId Id = read(S, R).Id;
        return Terms[Id].Type == Int32Type && S.Known.range(Terms, Id).Max < 1;
      }))
    return true;
  if (copiesOrSetsBytes(Name) && overrunsBuffer(I, S))
    return true;
  if (!copiesOrSetsBytes(Name) && I.Result != NoIndex)
    noteUnknownLimits(I, MostLayers, S);
  bool IsMalloc = Name.starts_with("cudaMalloc");
  bool IsArray = IsMalloc && Name.ends_with("Array");
  SmallVector<Wide, 3> Sizes = constantSizesIn(
      I, IsMalloc && (Name.contains("3D") || Name.contains("Mipmapped")), S);
  if (Sizes.empty())
    return false;
  if (Sizes.front() == 0 && (IsArray || mayRefuseZeroBytes(Name)))
    return true;
  if (IsArray)
    return *max_element(Sizes) > LongestUsualSide;
  if (IsAligned && exactly(S, operand(S, I, 1).Id) == Sizes.front() &&
      !has_single_bit(uint64_t(Sizes.front())))
    return true;
  return *max_element(Sizes) >= HugeBytes ||
         (IsMalloc && productOf(Sizes) >= HugeBytes);
}

/// `if (!buffer)` is as much an error check as a test of the status.
void Interpreter::storeAllocation(const Instruction &I, Loss Cause, State &S) {
  if (I.Operands.size() < 2)
    return;
  Wide MostBytes = S.Known.range(Terms, operand(S, I, 1).Id).Max;
  if (MostBytes < 1)
    return;
  TermId Buffer = Terms.lost(AddressType, Cause, FromStorage);
  Terms.markPositive(Buffer);
  BufferBytes[Buffer] = MostBytes;
  Heap.store(S, operand(S, I, 0).Id, AddressType, {Buffer});
}
