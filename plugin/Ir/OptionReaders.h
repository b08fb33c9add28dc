//===- OptionReaders.h - Functions that look up an option -------*- C++ -*-===//
//
// `getCmdLineArgumentInt(argc, argv, "threads")` searches the command line with
// string functions that have no model, so following it only loses its result.
// That result is what the user typed, and so an input, as `atoi(argv[1])` is.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_IR_OPTIONREADERS_H
#define OCCUPANCY_GUARD_IR_OPTIONREADERS_H

#include "Ir/Function.h"

namespace occupancy {

/// Whether the function always returns, changes nothing, calls a library
/// function that has no model, and gives a flag or a number that it has parsed.
bool isOptionReader(const Program &P, uint32_t FunctionIndex);

/// Whether the option reader \p F looks at the number that it has parsed, and
/// so may never return some numbers: `return threads <= 1024 ? threads : -1;`.
bool testsParsedNumber(const Function &F);

/// Whether the option reader \p F stores the option's text through its
/// parameter TextOperand.
bool handsBackText(const Function &F);
constexpr Register TextOperand = 3;

} // namespace occupancy

#endif
