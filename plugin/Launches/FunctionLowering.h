//===- FunctionLowering.h - A CFG to the launch program ---------*- C++ -*-===//
//
// Every expression lowers to one register: a scalar's value, or the address of
// an lvalue or of a temporary struct or array. Whatever is not understood
// becomes an unknown value, and the addresses that it was given escape.
//
// The members are defined in the Lower*.cpp files, by subject.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_FUNCTIONLOWERING_H
#define OCCUPANCY_GUARD_LAUNCHES_FUNCTIONLOWERING_H

#include "Launches/CudaCalls.h"
#include "Launches/Preconditions.h"
#include "Launches/ProgramBuilder.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/CFG.h"

namespace occupancy {

struct LibraryCall;

/// Whether destroying a \p Type can run the project's code.
bool hasDestructorWithEffects(clang::QualType Type);

inline bool livesInMemory(clang::QualType Type) {
  return Type->isRecordType() || Type->isArrayType();
}

/// `std::move` of a constant only copies it.
inline bool isMovedFrom(const clang::Expr &Argument) {
  return Argument.isXValue() && !Argument.getType().isConstQualified();
}

class FunctionLowering {
public:
  /// \p Definition is a function, or a global whose initializer becomes one.
  FunctionLowering(ProgramBuilder &Builder, const clang::ValueDecl &Definition,
                   uint32_t Index, Function &Out);
  void run();

  /// Whether \p S reads a variable of the function around it.
  static bool readsLocals(const clang::Stmt &S);

private:
  using Expr = clang::Expr;
  using QualType = clang::QualType;
  using ValuesByExpr = llvm::DenseMap<const Expr *, Register>;
  using Registers = llvm::SmallVector<Register, 2>;

  // LowerParameters.cpp
  void lowerParameters();
  /// \p Where is a statement's place, or invalid for the function's start.
  void lowerPreconditionsAt(clang::SourceLocation Where);
  void lowerPrecondition(const Precondition &Test);

  // LowerControlFlow.cpp
  void lowerBlock(const clang::CFGBlock &Source);
  void lowerElement(const clang::CFGElement &Element);

  void lowerStatement(const clang::Stmt &S);
  void lowerTerminator(const clang::CFGBlock &Source);
  void lowerSwitch(const clang::CFGBlock &Source, const clang::SwitchStmt &S);
  void lowerDispatch(const clang::CFGBlock &Source, const clang::CXXTryStmt &S);
  Register valueOfArm(const clang::Expr &Choice, const clang::Expr &Arm);
  void lowerEdge(const clang::CFGBlock &From, const clang::CFGBlock *To,
                 std::optional<bool> Taken = std::nullopt);
  void lowerStaticGuard(const clang::CFGBlock &Source, const clang::VarDecl &D);
  const clang::Stmt &statementOf(const clang::Stmt &S) const;
  uint32_t newBlock();
  void finish(Block::Exit Terminator, Register Operand = NoIndex,
              llvm::ArrayRef<uint32_t> Successors = {});
  /// Continues in the arm for true, and returns the arm for false.
  uint32_t branch(Register Condition);
  /// What \p Emit adds runs only if \p Condition holds.
  void emitIf(Register Condition, llvm::function_ref<void()> Emit);
  void throwIf(Register Condition);
  /// \p Value is a pointer or a bool, of type \p Type.
  void throwUnless(Register Value, ScalarType Type);

  // LowerExpressions.cpp
  Register value(const Expr *E);
  Register lowerExpression(const Expr &E);
  Register lowerCast(const clang::CastExpr &E);
  /// To a base class or to a derived one.
  Register lowerClassCast(const clang::CastExpr &E);
  Register lowerUnary(const clang::UnaryOperator &E);
  Register lowerBinary(const clang::BinaryOperator &E);
  Register lowerOperator(clang::BinaryOperatorKind Kind, Register A,
                         QualType AType, Register B, QualType BType,
                         QualType ResultType);
  std::optional<Register> tryConstant(const Expr &E);
  Register convert(Register Value, QualType From, QualType To);
  /// Whether values of \p Type are computed, as opposed to lost.
  bool isComputed(QualType Type) const;
  Register notUnderstood(const Expr &E);

  // LowerDefaults.cpp
  /// \p E is a default argument or a member's default initializer.
  Register lowerDefault(const Expr &E);
  /// If \p E is a ?:, && or || in one of those.
  std::optional<Register> lowerChoiceInDefault(const Expr &E);

  // LowerObjects.cpp
  Register lowerReference(const clang::ValueDecl &D, const Expr &E);
  Register lowerMember(const clang::MemberExpr &E);
  std::optional<Register> lowerDeviceProperty(const Expr &E);
  Register lowerDeviceArray(const Expr &E, const clang::FieldDecl &Field);
  Register lowerAggregate(const Expr &E, llvm::ArrayRef<Expr *> Elements);
  Register lowerLambda(const clang::LambdaExpr &E);
  /// Whether \p D is the very object that the function returns, as a compiler
  /// may make it in `Guard G; return G;`.
  bool isBuiltInResult(const clang::VarDecl &D) const;
  /// Whether \p S is the `return` of such an object.
  bool returnsInPlace(const clang::Stmt &S) const;
  void lowerDeclaration(const clang::VarDecl &D);
  void lowerMemberInitializer(const clang::CXXCtorInitializer &Initializer);
  void initializeGlobal(const clang::VarDecl &D);
  void initialize(Register Address, QualType Type, const Expr &Init,
                  uint32_t Place = NoIndex);
  Register load(const Expr &LValue);
  bool isReadInItsArms(const Expr &E) const;
  void loseBitField(Register Address, const clang::FieldDecl &Field);
  void storeScalar(Register Address, QualType Type, Register Value,
                   uint32_t Place);
  void assign(const Expr &LValue, Register Value);
  Register fieldAddress(Register Object, const clang::FieldDecl &Field);
  Register localAddress(const clang::ValueDecl &D);
  /// Of a local or a parameter, wherever it lives.
  Register addressOf(const clang::VarDecl &Local);
  Register temporary();
  Register temporaryHolding(Register Value, ScalarType Type);

  // LowerAllocations.cpp
  Register lowerNew(const clang::CXXNewExpr &E);
  void lowerDelete(const clang::CXXDeleteExpr &E);
  Register memoryFor(const clang::CXXNewExpr &E);
  /// Null if no machine has room for \p Count objects of type \p Element.
  Register allocateArray(Register Count, QualType Element);
  /// Calls the program's own `operator new` or `operator delete` for \p E.
  Register callAllocator(const Expr &E, const clang::FunctionDecl &Operator,
                         Registers Arguments);

  // LowerDestructors.cpp
  void lowerDestruction(const clang::CFGAutomaticObjDtor &Element);
  /// The members and bases, at the end of a destructor.
  void destroyParts(const clang::CXXRecordDecl &Class);
  void destroyKeptBy(const clang::VarDecl &Keeper);
  void destroy(Register Object, QualType Type);
  void destroyIfAlive(const Expr &Temporary, Register IsAlive);
  void destroyUnseen(Register Object, QualType Type);
  /// What throwing, deleting and the end of a full expression do.
  void lowerImplicitEffects(const Expr &E);

  // LowerUnwinding.cpp
  uint32_t handlerOf(const clang::Stmt &S) const;
  /// A handler that runs what \p Destroy emits, and throws on to \p Next.
  uint32_t newCleanup(uint32_t Next, llvm::function_ref<void()> Destroy);
  void destroyWhenUnwinding(const clang::VarDecl &Object);
  void destroyWhenUnwinding(const Expr &Temporary, Register IsAlive);
  /// For a member or a base that the constructor has finished.
  void destroyPartWhenUnwinding(Register Part, QualType Type);

  // LowerCalls.cpp
  Register lowerCall(const clang::CallExpr &E);
  std::optional<Register> lowerKnownCall(const clang::CallExpr &E,
                                         const clang::FunctionDecl &Callee);
  void constructUnseen(const clang::CXXConstructorDecl &Constructor);
  Register lowerConstruction(const clang::CXXConstructExpr &E);
  /// Calls the method \p Callee with this function's own arguments, on a new
  /// object, which it returns.
  Register forwardParameters(const clang::FunctionDecl &Callee);
  Register emitCall(const Expr &E, const clang::FunctionDecl *Callee,
                    Register Target, Register Object, bool ObjectIsConst,
                    llvm::ArrayRef<const Expr *> Arguments);

  // LowerLibraryCalls.cpp
  /// A call or a construction, with the object that it is for.
  struct LibraryUse {
    const Expr &Whole;
    const clang::FunctionDecl &Callee;
    const LibraryCall &Row;
    Register Object;
    llvm::ArrayRef<const Expr *> Arguments;
  };
  /// Nothing, and no effect, if the model does not cover this overload.
  std::optional<Register>
  lowerLibraryCall(const Expr &E, const clang::FunctionDecl &Callee,
                   Register Object, llvm::ArrayRef<const Expr *> Arguments);
  std::optional<Register> lowerMath(const LibraryUse &Use);
  std::optional<Register> lowerText(const LibraryUse &Use);
  Register lowerMapping(const clang::Expr &Length);
  Register lowerAllocation(const LibraryUse &Use);
  std::optional<Register> textOf(const Expr &E);
  const Expr &nameOfParsed(const LibraryUse &Use) const;
  Register scalarOf(const Expr &Argument);

  // LowerInputs.cpp
  std::optional<Register> lowerInput(const LibraryUse &Use);
  std::optional<Register> lowerExtraction(const LibraryUse &Use);
  Register lowerGetopt(const LibraryUse &Use);
  void readInput(Register Address, QualType Type, const Expr &Named,
                 Registers From, uint8_t Sources = FromConstants);
  void readBytes(const Expr &Buffer, llvm::ArrayRef<const Expr *> Factors);

  // LowerContainers.cpp
  std::optional<Register> lowerVector(const LibraryUse &Use);
  Register copyArgumentList(const LibraryUse &Use);
  std::optional<Register> fillVector(const LibraryUse &Use, QualType Element);
  /// How many elements \p Arguments stand for, if they are a range, a count
  /// and a value, or one value.
  std::optional<Register> countElements(llvm::ArrayRef<const Expr *> Arguments,
                                        QualType Element);
  void loseElements(Register Vector);
  std::optional<Register> lowerSharedPointer(const LibraryUse &Use);
  std::optional<Register> lowerAtomic(const LibraryUse &Use);
  std::optional<Register> lowerCallOnce(const LibraryUse &Use);
  /// Calls \p Construct, an allocator's construct(), for \p Address.
  void constructAt(const clang::FunctionDecl &Construct, Register Address,
                   const LibraryUse &Use);

  // LowerMaps.cpp
  class MapLowering;
  std::optional<Register> lowerMap(const LibraryUse &Use);
  std::optional<Register> compareMapIterators(const LibraryUse &Use);

  // LowerVirtualCalls.cpp
  void installVirtualTable();
  Register virtualCallee(const clang::CXXMethodDecl &Method, Register Object);

  // LowerLaunches.cpp
  Register lowerChevrons(const clang::CUDAKernelCallExpr &E);
  Register lowerApiCall(const clang::CallExpr &E, const ApiCall &Api);
  void appendApiOperand(const clang::CallExpr &E, llvm::StringRef Spec,
                        Registers &Operands);
  /// Launches if \p E, an indirect call, is of \p Api.
  Register lowerApiPointerCall(const clang::CallExpr &E,
                               const clang::FunctionDecl &Api);
  void shareKernelArguments(llvm::ArrayRef<const Expr *> Arguments);
  uint32_t siteOf(const clang::CallExpr &E);

  // FunctionLowering.cpp
  Register emit(Instruction I);
  void emitEffect(Instruction I);
  void emitCopy(Register To, Register From);
  Register constant(int64_t Value, ScalarType Type);
  Register arithmetic(Opcode Op, ScalarType Type, Register A, Register B);
  Register castTo(ScalarType Type, Register Value);
  /// A status or a value of the device, by \p Sources.
  Register unknown(ScalarType Type, uint8_t Sources, llvm::StringRef Name = "");
  /// \p What completes "... is not followed".
  Register lost(ScalarType Type, llvm::StringRef What) {
    return unknown(Type, FromLoss, What);
  }
  void clobber(Register Address, llvm::StringRef What);
  void clobberBytes(Register Address, int64_t Bytes, llvm::StringRef What);
  /// Loses whatever unseen code can reach.
  void clobberEscaped(llvm::StringRef By);
  void storeAt(Register Address, ScalarType Type, Register Value);
  void copyBytes(Register To, Register From, int64_t Bytes);
  Register textAddress(llvm::StringRef Text);
  /// Gives the last instruction the spelling and the place of \p E, by which an
  /// input is shown, if \p E is the project's own code.
  void nameAfter(const Expr &E);
  Register deviceProperty(unsigned Property, ScalarType Type,
                          clang::SourceLocation Where = {});
  Register offset(Register Address, int64_t Bytes);
  Register loadAt(Register Address, ScalarType Type,
                  uint8_t Sources = FromConstants);
  ScalarType typeOf(QualType Type) const;
  int64_t sizeOf(QualType Type) const;

  ProgramBuilder &Builder;
  clang::ASTContext &Context;
  const clang::ValueDecl &Definition;
  uint32_t Index;
  Function &Out;

  std::unique_ptr<clang::ParentMap> Parents;
  uint32_t Current = 0;
  Register This = NoIndex, ResultAddress = NoIndex, ResultValue = NoIndex;
  /// The expressions lowered so far, with the CFG block that holds each.
  llvm::DenseMap<const Expr *, std::pair<Register, const clang::CFGBlock *>>
      Values;
  /// The same, for this use of the default that is being lowered, if one is.
  ValuesByExpr *ValuesOfDefault = nullptr;
  const clang::CFGBlock *CurrentSource = nullptr;
  /// Where the arms of ?:, && and || leave their value.
  ValuesByExpr Confluences;
  /// The local that holds the result of a ?: which makes an object.
  llvm::DenseMap<const Expr *, uint32_t> ResultsOfChoices;
  /// The block that receives what a statement throws.
  llvm::DenseMap<const clang::Stmt *, uint32_t> Dispatchers;
  /// The same, for what leaves a constructor.
  uint32_t FinishedPartsCleanup = NoIndex;
  llvm::DenseMap<const clang::Decl *, uint32_t> Locals;
  /// Struct parameters, which arrive as addresses.
  llvm::DenseMap<const clang::Decl *, Register> PassedObjects;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  llvm::DenseMap<const clang::CallExpr *, uint32_t> Sites;
  /// The variables that an OpenMP region writes, or has a copy of.
  llvm::DenseSet<const clang::Decl *> WrittenInParallel;
  llvm::SetVector<const clang::Stmt *> Unevaluated;
  /// Those that are still to be lowered.
  llvm::SmallVector<Precondition> Preconditions;
  uint32_t NumLocals = 0;
  llvm::SmallVector<uint32_t> StatementTemporaries;
  /// What lives as long as a local reference or initializer_list does.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const Expr *, 1>>
      KeptTemporaries;
  /// Each with the register that says whether it was made.
  llvm::MapVector<const Expr *, Register> UndestroyedTemporaries;
};

} // namespace occupancy

#endif
