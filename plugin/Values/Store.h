//===- Store.h - Loads, stores and what unseen code can change --*- C++ -*-===//
//
// Two addresses alias only if they name the same object, or if one is unknown
// and the other is unknown, global or escaped. As in C++, a store changes no
// value of another size unless it stores a char.
//
// Bytes that a path has not written are
//
//   uninitialized     in a local or a new object;
//   their first value in a constant, and in a tracked global;
//   an input          behind an input pointer, until unseen code is given it;
//   lost              anywhere else.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_STORE_H
#define OCCUPANCY_GUARD_VALUES_STORE_H

#include "Ir/OutsideUses.h"
#include "Values/State.h"
#include "llvm/ADT/SetVector.h"

namespace occupancy {

class Store {
public:
  Store(const Program &P, OutsideUses &Outside, TermPool &Terms)
      : P(P), Outside(Outside), Terms(Terms) {}

  /// Reads \p Address; an unknown result also derives from \p Sources.
  Value load(State &S, TermId Address, ScalarType Type, uint8_t Sources);
  /// The scalar in \p Where, if \p Found is the one cell there, or null.
  Value valueOf(const State &S, const Extent &Where, const Cell *Found,
                ScalarType Type, uint8_t Sources = FromConstants);
  void store(State &S, TermId Address, ScalarType Type, Value V);
  /// Values that have no origin get \p Origin.
  void copy(State &S, TermId To, TermId From, uint64_t Size, uint32_t Origin);
  void zero(State &S, TermId Address, uint64_t Size);
  /// Makes pointers to the object \p From point into \p To.
  void relocate(State &S, TermId To, TermId From, uint64_t Size);
  /// Makes all that \p Address can reach directly like the unknown \p Fill.
  void clobber(State &S, TermId Address, TermId Fill);

  // StoreEscapes.cpp
  /// Forgets what unseen code could change.
  void clobberEscaped(State &S, Loss Cause);
  /// Forgets what a kernel could change.
  void clobberDeviceVisible(State &S);
  void escape(State &S, TermId Address);
  /// Escapes what \p Address points to pointers to, but not the object itself.
  void escapeContents(State &S, TermId Address);
  /// Lets kernels write what lies more than \p Hops pointers from \p Address.
  void share(State &S, TermId Address, int64_t Hops);
  /// Whether unseen code can reach \p Where.
  bool isShared(const State &S, const Extent &Where) const;
  /// Whether \p Where is behind an input, and nothing unseen was given it.
  bool isIntactInput(const State &S, Extent Where) const;

  /// Whether \p Base is a local or a new object.
  bool isPrivate(TermId Base) const;
  /// The object or input that \p Address was computed from by indexing.
  Extent indexedObject(TermId Address) const;
  /// \p P must have an offset.
  static Extent bytesAt(const Pointer &P, uint64_t Size);
  bool isTracked(TermId Base) const {
    return TracksGlobals && TrackedGlobals.contains(Base);
  }
  /// Whether the bytes of \p Base that have no cell still have a known value.
  bool hasInitialBytes(TermId Base) const {
    return isTracked(Base) || Terms.isInput(Base);
  }
  /// The cells that a path has for \p Where, or that a constant has.
  llvm::ArrayRef<Cell> cellsIn(const State &S, const Extent &Where) const;

  /// The first values of the globals below, which no state needs a copy of.
  Memory InitialBytes;
  llvm::DenseSet<TermId> ConstantGlobals;
  /// The globals that only paths from main write.
  llvm::DenseSet<TermId> TrackedGlobals;
  /// The paths being run start at main.
  bool TracksGlobals = false;
  /// Indices of the functions and kernels whose address has escaped.
  llvm::SmallSetVector<uint32_t, 4> EscapedFunctions, EscapedKernels;

private:
  Value unwritten(const State &S, const Extent &Where, ScalarType Type,
                  uint8_t Sources);
  /// Whether \p Address lies in an input array that nothing has changed.
  bool isElementOfInput(const State &S, TermId Address) const;
  /// Prepares a write of \p Size bytes, and returns where it goes if known.
  std::optional<Extent> beginWrite(State &S, TermId Address, uint64_t Size,
                                   std::optional<ScalarType> Scalar);
  /// Whether unseen code can follow the pointer \p Stored once it is in \p
  /// Where.
  bool escapesIn(const State &S, const Extent &Where, TermId Stored) const;
  void escapeFunction(State &S, uint32_t FunctionIndex);
  /// Makes the cells for which \p IsAffected holds unknown.
  void forget(State &S, Loss Cause,
              llvm::function_ref<bool(const Cell &)> IsAffected);

  const Program &P;
  OutsideUses &Outside;
  TermPool &Terms;
};

} // namespace occupancy

#endif
