//===- Program.h - The launch program ---------------------------*- C++ -*-===//
//
// The host code that can affect a launch, in a small IR that knows nothing of
// Clang or of any GPU. Functions are graphs of blocks over mutable registers; a
// register holds an integer or an address. Structs live in memory, at the
// offsets that the compiler gave their members. Floating-point values are not
// computed, only traced to what they derive from.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_RECORD_PROGRAM_H
#define OCCUPANCY_GUARD_RECORD_PROGRAM_H

#include "Record/Finding.h"
#include "llvm/ADT/SmallVector.h"

namespace occupancy {

using Register = uint32_t;
constexpr uint32_t NoIndex = ~0u;

/// An integer type. An address is 64 unsigned bits; a bool is one.
struct IntType {
  uint8_t Bits = 64;
  bool IsSigned = false;

  bool operator==(const IntType &) const = default;
};
constexpr IntType BoolType{1, false}, Int32Type{32, true},
    UInt32Type{32, false}, AddressType{64, false};

/// What an unknown value derives from, as a bit set. It decides whether a
/// condition on the value can be a test of the device.
enum Source : uint8_t {
  /// Error codes and the like: testing one is error handling.
  FromStatus = 0,
  /// The function's own data: its parameters and what they lead to.
  FromData = 1,
  /// A device query, or a global or unseen call that could hide one.
  FromDevice = 2,
  /// A value that the analysis lost track of.
  FromImprecision = 4,
  /// Memory that outlives the call, and so can remember an earlier one.
  FromStorage = 8,
};

/// In the comments, a, b and c are the operands and N is the immediate.
enum class Opcode : uint8_t {
  Constant, ///< N
  Unknown,  ///< Some value, derived from the operands and from the Sources N.
  Copy,     ///< a
  Cast,     ///< a, converted as C++ does.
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

  LocalAddress,    ///< Of the function's local object N.
  GlobalAddress,   ///< Of Program::Globals[N].
  FunctionAddress, ///< Of Program::Functions[N].
  KernelAddress,   ///< Of Program::Kernels[N].
  Allocate,        ///< A new heap object.
  Offset,     ///< The address a plus N bytes; a Size confines it to a member.
  Element,    ///< Element b, of Size bytes, of the N (or 0) at address a.
  Load,       ///< From the address a; if unknown, also from the Sources N.
  Store,      ///< b, to the address a. N is 1 for a floating-point value.
  CopyBytes,  ///< Size bytes, to the address a from b.
  MoveObject, ///< As CopyBytes, and pointers to b now point to a.
  ZeroBytes,  ///< Size bytes at a.
  Clobber,    ///< The object at a becomes unknown, from the Sources N.
  Escape,     ///< Unseen code can reach what a points to.
  Release,    ///< The lifetime of the local object N ends.

  Call,           ///< Program::Functions[N], with the operands.
  CallIndirect,   ///< The function at a, with the other operands.
  DeviceProperty, ///< The DeviceProperty N.
  RuntimeCall,    ///< The RuntimeFunction N, with the operands.
  Launch,         ///< Program::Sites[N], with the LaunchOperands.
  Last = Launch,
};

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

/// The CUDA runtime calls that launches depend on, with their operands.
enum class RuntimeFunction : uint8_t {
  DeviceAttribute,    ///< result address, attribute
  PtxVersion,         ///< result address
  KernelHandle,       ///< result address, kernel
  SetKernelAttribute, ///< kernel, attribute, value
  KernelAttributes,   ///< result address, kernel
  ActiveBlocks,       ///< result address, kernel, threads, dynamic bytes
  BestBlockSize,      ///< grid address, block address, kernel, bytes, limit
  AvailableShared,    ///< result address, kernel, blocks, threads
  Last = AvailableShared,
};

struct Instruction {
  Opcode Op = Opcode::Unknown;
  /// Of the result, or of the value stored.
  IntType Type;
  Register Result = NoIndex;
  llvm::SmallVector<Register, 2> Operands;
  int64_t Immediate = 0;
  /// Bytes; for a call, the bit set of operands that point to const.
  uint64_t Size = 0;
  /// Index into Program::Places, for a call or a value worth pointing at.
  uint32_t Place = NoIndex;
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
};

struct Parameter {
  IntType Type;
  /// What an unseen caller's argument derives from.
  uint8_t Sources = FromData;
  uint32_t Place = NoIndex;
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
  };

  std::string Name;
  /// The linkage name, if another file can define or call the function.
  std::string Symbol;
  Callers CalledBy = Callers::Visible;
  Effects CallEffects = Effects::Arbitrary;
  /// Sources that the result of an unfollowed call has in any case.
  uint8_t ResultSources = FromStatus;
  /// The result is an error code, whatever the arguments are.
  bool ReturnsStatus = false;
  bool MayThrow = false;
  /// The real compiler may have read other code here, so nothing that the
  /// function does is certain.
  bool IsDoubtful = false;
  /// Arrive in the first registers. The address for a returned struct comes
  /// first, then `this`; a struct is passed as the address of a copy.
  std::vector<Parameter> Parameters;
  uint32_t NumRegisters = 0;
  /// The first is the entry. Empty if the body is not in the program.
  std::vector<Block> Blocks;
};

struct Global {
  std::string Name;
  /// For a global that never changes: a function that takes its address and
  /// initializes it.
  uint32_t Initializer = NoIndex;
  /// The linkage name, if another file can define or use the global.
  std::string Symbol;
};

/// A Location with its file as an index into Program::Files.
struct Place {
  uint32_t File = 0, Line = 0, Column = 0;
  bool IsThirdParty = false;
  /// Index into Program::Suppressions, for a launch or a call.
  uint32_t Suppression = NoIndex;
};

/// What the `occupancy-guard:` comments at a launch or call say.
struct Suppression {
  /// Bit set of Checks.
  uint32_t IgnoredChecks = 0;
  /// Inclusive ranges of Arch::Sm on which the code runs; empty for all.
  std::vector<std::array<uint32_t, 2>> OnlyOn;
};

struct LaunchSite {
  uint32_t Place = 0;
  LaunchText Text;
  /// Index into Program::Kernels, if the launch names its kernel.
  uint32_t NamedKernel = NoIndex;
  /// Index into Program::Functions.
  uint32_t Owner = 0;
};

/// A kernel as the source declares it.
struct KernelDeclaration {
  /// The name that nvcc would give it, and the one that Clang would.
  std::string Symbol, ClangSymbol;
  /// The host symbol through which Clang-compiled files refer to it.
  std::string StubSymbol;
  /// Of its name in the definition, if there is one.
  uint32_t Place = 0;
  bool IsDefined = false;
  bool IsInternal = false;
  bool HasLaunchBounds = false;
  /// Code that is not in the program takes its address.
  bool IsReferencedOutside = false;
};

/// A file that went into a program, and a hash of its bytes.
struct SourceFile {
  std::string Path;
  uint64_t Hash = 0;
  bool IsThirdParty = false;
};

/// xxh3 of \p Bytes without their annotations, as in SourceFile::Hash.
uint64_t hashContents(llvm::StringRef Bytes);

struct Program {
  /// Every file outside system headers, and those that Places refer to.
  std::vector<SourceFile> Files;
  std::vector<Place> Places;
  std::vector<Suppression> Suppressions;
  std::vector<LaunchSite> Sites;
  std::vector<KernelDeclaration> Kernels;
  std::vector<Global> Globals;
  std::vector<Function> Functions;
  /// Otherwise by Clang.
  bool IsCompiledByNvcc = true;
  /// The Arch::Sm of each entry of __CUDA_ARCH_LIST__.
  std::vector<uint32_t> VirtualArchitectures;
  /// What the program leaves out, parse errors included.
  std::vector<Gap> Gaps;
  /// A hash of the tokens that are not in the bodies of host functions. While
  /// it stays the same, so do the compiled kernels.
  uint64_t DeviceCodeHash = 0;

  Location location(uint32_t PlaceIndex) const;

  /// The stored form: compact, since a program can be large.
  std::string encode() const;
  /// Fails on anything that is not a well-formed program.
  static std::optional<Program> decode(llvm::StringRef Text);
};

} // namespace occupancy

#endif
