//===- Crashes.h - Statements that crash on purpose -------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_CRASHES_H
#define OCCUPANCY_GUARD_LAUNCHES_CRASHES_H

namespace clang {
class ASTContext;
class Stmt;
} // namespace clang

namespace occupancy {

/// Whether \p S stops the program as home-made assertions do: `asm("int3")`,
/// `__builtin_debugtrap()` or `*(volatile int *)0 = 0`.
bool crashesOnPurpose(clang::ASTContext &Context, const clang::Stmt &S);

} // namespace occupancy

#endif
