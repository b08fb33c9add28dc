//===- UsualSizes.h - Constants that look like sizes ------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_VALUES_USUALSIZES_H
#define OCCUPANCY_GUARD_VALUES_USUALSIZES_H

#include "Values/Terms.h"
#include "llvm/ADT/bit.h"

namespace occupancy {

/// Hardly any error code or line number is 32, 64, 128 and so on.
inline bool isUsualSize(const TermPool &Terms, TermId Id) {
  return Terms.isConstant(Id) && !Terms[Id].Type.IsFloat &&
         Terms.number(Id) >= 32 &&
         llvm::has_single_bit(uint64_t(Terms.number(Id)));
}

} // namespace occupancy

#endif
