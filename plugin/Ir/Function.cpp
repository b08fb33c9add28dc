//===- Function.cpp - The opcodes, and the names of the IR's enums --------===//

#include "Ir/Function.h"

using namespace llvm;

namespace occupancy {

ArrayRef<OpcodeInfo> opcodes() {
  constexpr int Any = OpcodeInfo::Any;
  constexpr FieldKind None = FieldKind::Plain;
  constexpr bool Effect = true;
  static constexpr OpcodeInfo Table[] = {
      {"constant", 0},
      {"unknown", Any},
      {"copy", 1},
      {"cast", 1},
      {"add", 2},
      {"sub", 2},
      {"mul", 2},
      {"div", 2},
      {"rem", 2},
      {"shl", 2},
      {"shr", 2},
      {"and", 2},
      {"or", 2},
      {"xor", 2},
      {"min", 2},
      {"max", 2},
      {"equal", 2},
      {"less", 2},
      {"math", 2},
      {"input", Any},
      {"open_file", 1, None, Effect},
      {"compare_text", 2},
      {"text_length", 1},
      {"parse_number", 1},
      {"local", 0},
      {"global", 0, FieldKind::Global},
      {"function", 0, FieldKind::Function},
      {"kernel", 0, FieldKind::Kernel},
      {"text", 0},
      {"allocate", Any},
      {"offset", 1},
      {"element", 2},
      {"elements", 2},
      {"map_slot", 2, None, Effect},
      {"load", 1},
      {"store", 2, None, Effect},
      {"copy_bytes", 2, None, Effect},
      {"move_object", 2, None, Effect},
      {"zero_bytes", 1, None, Effect},
      {"clobber", 1, None, Effect},
      {"escape", 1, None, Effect},
      {"share", 1, None, Effect},
      {"bound", 1, None, Effect},
      {"release", 0, None, Effect},
      {"call", Any, FieldKind::Function, Effect},
      {"call_indirect", Any, None, Effect},
      {"device", 0},
      {"runtime", Any, None, Effect},
      {"launch", NumLaunchOperands, FieldKind::Site, Effect},
  };
  static_assert(std::size(Table) == size_t(Opcode::Launch) + 1);
  return Table;
}

ArrayRef<StringLiteral> enumNames(RuntimeFunction) {
  static constexpr StringLiteral Names[] = {
      "none",          "device_attribute",     "ptx_version",
      "kernel_handle", "set_kernel_attribute", "kernel_attributes",
      "active_blocks", "best_block_size",      "available_shared",
      "last_error",    "device_count",         "get_device",
      "set_device",    "register_host_memory", "reset_device",
      "driver_version"};
  return Names;
}

unsigned numOperandsOf(RuntimeFunction Callee) {
  constexpr unsigned Counts[] = {0, 2, 1, 2, 3, 2, 4, 5,
                                 4, 1, 1, 1, 1, 2, 0, 2};
  assert(std::size(Counts) == enumNames(Callee).size());
  return Counts[size_t(Callee)];
}

ArrayRef<StringLiteral> enumNames(MathFunction) {
  static constexpr StringLiteral Names[] = {
      "none", "ceil", "floor",       "trunc",       "round",   "rint", "sqrt",
      "cbrt", "log",  "log2",        "log10",       "exp",     "exp2", "pow",
      "fmod", "abs",  "countl_zero", "countr_zero", "popcount"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Source) {
  static constexpr StringLiteral Names[] = {"input",   "device", "loss",
                                            "storage", "status", "private"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Block::Exit) {
  static constexpr StringLiteral Names[] = {"jump", "branch", "return", "throw",
                                            "abort"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Function::Callers) {
  static constexpr StringLiteral Names[] = {"visible", "external", "indirect",
                                            "main", "startup"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Function::Effects) {
  static constexpr StringLiteral Names[] = {"arbitrary", "library", "contained",
                                            "cuda", "cuda_later"};
  return Names;
}

} // namespace occupancy
