//===- Kernel.cpp - What compiled kernels need ----------------------------===//

#include "Record/Kernel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include <memory>

using namespace llvm;

namespace occupancy {

ArrayRef<StringLiteral> enumNames(CodeKind) {
  static constexpr StringLiteral Names[] = {"final", "unlinked", "estimated",
                                            "no-image", "unavailable"};
  return Names;
}

BlockDemand demandOf(const Kernel &K, uint64_t Threads,
                     uint64_t DynamicSharedBytes) {
  return {Threads, K.RegistersPerThread,
          K.StaticSharedBytes + DynamicSharedBytes, K.Barriers};
}

unsigned maxBlockSize(const Kernel &K, const Limits &Gpu) {
  unsigned Threads = std::min(maxThreadsForRegisters(Gpu, K.RegistersPerThread),
                              K.MaxThreads.value_or(Gpu.MaxThreadsPerBlock));
  if (const auto &Block = K.RequiredBlock)
    Threads = std::min(Threads, (*Block)[0] * (*Block)[1] * (*Block)[2]);
  return Threads;
}

/// Removes what makes an internal name unique under separable compilation:
/// nvcc's `__nv_static_<length>_<file id>_` and Clang's `__intern__<hash>`.
static StringRef withoutUniqueAffix(StringRef Symbol) {
  StringRef Rest = Symbol;
  size_t Length = 0;
  if (Rest.consume_front("__nv_static_") && !Rest.consumeInteger(10, Length) &&
      Length < Rest.size() - 2 && Rest.size() > 2)
    return Rest.drop_front(Length + 2);
  return Symbol.split("__intern__").first;
}

/// Removes the `_INTERNAL_<hash>::` scope that nvcc puts around static names.
static std::string withoutInternalScope(StringRef Name) {
  std::string Result;
  for (size_t At; (At = Name.find("_INTERNAL_")) != StringRef::npos;) {
    StringRef Scope = Name.drop_front(At).take_while(
        [](char C) { return isAlnum(C) || C == '_'; });
    StringRef Rest = Name.drop_front(At + Scope.size());
    bool StartsName =
        At == 0 || !(isAlnum(Name[At - 1]) || Name[At - 1] == '_');
    Result += Name.take_front(At);
    if (!StartsName || !Rest.consume_front("::"))
      Result += Scope;
    Name = Rest;
  }
  return Result + Name.str();
}

std::string canonicalKernelName(StringRef Symbol) {
  return withoutInternalScope(demangle(withoutUniqueAffix(Symbol)));
}

std::string kernelDisplayName(StringRef Symbol) {
  std::string Plain = withoutUniqueAffix(Symbol).str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Plain.c_str()) || !Demangler.isFunction())
    return Plain;
  std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionName(nullptr, nullptr), std::free);
  return withoutInternalScope(Name.get());
}

} // namespace occupancy
