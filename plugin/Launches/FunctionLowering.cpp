//===- FunctionLowering.cpp - Emitting instructions -----------------------===//

#include "Launches/FunctionLowering.h"
#include "Cuda/DeviceProperty.h"
#include "Library/CallNames.h"

using namespace clang;
using namespace occupancy;

FunctionLowering::FunctionLowering(ProgramBuilder &Builder,
                                   const ValueDecl &Definition, uint32_t Index,
                                   Function &Out)
    : Builder(Builder), Context(Builder.Context), Definition(Definition),
      Index(Index), Out(Out) {}

bool FunctionLowering::readsLocals(const Stmt &S) {
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    return Lambda->capture_size() != 0;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&S)) {
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    return isa<BindingDecl>(Reference->getDecl()) ||
           (Variable && Variable->hasLocalStorage() &&
            !Reference->isNonOdrUse());
  }
  return isa<CXXThisExpr>(S) ||
         llvm::any_of(S.children(), [](const Stmt *Child) {
           return Child && readsLocals(*Child);
         });
}

void FunctionLowering::emitEffect(Instruction I) {
  Out.Blocks[Current].Instructions.push_back(std::move(I));
}

Register FunctionLowering::emit(Instruction I) {
  Register Result = I.Result = Out.NumRegisters++;
  emitEffect(std::move(I));
  return Result;
}

void FunctionLowering::emitCopy(Register To, Register From) {
  emitEffect({.Op = Opcode::Copy, .Result = To, .Operands = {From}});
}

Register FunctionLowering::constant(int64_t Value, ScalarType Type) {
  return emit({.Op = Opcode::Constant, .Type = Type, .Number = Value});
}

Register FunctionLowering::arithmetic(Opcode Op, ScalarType Type, Register A,
                                      Register B) {
  return emit({.Op = Op, .Type = Type, .Operands = {A, B}});
}

Register FunctionLowering::castTo(ScalarType Type, Register Value) {
  return emit({.Op = Opcode::Cast, .Type = Type, .Operands = {Value}});
}

Register FunctionLowering::unknown(ScalarType Type, uint8_t Sources,
                                   StringRef Name) {
  return emit({.Op = Opcode::Unknown,
               .Type = Type,
               .Sources = Sources,
               .Name = Name.empty() ? NoIndex : Builder.name(Name)});
}

void FunctionLowering::clobber(Register Address, StringRef What) {
  emitEffect({.Op = Opcode::Clobber,
              .Operands = {Address},
              .Name = Builder.name(What)});
}

void FunctionLowering::clobberBytes(Register Address, int64_t Bytes,
                                    StringRef What) {
  clobber(emit({.Op = Opcode::Offset, .Operands = {Address}, .Bytes = Bytes}),
          What);
}

void FunctionLowering::clobberEscaped(StringRef By) {
  emitEffect({.Op = Opcode::ZeroBytes,
              .Operands = {lost(AddressType, By)},
              .Bytes = 1});
}

void FunctionLowering::storeAt(Register Address, ScalarType Type,
                               Register Value) {
  emitEffect({.Op = Opcode::Store, .Type = Type, .Operands = {Address, Value}});
}

void FunctionLowering::copyBytes(Register To, Register From, int64_t Bytes) {
  emitEffect({.Op = Opcode::CopyBytes, .Operands = {To, From}, .Bytes = Bytes});
}

Register FunctionLowering::textAddress(StringRef Text) {
  // Longer ones are messages, which no program compares.
  constexpr size_t MaxTextBytes = 40;
  if (Text.size() > MaxTextBytes && !announcesFallback(Text) &&
      !describesMachine(Text))
    return emit({.Op = Opcode::GlobalAddress,
                 .Target = Builder.longText(),
                 .IsReadOnly = true});
  return emit({.Op = Opcode::TextAddress, .Name = Builder.name(Text)});
}

void FunctionLowering::nameAfter(const Expr &E) {
  uint32_t Place = Builder.Places.ownPlace(E.getBeginLoc());
  if (Place == NoIndex)
    return;
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  E.IgnoreParenImpCasts()->printPretty(OS, nullptr, Policy);
  constexpr size_t MaxNameBytes = 80;
  Instruction &Last = Out.Blocks[Current].Instructions.back();
  if (Text.size() <= MaxNameBytes)
    Last.Name = Builder.name(Text);
  if (Last.Place == NoIndex)
    Last.Place = Place;
}

Register FunctionLowering::deviceProperty(unsigned Property, ScalarType Type,
                                          SourceLocation Where) {
  return emit({.Op = Opcode::DeviceProperty,
               .Type = Type,
               .Name = Builder.name(deviceProperties()[Property].Field),
               .Place = Builder.Places.ownPlace(Where)});
}

Register FunctionLowering::offset(Register Address, int64_t Bytes) {
  return emit({.Op = Opcode::Offset, .Operands = {Address}, .Number = Bytes});
}

Register FunctionLowering::loadAt(Register Address, ScalarType Type,
                                  uint8_t Sources) {
  return emit({.Op = Opcode::Load,
               .Type = Type,
               .Operands = {Address},
               .Sources = Sources});
}

ScalarType FunctionLowering::typeOf(QualType Type) const {
  if (Type->isBooleanType())
    return BoolType;
  if (Type->isIncompleteType() ||
      !(Type->isIntegralOrEnumerationType() || Type->isRealFloatingType()))
    return AddressType;
  bool IsFloat = Type->isSpecificBuiltinType(BuiltinType::Float) ||
                 Type->isSpecificBuiltinType(BuiltinType::Double);
  return {uint8_t(std::min<uint64_t>(Context.getTypeSize(Type), 64)),
          IsFloat || Type->isSignedIntegerOrEnumerationType(), IsFloat};
}

int64_t FunctionLowering::sizeOf(QualType Type) const {
  if (Type->isIncompleteType() || Type->isFunctionType() ||
      Type->isDependentType() || !Type->isConstantSizeType())
    return 0;
  // Tail padding may hold the members of a derived class.
  return Context.getTypeInfoDataSizeInChars(Type).Width.getQuantity();
}
