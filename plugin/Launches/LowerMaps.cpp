//===- LowerMaps.cpp - map and set, with constant keys --------------------===//
//
// A map is held as a pointer to slots, or as null while it is empty. A slot is
// a bool that says whether its key is present, and then the entry. An iterator
// points to an entry, and end() to that of slot 0.
//
// Each use becomes
//
//   if (Slot = map_slot Map, Key) <the model>
//   else <a call that is not followed>
//
// The interpreter always decides this branch. So a key or a map that is not
// known loses the whole map, as a member with no model does.
//
//===----------------------------------------------------------------------===//

#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "Library/Models.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace occupancy;

constexpr int64_t EntryOffset = 8, IteratorBytes = 8;
constexpr uint64_t MaxListedEntries = 64;

static bool isText(QualType Type) {
  const clang::Type *Character = Type->getPointeeOrArrayElementType();
  return isString(Type) ||
         (Character != Type.getTypePtr() && Character->isCharType());
}

/// With `less<char>` for ints, or a comparison of the user's, two keys may be
/// one.
static bool tellsAllKeysApart(QualType Policy, QualType Key) {
  if (!isStandard(Policy, "less") && !isStandard(Policy, "hash") &&
      !isStandard(Policy, "equal_to"))
    return false;
  if (!heldType(Policy)->isVoidType() &&
      !ASTContext::hasSameUnqualifiedType(heldType(Policy), Key))
    return false;
  const EnumDecl *Enum = Key->getAsEnumDecl();
  if (!Enum)
    return true;
  auto IsOverloaded = [&](OverloadedOperatorKind Operator) {
    DeclarationName Name =
        Enum->getASTContext().DeclarationNames.getCXXOperatorName(Operator);
    return llvm::any_of(Enum->getEnclosingNamespaceContext()->lookup(Name),
                        [&](const NamedDecl *D) {
                          const FunctionDecl *Overload = D->getAsFunction();
                          return Overload && Overload->getNumParams() &&
                                 Overload->getParamDecl(0)
                                         ->getType()
                                         .getNonReferenceType()
                                         ->getAsEnumDecl() == Enum;
                        });
  };
  return Policy->getAsCXXRecordDecl()->getTemplateSpecializationKind() !=
             TSK_ExplicitSpecialization &&
         llvm::none_of(std::array{OO_Less, OO_EqualEqual, OO_Spaceship},
                       IsOverloaded);
}

class FunctionLowering::MapLowering {
public:
  MapLowering(FunctionLowering &F, const LibraryUse &Use) : F(F), Use(Use) {}
  std::optional<Register> run();

private:
  /// An argument, or a member of one.
  struct Object {
    Register Address;
    QualType Type;
  };
  /// A key, and for a map its value.
  using Entry = SmallVector<Object, 2>;

  bool readTypes();
  bool canInitialize(QualType To, QualType From) const;
  Register scalarFor(QualType To, Object From);
  void initialize(Object To, Object From);
  Entry partsOf(Object Whole);
  std::optional<Entry> entryOf(Entry Arguments);

  /// Goes on only if the slot is known.
  Register slotAt(Register Key, int64_t Bytes);
  Register slotOf(Object Key) {
    return slotAt(scalarFor(Types[0], Key), EntryOffset + EntryBytes);
  }
  Register end() { return entryIn(slotAt(F.constant(0, Int32Type), 0)); }
  Register entryIn(Register Slot) { return F.offset(Slot, EntryOffset); }
  Register isPresent(Register Slot) { return F.loadAt(Slot, BoolType); }
  void ifAbsent(Register Slot, llvm::function_ref<void()> Emit);
  /// A value that \p Parts leave out is zero or empty.
  void addIfAbsent(Register Slot, const Entry &Parts);

  std::optional<Register> construct();
  std::optional<Register> lookUp();
  std::optional<Register> insert();

  FunctionLowering &F;
  const LibraryUse &Use;
  /// Of the key, and for a map of the value.
  SmallVector<QualType, 2> Types;
  QualType EntryType;
  int64_t EntryBytes = 0;
  Entry Arguments;
  /// The blocks that are reached if a slot is not known.
  SmallVector<uint32_t> WithoutSlot;
};

bool FunctionLowering::MapLowering::readTypes() {
  const CXXRecordDecl &Class = *cast<CXXMethodDecl>(Use.Callee).getParent();
  QualType Map = F.Context.getCanonicalTagType(&Class);
  Types = {heldType(Map)};
  if (Class.getName().ends_with("map"))
    Types.push_back(heldType(Map, 1));
  QualType Policy;
  for (unsigned At = Types.size(); !(Policy = heldType(Map, At)).isNull(); ++At)
    if (isStandard(Policy, "allocator"))
      EntryType = heldType(Policy);
    else if (!tellsAllKeysApart(Policy, Types[0]))
      return false;
  if (EntryType.isNull() || !F.sizeOf(EntryType))
    return false;
  EntryBytes = F.Context.getTypeSizeInChars(EntryType).getQuantity();
  return !F.Builder.hasMemberThatMatters(Class) &&
         (isString(Types[0]) || (Types[0]->isIntegralOrEnumerationType() &&
                                 F.isComputed(Types[0]))) &&
         (isString(Types.back()) ||
          Types.back().isTriviallyCopyableType(F.Context));
}

bool FunctionLowering::MapLowering::canInitialize(QualType To,
                                                  QualType From) const {
  auto IsNumber = [&](QualType Type) {
    return Type->isArithmeticType() && F.isComputed(Type);
  };
  return isString(To) ? isText(From)
                      : (IsNumber(To) && IsNumber(From)) ||
                            ASTContext::hasSameUnqualifiedType(To, From);
}

Register FunctionLowering::MapLowering::scalarFor(QualType To, Object From) {
  if (From.Type->isArrayType())
    return From.Address;
  Register Value = F.loadAt(From.Address, F.typeOf(From.Type));
  return isString(To) || ASTContext::hasSameUnqualifiedType(To, From.Type)
             ? Value
             : F.convert(Value, From.Type, To);
}

void FunctionLowering::MapLowering::initialize(Object To, Object From) {
  if (livesInMemory(To.Type) && !isString(To.Type))
    F.copyBytes(To.Address, From.Address, F.sizeOf(To.Type));
  else
    F.storeAt(To.Address, F.typeOf(To.Type), scalarFor(To.Type, From));
}

FunctionLowering::MapLowering::Entry
FunctionLowering::MapLowering::partsOf(Object Whole) {
  if (!isStandard(Whole.Type, "pair"))
    return {Whole};
  Entry Parts;
  for (const FieldDecl *Field : Whole.Type->getAsRecordDecl()->fields())
    Parts.push_back(
        {F.offset(Whole.Address, F.Context.getFieldOffset(Field) / 8),
         Field->getType()});
  return Parts;
}

std::optional<FunctionLowering::MapLowering::Entry>
FunctionLowering::MapLowering::entryOf(Entry Given) {
  Entry Parts = Given.size() == 1 ? partsOf(Given[0]) : Given;
  if (!llvm::equal(Types, Parts, [&](QualType Type, const Object &Part) {
        return canInitialize(Type, Part.Type);
      }))
    return std::nullopt;
  return Parts;
}

Register FunctionLowering::MapLowering::slotAt(Register Key, int64_t Bytes) {
  Register Slot = F.emit(
      {.Op = Opcode::MapSlot, .Operands = {Use.Object, Key}, .Bytes = Bytes});
  WithoutSlot.push_back(F.branch(F.castTo(BoolType, Slot)));
  return Slot;
}

void FunctionLowering::MapLowering::ifAbsent(Register Slot,
                                             llvm::function_ref<void()> Emit) {
  F.emitIf(F.arithmetic(Opcode::Equal, BoolType, isPresent(Slot),
                        F.constant(0, BoolType)),
           Emit);
}

void FunctionLowering::MapLowering::addIfAbsent(Register Slot,
                                                const Entry &Parts) {
  ifAbsent(Slot, [&] {
    F.storeAt(Slot, BoolType, F.constant(1, BoolType));
    Entry Stored = partsOf({entryIn(Slot), EntryType});
    for (auto [To, From] : llvm::zip(Stored, Parts))
      initialize(To, From);
    if (Parts.size() < Types.size() && isString(Types[1]))
      F.storeAt(Stored[1].Address, AddressType, F.textAddress(""));
  });
}

std::optional<Register> FunctionLowering::MapLowering::construct() {
  const Expr *From = Use.Arguments.empty() ? nullptr : Use.Arguments[0];
  Register Null = F.constant(0, AddressType);
  if (cast<CXXConstructorDecl>(Use.Callee).isMoveConstructor()) {
    F.storeAt(Use.Object, AddressType, F.loadAt(F.value(From), AddressType));
    F.storeAt(F.value(From), AddressType, Null);
    return Use.Object;
  }
  const auto *List = dyn_cast_or_null<CXXStdInitializerListExpr>(
      From ? From->IgnoreImplicit() : nullptr);
  uint64_t Length =
      List ? F.Context.getAsConstantArrayType(List->getSubExpr()->getType())
                 ->getZExtSize()
           : 0;
  if ((From && !List) || Length > MaxListedEntries)
    return std::nullopt;
  F.storeAt(Use.Object, AddressType, Null);
  for (uint64_t Index = 0; Index != Length; ++Index) {
    Entry Parts = partsOf(
        {F.offset(F.loadAt(F.value(From), AddressType), Index * EntryBytes),
         EntryType});
    addIfAbsent(slotOf(Parts[0]), Parts);
  }
  return Use.Object;
}

std::optional<Register> FunctionLowering::MapLowering::lookUp() {
  Model Meaning = Use.Row.Meaning;
  if (Arguments.size() != 1 ||
      !ASTContext::hasSameUnqualifiedType(Arguments[0].Type, Types[0]) ||
      (Meaning == Model::MapElement && !isString(Types[1]) &&
       !Types[1].isTrivialType(F.Context)))
    return std::nullopt;
  Register Slot = slotOf(Arguments[0]);
  switch (Meaning) {
  case Model::MapElement:
    addIfAbsent(Slot, Arguments);
    return partsOf({entryIn(Slot), EntryType})[1].Address;
  case Model::MapCheckedElement:
    ifAbsent(Slot, [&] {
      F.finish(Block::Exit::Throw);
      F.Current = F.newBlock();
    });
    return partsOf({entryIn(Slot), EntryType})[1].Address;
  case Model::MapFind: {
    Register Found = F.temporaryHolding(entryIn(Slot), AddressType);
    ifAbsent(Slot, [&] { F.storeAt(Found, AddressType, end()); });
    return Found;
  }
  default: {
    Register Count = F.castTo(F.typeOf(Use.Whole.getType()), isPresent(Slot));
    if (Meaning == Model::MapErase)
      F.emitEffect({.Op = Opcode::ZeroBytes,
                    .Operands = {Slot},
                    .Bytes = EntryOffset + EntryBytes});
    return Count;
  }
  }
}

std::optional<Register> FunctionLowering::MapLowering::insert() {
  std::optional<Entry> Parts = entryOf(Arguments);
  if (!Parts || !isStandard(Use.Whole.getType(), "pair"))
    return std::nullopt;
  Register Slot = slotOf(Parts->front());
  Register Outcome = F.temporaryHolding(entryIn(Slot), AddressType);
  F.storeAt(F.offset(Outcome, IteratorBytes), BoolType,
            F.arithmetic(Opcode::Equal, BoolType, isPresent(Slot),
                         F.constant(0, BoolType)));
  addIfAbsent(Slot, *Parts);
  return Outcome;
}

std::optional<Register> FunctionLowering::MapLowering::run() {
  Model Meaning = Use.Row.Meaning;
  if (!readTypes())
    return std::nullopt;
  // A string that is moved from would have to be lost.
  for (const Expr *Argument : Use.Arguments)
    if (Meaning != Model::ConstructMap) {
      if (!Argument->isGLValue() ||
          (Argument->isXValue() &&
           !Argument->getType().isTriviallyCopyableType(F.Context) &&
           !isa<MaterializeTemporaryExpr>(Argument->IgnoreParens())))
        return std::nullopt;
      Arguments.push_back({F.value(Argument), Argument->getType()});
    }
  std::optional<Register> Modelled =
      Meaning == Model::ConstructMap ? construct()
      : Meaning == Model::MapEnd     ? F.temporaryHolding(end(), AddressType)
      : Meaning == Model::MapInsert  ? insert()
                                     : lookUp();
  if (!Modelled || WithoutSlot.empty())
    return Modelled;

  Register Result = F.Out.NumRegisters++;
  uint32_t After = F.newBlock(), Unfollowed = F.newBlock();
  F.emitCopy(Result, *Modelled);
  F.finish(Block::Exit::Jump, NoIndex, After);
  for (uint32_t From : WithoutSlot) {
    F.Current = From;
    F.finish(Block::Exit::Jump, NoIndex, Unfollowed);
  }
  F.Current = Unfollowed;
  F.emitCopy(Result, F.emitCall(Use.Whole, &Use.Callee, NoIndex, Use.Object,
                                cast<CXXMethodDecl>(Use.Callee).isConst(),
                                Use.Arguments));
  F.finish(Block::Exit::Jump, NoIndex, After);
  F.Current = After;
  return Result;
}

std::optional<Register> FunctionLowering::lowerMap(const LibraryUse &Use) {
  return MapLowering(*this, Use).run();
}

static bool isMapIterator(const Expr *E) {
  const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
  return Class && outermostNamespace(*Class) == "std" &&
         llvm::is_contained({"_Rb_tree_iterator", "_Rb_tree_const_iterator",
                             "_Node_iterator_base"},
                            Class->getName());
}

std::optional<Register>
FunctionLowering::compareMapIterators(const LibraryUse &Use) {
  OverloadedOperatorKind Operator = Use.Callee.getOverloadedOperator();
  if ((Operator != OO_EqualEqual && Operator != OO_ExclaimEqual) ||
      !llvm::all_of(Use.Arguments, isMapIterator))
    return std::nullopt;
  auto Position = [&](const Expr *Of) {
    return loadAt(value(Of), AddressType);
  };
  return lowerOperator(Operator == OO_EqualEqual ? BO_EQ : BO_NE,
                       Position(Use.Arguments[0]), Context.VoidPtrTy,
                       Position(Use.Arguments[1]), Context.VoidPtrTy,
                       Context.BoolTy);
}
