//===- LowerAllocations.cpp - new and delete ------------------------------===//

#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"

using namespace clang;
using namespace occupancy;

Register FunctionLowering::allocateArray(Register Count, QualType Element) {
  return emit({.Op = Opcode::Allocate,
               .Operands = {castTo(SizeType, Count),
                            constant(sizeOf(Element), SizeType)}});
}

Register FunctionLowering::callAllocator(const Expr &E,
                                         const FunctionDecl &Operator,
                                         Registers Arguments) {
  // The size and the alignment that an `operator delete` may ask for.
  for (const ParmVarDecl *P : llvm::drop_begin(
           Operator.parameters(),
           std::min<size_t>(Arguments.size(), Operator.getNumParams())))
    Arguments.push_back(lost(typeOf(P->getType()), "the size of an object"));
  return emit({.Op = Opcode::Call,
               .Operands = Arguments,
               .Target = Builder.function(Operator),
               .Place = Builder.Places.ownPlace(E.getBeginLoc())});
}

Register FunctionLowering::memoryFor(const CXXNewExpr &E) {
  const FunctionDecl *Operator = E.getOperatorNew();
  if (Operator && Operator->isReservedGlobalPlacementOperator())
    return value(E.getPlacementArg(0));
  QualType Type = E.getAllocatedType();
  if (const FunctionDecl *Own = ownAllocator(Operator)) {
    // An array's bytes may include its length.
    Registers Arguments = {
        E.isArray() ? lost(SizeType, "the bytes of an array")
                    : constant(Context.getTypeSizeInChars(Type).getQuantity(),
                               SizeType)};
    if (E.passAlignment())
      Arguments.push_back(
          constant(Context.getTypeAlignInChars(Type).getQuantity(), SizeType));
    for (const Expr *Argument : E.placement_arguments())
      Arguments.push_back(value(Argument));
    Register Memory = callAllocator(E, *Own, Arguments);
    // An arena's owner may read the object. Any other memory is new.
    if (E.getNumPlacementArgs() && !E.shouldNullCheckAllocation())
      return Memory;
  }
  std::optional<const Expr *> Count = E.getArraySize();
  if (!Count)
    return emit({.Op = Opcode::Allocate});
  Register Memory = allocateArray(value(*Count), Type);
  if (!E.shouldNullCheckAllocation())
    throwUnless(Memory, AddressType);
  return Memory;
}

Register FunctionLowering::lowerNew(const CXXNewExpr &E) {
  Register Object = memoryFor(E);
  // A length that is not known may be too large.
  if (E.isArray() && Out.Blocks[Current].Handler != NoIndex)
    throwIf(unknown(BoolType, FromStatus));
  if (E.isArray() && E.hasInitializer())
    emitEffect({.Op = Opcode::Escape, .Operands = {value(E.getInitializer())}});
  if (E.isArray())
    clobber(Object, "the elements of new[]");
  else if (E.hasInitializer())
    initialize(Object, E.getAllocatedType(), *E.getInitializer());
  // It may have a pool, and give null when that is full.
  if (ownAllocator(E.getOperatorNew()) && E.shouldNullCheckAllocation())
    return lost(AddressType, "the program's own operator new");
  return Object;
}

void FunctionLowering::lowerDelete(const CXXDeleteExpr &E) {
  Register Object = value(E.getArgument());
  const auto *Class = E.getDestroyedType()->getAsCXXRecordDecl();
  if (hasDestructorWithEffects(E.getDestroyedType()) && !E.isArrayForm() &&
      Class && !Class->getDestructor()->isVirtual() &&
      Builder.Uses.rejects(definitionOf(*Class->getDestructor()))) {
    // A fatal log message ends the program here.
    Out.Blocks[Current].Place = Builder.Places.place(E.getBeginLoc());
    emitIf(castTo(BoolType, Object),
           [&] { destroy(Object, E.getDestroyedType()); });
  } else if (hasDestructorWithEffects(E.getDestroyedType())) {
    // There may be more to it than its type shows: a derived class, or an
    // array.
    emitEffect({.Op = Opcode::Escape, .Operands = {Object}});
    destroyUnseen(Object, E.getDestroyedType());
  }
  if (const FunctionDecl *Own = ownAllocator(E.getOperatorDelete())) {
    Out.Blocks[Current].Place = Builder.Places.place(E.getBeginLoc());
    emitIf(castTo(BoolType, Object), [&] { callAllocator(E, *Own, {Object}); });
  }
}
