//===- Function.h - The code of a launch program ----------------*- C++ -*-===//
//
// Functions are graphs of blocks over mutable registers; a register holds a
// number or an address. Structs live in memory, at the offsets that the
// compiler gave their members.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_IR_FUNCTION_H
#define OCCUPANCY_GUARD_IR_FUNCTION_H

#include "Ir/Program.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace occupancy {

using Register = uint32_t;

/// A bool has one bit. A float is held as the signed integer of its width that
/// sorts as it does; see Values/Floats.h.
struct ScalarType {
  uint8_t Bits = 64;
  bool IsSigned = false, IsFloat = false, IsPointer = false;

  bool operator==(const ScalarType &) const = default;

  static void members(auto &T, auto Field) {
    Field("bits", T.Bits);
    Field("signed", T.IsSigned);
    Field("float", T.IsFloat);
    Field("pointer", T.IsPointer);
  }
};
constexpr ScalarType BoolType{1, false}, Int32Type{32, true},
    UInt32Type{32, false}, Int64Type{64, true}, SizeType{64, false},
    DoubleType{64, true, true}, AddressType{.IsPointer = true};

/// What a value derives from, as a bit set.
enum Source : uint8_t {
  FromConstants = 0,
  /// What the user or the caller chooses, such as a parameter of an entry
  /// point.
  FromInput = 1,
  /// A property of the card.
  FromDevice = 2,
  /// Anything that the analysis could not follow.
  FromLoss = 4,
  /// Memory that outlives the call, and so can remember an earlier one.
  FromStorage = 8,
  /// An error code, which is zero if all is well.
  FromStatus = 16,
  /// A value that a caller cannot choose at will, such as a private member.
  FromPrivate = 32,
};
/// The name of each bit, from the lowest.
llvm::ArrayRef<llvm::StringLiteral> enumNames(Source);

/// In the comments, a and b are the operands, and capitals name the fields of
/// Instruction.
enum class Opcode : uint8_t {
  Constant, ///< Number.
  Unknown, ///< A status or device value by Sources; else lost, because of Name.
  Copy,    ///< a.
  Cast,    ///< a, converted as C++ does. An input is below Length, if set.
  // Arithmetic on a and b.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Min,
  Max,
  Equal,
  Less,
  Math, ///< The MathFunction Math of a and b; a twice, if it takes one.

  Input,       ///< The input Name, if all operands are inputs; see IsReadOnly.
  OpenFile,    ///< The input Name: what fopen() gives for the path at a.
  CompareText, ///< strcmp(a, b); strcasecmp() if Number is set.
  TextLength,  ///< strlen(a).
  ParseNumber, ///< The number Name, which the text at a spells.

  LocalAddress,    ///< Of the function's local object Target.
  GlobalAddress,   ///< Of the global Target.
  FunctionAddress, ///< Of the function Target.
  KernelAddress,   ///< Of the kernel Target.
  TextAddress,     ///< Of the string literal Name.
  Allocate,        ///< A new heap object, or null; operands multiply to a size.
  Offset,    ///< a plus Number: a member of Bytes, or a base of Length, if set.
  Element,   ///< Element b, of Bytes each, of the Length (or 0) at a.
  Elements,  ///< a, for an array of b elements; lost if there are none.
  MapSlot,   ///< For the key b, of Bytes, in the map at a; null if not known.
  Load,      ///< Name, from the address a; see Instruction::Sources.
  Store,     ///< b, to the address a.
  CopyBytes, ///< Bytes, to the address a from b.
  MoveObject, ///< As CopyBytes, and pointers to b now point to a.
  ZeroBytes,  ///< Bytes at a.
  Clobber,    ///< The object at a is lost; or is input, if Sources says so.
  Escape,     ///< Unseen code can test a, and reach what it points to.
  Share,      ///< A kernel gets a, and can write Number + 1 pointers away.
  Bound,      ///< No proof may need a, or the Type at a, to exceed Number.
  Release,    ///< The lifetime of the local object Target ends.

  Call,           ///< The function Target, with the operands.
  CallIndirect,   ///< The function at a, with the other operands.
  DeviceProperty, ///< The property Name of the GPU.
  RuntimeCall,    ///< The RuntimeFunction Callee, with the operands.
  Launch,         ///< The site Target, with the LaunchOperands.
};

struct OpcodeInfo {
  static constexpr int Any = -1;

  llvm::StringLiteral Name;
  int NumOperands;
  /// What Instruction::Target indexes.
  FieldKind Target = FieldKind::Plain;
  /// It does more than give a result.
  bool HasEffect = false;
};
/// Indexed by Opcode.
llvm::ArrayRef<OpcodeInfo> opcodes();
inline const OpcodeInfo &infoOf(Opcode Op) { return opcodes()[size_t(Op)]; }
inline bool isArithmetic(Opcode Op) {
  return Op >= Opcode::Add && Op <= Opcode::Math;
}

enum class MathFunction : uint8_t {
  None,
  Ceil,
  Floor,
  Truncate,
  Round,
  RoundToEven,
  SquareRoot,
  CubeRoot,
  Log,
  Log2,
  Log10,
  Exp,
  Exp2,
  Power,
  Modulo,
  Absolute,
  LeadingZeros,
  TrailingZeros,
  CountOnes,
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(MathFunction);

enum LaunchOperand : unsigned {
  LaunchKernel,
  LaunchGridX,
  LaunchBlockX = LaunchGridX + 3,
  LaunchSharedBytes = LaunchBlockX + 3,
  LaunchCooperative,
  LaunchAttributes,
  LaunchAttributeCount,
  NumLaunchOperands,
};

/// The runtime's services that launches depend on, with their operands.
enum class RuntimeFunction : uint8_t {
  None,
  DeviceAttribute,    ///< result address, attribute
  PtxVersion,         ///< result address
  KernelHandle,       ///< result address, kernel
  SetKernelAttribute, ///< kernel, attribute, value
  KernelAttributes,   ///< result address, kernel
  ActiveBlocks,       ///< result address, kernel, threads, dynamic bytes
  BestBlockSize,      ///< grid address, block address, kernel, bytes, limit
  AvailableShared,    ///< result address, kernel, blocks, threads
  LastError,          ///< whether it is kept for the next call
  DeviceCount,        ///< result address
  GetDevice,          ///< result address
  SetDevice,          ///< ordinal
  RegisterHostMemory, ///< address, bytes
  ResetDevice,
  DriverVersion, ///< result address, the runtime's version
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(RuntimeFunction);
unsigned numOperandsOf(RuntimeFunction Callee);

/// Opcode says which fields an instruction uses.
struct Instruction {
  Opcode Op = Opcode::Unknown;
  /// Of the result, or of the value stored.
  ScalarType Type = AddressType;
  Register Result = NoIndex;
  llvm::SmallVector<Register, 2> Operands;
  uint32_t Target = NoIndex;
  RuntimeFunction Callee = RuntimeFunction::None;
  MathFunction Math = MathFunction::None;
  int64_t Number = 0;
  /// Negative for an Element that counts backwards. For a call that copies to
  /// or from a variable on the device: the size of that.
  int64_t Bytes = 0;
  uint32_t Length = 0;
  /// For a call: the bit set of the operands that point to const.
  uint64_t ConstOperands = 0;
  /// For a Load: FromDevice if the name suggests a property of the card,
  /// FromStatus for a member or a global that holds an error code, and
  /// FromLoss for an atomic or, with FromPrivate, a member that nothing sets.
  uint8_t Sources = FromConstants;
  /// For a GlobalAddress: this function does not write the global. For an
  /// Input: asking again gives the same, and a literal can name it. For a
  /// Store to a global: no unseen code writes through the stored pointer. For
  /// an OpenFile: the file is only read.
  bool IsReadOnly = false;
  /// For a load or a call: how the source spells its result.
  uint32_t Name = NoIndex;
  /// For a call, or a value worth pointing at.
  uint32_t Place = NoIndex;

  bool isConstOperand(size_t Position) const {
    return Position < 64 && ConstOperands >> Position & 1;
  }
  /// Of a call.
  llvm::ArrayRef<Register> arguments() const {
    return llvm::ArrayRef(Operands).drop_front(Op == Opcode::CallIndirect);
  }

  /// The members that the text form spells as `name=value`.
  static void attributes(auto &I, auto Field) {
    Field("callee", I.Callee);
    Field("function", I.Math);
    Field("number", I.Number);
    Field("bytes", I.Bytes);
    Field("length", I.Length);
    Field("const_operands", I.ConstOperands);
    Field("from", I.Sources, FieldKind::Sources);
    Field("read_only", I.IsReadOnly);
    Field("name", I.Name, FieldKind::Name);
    Field("at", I.Place, FieldKind::Place);
  }
  static void members(auto &I, auto Field) {
    Field("op", I.Op);
    Field("type", I.Type);
    Field("result", I.Result);
    Field("operands", I.Operands);
    Field("target", I.Target,
          size_t(I.Op) < opcodes().size() ? infoOf(I.Op).Target
                                          : FieldKind::Plain);
    attributes(I, Field);
  }
};

struct Block {
  enum class Exit : uint8_t {
    Jump,   ///< To Successors[0].
    Branch, ///< To Successors[0] if Operand is not zero, else Successors[1].
    Return, ///< Operand, if there is one.
    Throw,
    Abort,
  };

  std::vector<Instruction> Instructions;
  Exit Terminator = Exit::Abort;
  Register Operand = NoIndex;
  llvm::SmallVector<uint32_t, 2> Successors;
  /// The block that receives exceptions thrown in this one.
  uint32_t Handler = NoIndex;
  /// Of the branch's condition.
  uint32_t Place = NoIndex;

  static void attributes(auto &B, auto Field) {
    Field("at", B.Place, FieldKind::Place);
  }
  static void members(auto &B, auto Field) {
    Field("instructions", B.Instructions);
    Field("terminator", B.Terminator);
    Field("operand", B.Operand);
    Field("successors", B.Successors);
    Field("handler", B.Handler);
    attributes(B, Field);
  }
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(Block::Exit);

struct Parameter {
  ScalarType Type;
  /// FromDevice if an unseen caller's argument may describe the card, and
  /// FromPrivate if its class or an assertion that is turned off restricts it.
  uint8_t Sources = FromConstants;
  /// For a pointer, what its type guarantees; 0 if nothing.
  uint32_t Alignment = 0;
  uint32_t Name = NoIndex;
  uint32_t Place = NoIndex;

  static void attributes(auto &P, auto Field) {
    Field("align", P.Alignment);
    Field("from", P.Sources, FieldKind::Sources);
    Field("name", P.Name, FieldKind::Name);
    Field("at", P.Place, FieldKind::Place);
  }
  static void members(auto &P, auto Field) {
    Field("type", P.Type);
    attributes(P, Field);
  }
};

struct Function {
  /// Who can call the function, besides the calls in the program.
  enum class Callers : uint8_t {
    Visible,  ///< Nobody, unless its address escapes.
    External, ///< Code in other files.
    Indirect, ///< Code that is not in the program, in a way not understood.
    Main,
    Startup, ///< It initializes a global.
  };
  /// What a call does when its body is not followed.
  enum class Effects : uint8_t {
    Arbitrary, ///< It may keep its arguments and change whatever escaped.
    Library,   ///< As Arbitrary, but it is no device query and no opt-in.
    Contained, ///< It changes only what its arguments point to.
    Cuda,      ///< As Contained, and kernels may have run when it returns.
    CudaLater, ///< As Cuda, and it may use its arguments after it has returned.
  };

  std::string Name;
  /// The linkage name, if another file can define or call the function.
  std::string Symbol;
  Callers CalledBy = Callers::Visible;
  Effects CallEffects = Effects::Arbitrary;
  /// Sources that the result of an unfollowed call has in any case.
  uint8_t ResultSources = FromConstants;
  /// The result is an error code, in which zero means success.
  bool ReturnsStatus = false;
  bool MayThrow = false;
  bool NeverReturns = false;
  /// As setjmp() does.
  bool ReturnsTwice = false;
  /// It is library code for messages, clocks or locks.
  bool IsHousekeeping = false;
  /// It is library code that runs project code which may throw or end the
  /// program: `std::transform(first, last, out, checkTile)`.
  bool RunsOwnCheck = false;
  /// Code that the program leaves out calls it, or takes its address.
  bool HasUnlistedCaller = false;
  /// The source of another function names it, if only in code that is turned
  /// off.
  bool IsNamed = false;
  /// It is assigned to a field, as C makes a method:
  /// `layer.forward = forward_softmax;`
  bool IsAssignedToField = false;
  /// It is made from a template, as each of a long list may be.
  bool IsInstantiation = false;
  /// The linker may replace it with another file's copy.
  bool IsInline = false;
  /// The linker may replace it with a function that does something else.
  bool IsWeak = false;
  /// The real compiler may have read other code here, so nothing that the
  /// function does is certain.
  bool IsDoubtful = false;
  /// Arrive in the first registers. The address for a returned struct comes
  /// first, then `this`; a struct is passed as the address of a copy.
  std::vector<Parameter> Parameters;
  uint32_t NumRegisters = 0;
  /// The first is the entry. Empty if the body is not in the program.
  std::vector<Block> Blocks;

  static void attributes(auto &F, auto Field) {
    Field("name", F.Name);
    Field("symbol", F.Symbol);
    Field("callers", F.CalledBy);
    Field("effects", F.CallEffects);
    Field("result_from", F.ResultSources, FieldKind::Sources);
    Field("returns_status", F.ReturnsStatus);
    Field("may_throw", F.MayThrow);
    Field("never_returns", F.NeverReturns);
    Field("returns_twice", F.ReturnsTwice);
    Field("housekeeping", F.IsHousekeeping);
    Field("runs_own_check", F.RunsOwnCheck);
    Field("unlisted_caller", F.HasUnlistedCaller);
    Field("named", F.IsNamed);
    Field("assigned_to_field", F.IsAssignedToField);
    Field("instantiation", F.IsInstantiation);
    Field("inline", F.IsInline);
    Field("weak", F.IsWeak);
    Field("doubtful", F.IsDoubtful);
  }
  static void members(auto &F, auto Field) {
    attributes(F, Field);
    Field("parameters", F.Parameters);
    Field("registers", F.NumRegisters);
    Field("blocks", F.Blocks);
  }
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(Function::Callers);
llvm::ArrayRef<llvm::StringLiteral> enumNames(Function::Effects);

struct Global {
  std::string Name;
  /// A function that takes its address and initializes it, if it needs one.
  uint32_t Initializer = NoIndex;
  /// The linkage name, if another file can define or use the global.
  std::string Symbol;
  /// It starts as zeros, and then as Initializer leaves it.
  bool HasInitialValue = false;
  /// Its file alone shows that it never changes.
  bool IsConstant = false;
  /// Code that the program leaves out may write it.
  bool HasUnlistedWriter = false;
  /// It starts with a pointer to elements that are constant if it is.
  bool IsContainer = false;

  static void members(auto &G, auto Field) {
    Field("name", G.Name);
    Field("symbol", G.Symbol);
    Field("initializer", G.Initializer, FieldKind::Function);
    Field("initialized", G.HasInitialValue);
    Field("constant", G.IsConstant);
    Field("unlisted_writer", G.HasUnlistedWriter);
    Field("container", G.IsContainer);
  }
};

} // namespace occupancy

#endif
