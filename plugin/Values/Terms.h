//===- Terms.h - Symbolic values --------------------------------*- C++ -*-===//
//
// A value is a term over constants, addresses and unknowns. Equal terms share
// one id, so what a branch learns about n * 4 also holds where n * 4 is written
// again.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_TERMS_H
#define OCCUPANCY_GUARD_VALUES_TERMS_H

#include "Values/Formulas.h"
#include "Values/Range.h"
#include <map>

namespace occupancy {

/// Uses the opcodes of the instructions that make values. An object is a term
/// of an address opcode or Allocate; Offset and Element point into term A. An
/// Unknown has a Leaf. CopyBytes stands for the bytes behind the input A, moved
/// by Immediate.
struct Term {
  Opcode Op = Opcode::Constant;
  ScalarType Type = AddressType;
  uint8_t Sources = FromConstants;
  /// The nodes in the tree, which bounds the cost of finding its range.
  uint8_t Weight = 1;
  TermId A = NoIndex, B = NoIndex;
  int64_t Immediate = 0;
};

/// Why a value is not known.
struct Loss {
  enum class Kind : uint8_t {
    NotModelled,       ///< The construct Name.
    UndefinedFunction, ///< It is the result of Name(), or changed by it.
    LibraryFunction,   ///< Likewise.
    SkippedFunction,   ///< Likewise, for want of budget.
    IndirectCall,
    UnfollowedCaller, ///< It is the parameter Name.
    Global,           ///< Name.
    Loop,
    UnknownIndex,
    UnknownPointer,
    Overwritten,
    WrittenByKernel,
    Uninitialized,
  };
  Kind Why = Kind::NotModelled;
  llvm::StringRef Name = {};
};

/// What is known of an Unknown term.
struct Leaf {
  enum class Kind : uint8_t {
    /// The default: nothing may be assumed of it.
    Lost,
    /// Chosen by whoever runs or calls the program. If its term is also from
    /// the device or from a loss, it has a name, but no proof may choose it.
    Input,
    /// Decided by the card.
    Device,
    /// An error code.
    Status,
    /// The term's A where If[0] holds, and its B where If[1] does.
    Choice,
  };
  Kind Is = Kind::Lost;
  Loss::Kind Why = Loss::Kind::NotModelled;
  uint32_t Place = NoIndex;
  /// How the source spells an input, or the Loss::Name.
  llvm::StringRef Name = {};
  std::array<Formula, 2> If = {};
  /// For an input in memory: the input that points to it, and the offset.
  TermId Parent = NoIndex;
  int32_t Offset = 0;
  /// Index of its declared ranges, unless they are its type's.
  uint32_t Ranges = NoIndex;
  /// For a choice: index of what each arm's path knew of it, if that is more.
  std::array<uint32_t, 2> ArmRanges = {NoIndex, NoIndex};
  /// For an input that is read from text: how, and from which object.
  enum class Reading : uint8_t {
    None,
    Spelling,
    Length,
    Number,
    Character,
    Field,        ///< By scanf() or `>>`.
    ArgumentList, ///< It is main's argv.
    Option,       ///< By an option reader; the text is the option's name.
    OptionCount,  ///< It is the argc that an option reader was given.
    File,         ///< By fopen(); the text is the path.
  };
  Reading Read = Reading::None;
  TermId Text = NoIndex;
  /// How the source spells a lost value where it reads it from memory.
  llvm::StringRef Spelling = {};
  /// It is what a global held when it was read.
  bool IsGlobal = false;
  /// For a value that a loop changes: it is at least 1 if the inputs are. For
  /// a pointer: it is not null if its allocation succeeded, or if its vector
  /// has elements.
  bool IsPositive = false;
  /// For an input: it is a private member of its object, or lies behind one.
  bool IsPrivate = false;
  /// For an input that is a pointer: a proof chooses a multiple of this. One
  /// whose type is not known may be from cudaMalloc().
  uint16_t Alignment = 256;
  /// For a status: an error in it is an ordinary answer.
  bool IsProbe = false;

  /// Whether a kernel wrote the value, or a copy from the device did.
  bool isFromKernel() const {
    return Is == Kind::Lost && (Why == Loss::Kind::WrittenByKernel ||
                                (Why == Loss::Kind::LibraryFunction &&
                                 (Name.starts_with("cudaMemcpy") ||
                                  Name.starts_with("cudaMalloc") ||
                                  Name.starts_with("cudaHostAlloc"))));
  }
};

/// The bytes [Begin, End) of an object, or of what an unknown pointer leads to.
struct Extent {
  static constexpr int64_t Limit = int64_t(1) << 48;

  TermId Base = NoIndex;
  int64_t Begin = -Limit, End = Limit;

  bool overlaps(const Extent &Other) const {
    return Base == Other.Base && Begin < Other.End && Other.Begin < End;
  }
  bool contains(const Extent &Other) const {
    return Base == Other.Base && Begin <= Other.Begin && Other.End <= End;
  }
  auto operator<=>(const Extent &) const = default;
};

struct Pointer {
  /// What can be reached through it: the whole object, or one member.
  Extent Bounds;
  /// Empty after indexing by an unknown.
  std::optional<int64_t> Offset;
};

/// A term, and the place in the source that a note about it would point at.
struct Value {
  TermId Id = NoIndex;
  uint32_t Origin = NoIndex;
};

class TermPool {
public:
  const Term &operator[](TermId Id) const {
    assert(Id < Terms.size());
    return Terms[Id];
  }
  size_t size() const { return Terms.size(); }

  TermId constant(Wide Number, ScalarType Type,
                  uint8_t Sources = FromConstants);

  // New unknowns, which note the latest place.
  void setPlace(uint32_t Place) { Here = Place; }
  uint32_t place() const { return Here; }
  TermId lost(ScalarType Type, Loss Cause, uint8_t Sources = FromLoss);
  TermId input(ScalarType Type, llvm::StringRef Name,
               uint8_t Sources = FromInput);
  TermId device(ScalarType Type, llvm::StringRef Name = "");
  TermId status(ScalarType Type, bool IsProbe = false);
  TermId choice(Formula IfA, TermId A, Formula IfB, TermId B);
  /// Another unknown of the kind and the cause of \p Id.
  TermId like(TermId Id, ScalarType Type, uint8_t Sources = FromConstants);
  /// Another input with the name and the place of \p Id.
  TermId inputLike(TermId Id, ScalarType Type, uint8_t Sources);
  /// Limits the new unknown \p Id to \p Bounds, or to \p AsSize if sizes do not
  /// wrap. The result is a constant if one value is left.
  TermId bounded(TermId Id, Range Bounds, std::optional<Range> AsSize = {});
  /// Notes the ranges that an arm of the choice \p Id has where it is taken.
  void boundArm(TermId Id, unsigned Arm, Range Bounds, Range AsSize);
  Range boundsOfArm(TermId Id, unsigned Arm, bool AsSize) const;

  /// The input at \p Offset behind the input \p Base; always the same one.
  TermId inputAt(TermId Base, int64_t Offset, ScalarType Type, uint8_t Sources);
  /// The input that \p Operation gives for \p Arguments; always the same one.
  TermId inputFrom(llvm::StringRef Operation, llvm::ArrayRef<TermId> Arguments,
                   ScalarType Type, uint8_t Sources);
  struct Derivation {
    llvm::StringRef Operation;
    llvm::SmallVector<TermId, 2> Arguments;
  };
  /// What inputFrom() made \p Id from. Empty for any other term.
  Derivation derivationOf(TermId Id) const { return Derivations.lookup(Id); }
  /// Names the input \p Id, unless it has a name and \p Replaces is false.
  void nameInput(TermId Id, llvm::StringRef Name, bool Replaces = false);
  /// Notes that the source spells the input or the lost value \p Id so.
  void nameLoaded(TermId Id, llvm::StringRef Name, bool IsGlobal = false);
  void markPositive(TermId Id) {
    Leaves[Terms[Id].Immediate].IsPositive = true;
  }
  /// Notes that what a loop leaves in \p Id is at most the larger of \p First
  /// and 1. NoIndex takes that back.
  void setCeiling(TermId Id, TermId First) { Ceilings[Id] = First; }
  TermId ceilingOf(TermId Id) const { return Ceilings.lookup_or(Id, NoIndex); }
  void setAlignment(TermId Id, uint16_t Bytes) {
    Leaves[Terms[Id].Immediate].Alignment = Bytes;
  }
  void markPrivate(TermId Id) { Leaves[Terms[Id].Immediate].IsPrivate = true; }
  /// Whatever is read from these bytes of an input, or through them, will be.
  void markPrivateBytes(TermId Address, int64_t Size);
  /// Notes that the input or status \p Id depends, in a way that has no model,
  /// on the inputs in \p About. An Extent of a number stands for that number.
  void setSubjects(TermId Id, llvm::ArrayRef<Extent> About) {
    Subjects[Id].assign(About.begin(), About.end());
  }
  llvm::ArrayRef<Extent> subjectsOf(TermId Id) const {
    auto Found = Subjects.find(Id);
    return Found == Subjects.end() ? llvm::ArrayRef<Extent>() : Found->second;
  }
  /// Notes that the input \p Id is read from the text at \p Address, or from a
  /// stream if that is NoIndex.
  void markReading(TermId Id, TermId Address, Leaf::Reading How) {
    Leaves[Terms[Id].Immediate].Read = How;
    Leaves[Terms[Id].Immediate].Text =
        Address == NoIndex ? Id : pointer(Address).Bounds.Base;
  }
  /// The bytes behind the input \p Base, for a copy that lies \p Shift further.
  TermId copiedInput(TermId Base, int64_t Shift);

  TermId cast(TermId Operand, ScalarType Type);
  TermId binary(Opcode Op, ScalarType Type, TermId A, TermId B);
  TermId math(MathFunction Function, TermId A, TermId B);
  TermId negation(TermId Condition);
  /// A local (of the frame at \p Depth), global, function, kernel, string
  /// literal or new object.
  TermId object(Opcode Kind, int64_t Index, uint32_t Depth = 0);
  /// \p MemberBytes, unless zero, confines the result to that many bytes.
  TermId offset(TermId Address, int64_t Bytes, uint64_t MemberBytes = 0);
  /// \p Address advanced by \p Index elements, where \p Index is not known.
  TermId element(TermId Address, TermId Index, int64_t Stride);

  Pointer pointer(TermId Address) const;
  bool isObject(TermId Id) const;
  /// Whether \p Id points into an object that the interpreter knows.
  bool isKnownAddress(TermId Id) const {
    return isObject(pointer(Id).Bounds.Base);
  }
  bool isConstant(TermId Id) const { return Terms[Id].Op == Opcode::Constant; }
  Wide number(TermId Id) const {
    return wrap(Terms[Id].Immediate, Terms[Id].Type);
  }
  TermId withoutCasts(TermId Id) const;
  /// How many of the low bits of the integer \p Id are zero, even if it wraps.
  unsigned zeroLowBits(TermId Id) const;
  /// What the number \p Id is computed from; for a choice, its two arms.
  llvm::SmallVector<TermId, 2> operandsOf(TermId Id) const {
    const Term &T = Terms[Id];
    if (T.Op == Opcode::Cast)
      return {T.A};
    if (isArithmetic(T.Op) || is(Id, Leaf::Kind::Choice))
      return {T.A, T.B};
    return {};
  }
  const Leaf &leaf(TermId Id) const {
    assert(Terms[Id].Op == Opcode::Unknown);
    return Leaves[Terms[Id].Immediate];
  }
  bool is(TermId Id, Leaf::Kind Kind) const {
    return Terms[Id].Op == Opcode::Unknown && leaf(Id).Is == Kind;
  }
  /// Whether \p Id is a choice with one arm, which keeps ranges cheap to find.
  bool standsForLongTerm(TermId Id) const {
    return is(Id, Leaf::Kind::Choice) && leaf(Id).If[1] == Never;
  }
  bool isInput(TermId Id) const { return is(Id, Leaf::Kind::Input); }
  /// Whether a proof may choose the value of \p Id.
  bool isFreeInput(TermId Id) const;

  /// The name by which a limit can bound the unknown \p Id, or "". Besides
  /// inputs, there are a global that other code sets, and a parameter of a
  /// callback. Those are not assumed to be at least 1.
  llvm::StringRef nameInLimits(TermId Id) const;
  bool canBeLimited(TermId Id) const {
    return isInput(Id) ||
           (is(Id, Leaf::Kind::Lost) && !nameInLimits(Id).empty());
  }

  /// The range of \p Id, where \p Operand gives those of its operands. With
  /// \p AsSize, computing it neither wraps nor makes a negative number large.
  Range evaluate(TermId Id, bool AsSize,
                 llvm::function_ref<Range(TermId, bool AsSize)> Operand) const;
  /// What remains of \p Values, from evaluate(), on a path that has \p Learned
  /// of \p Id.
  Range restrict(TermId Id, Range Values, Range Learned) const;

private:
  TermId intern(Term T);
  bool isPrivateAt(TermId Base, int64_t Offset) const;
  TermId unknown(ScalarType Type, uint8_t Sources, Leaf Description);
  /// A constant, if the operands of \p T make it one.
  TermId fold(Term T);
  std::optional<TermId> foldOverArms(Term T);
  std::optional<TermId> compareAddresses(Opcode Op, TermId A, TermId B);
  std::optional<TermId> distance(TermId From, TermId To);

  std::vector<Term> Terms;
  std::vector<Leaf> Leaves;
  std::vector<std::array<Range, 2>> Declared;
  llvm::DenseMap<std::tuple<uint32_t, TermId, TermId, int64_t>, TermId> Ids;
  std::map<std::pair<llvm::StringRef, llvm::SmallVector<TermId, 2>>, TermId>
      DerivedInputs;
  llvm::DenseMap<TermId, llvm::SmallVector<Extent, 1>> Subjects;
  llvm::DenseMap<TermId, llvm::SmallVector<Extent, 2>> PrivateBytes;
  llvm::DenseMap<TermId, Derivation> Derivations;
  llvm::DenseMap<TermId, TermId> Ceilings;
  uint32_t Here = NoIndex;
};

} // namespace occupancy

#endif
