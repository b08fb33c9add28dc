// host COUNT: runs program0 to programCOUNT-1 on many inputs against a stand-in
// for an sm_86 GPU, and prints each launch as a line of JSON.
//
// The programs are built with UBSan and edge coverage, and this file is the
// run-time library of both: it ends a run at undefined behaviour or an endless
// loop, and notes a size that wraps.
#include "prelude.h"
#include <cstdio>
#include <dlfcn.h>
#include <map>
#include <random>
#include <set>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace {
constexpr int Processes = 6, CallsPerProcess = 10, EdgesPerCall = 4000;
constexpr unsigned DefaultBytes = 48 * 1024, OptInBytes = 99 * 1024;

std::mt19937 Random;
/// What the process has seen so far.
std::set<std::string> Printed;
std::map<void (*)(), unsigned> AllowedBytes;
/// The current call.
std::string Arguments;
std::vector<int> Stack;
std::vector<unsigned *> Kept;
int EdgesLeft;
bool Wrapped;
/// The kernel last entered.
const char *KernelName;
unsigned KernelThreads;

int input() {
  static const int Edges[] = {-1,  0,   1,   2,    3,    4,    7,    8,     31,    32,    33,   64,
                              255, 256, 257, 1023, 1024, 1025, 2048, 49152, 49153, 65535, 65536};
  switch (Random() % 4) {
  case 0:
    return 1 + Random() % 8;
  case 1:
    return 1 + Random() % 1200;
  default:
    return Edges[Random() % std::size(Edges)];
  }
}

[[noreturn]] void endProcess() {
  std::fflush(stdout);
  _exit(0);
}

/// UBSan's description of an integer type.
struct Type {
  uint16_t Kind, Info;
  unsigned bits() const { return 1u << (Info >> 1); }
  bool isSigned() const { return Info & 1; }
};
struct Operation {
  const char *File;
  uint32_t Line, Column;
  const Type *Of, *ConvertedTo;
};

void overflow(const Operation *Op) {
  if (Op->Of->isSigned())
    endProcess();
  Wrapped = true;
}
} // namespace

extern "C" {
void __ubsan_handle_add_overflow(const Operation *Op) { overflow(Op); }
void __ubsan_handle_sub_overflow(const Operation *Op) { overflow(Op); }
void __ubsan_handle_mul_overflow(const Operation *Op) { overflow(Op); }
void __ubsan_handle_negate_overflow(const Operation *Op) { overflow(Op); }
void __ubsan_handle_shift_out_of_bounds(const Operation *Op) { overflow(Op); }
void __ubsan_handle_divrem_overflow() { endProcess(); }
void __ubsan_handle_out_of_bounds() { endProcess(); }
// Truncation to 8 or 16 bits is no overflow of a size: it must be followed.
void __ubsan_handle_implicit_conversion(const Operation *Op) { Wrapped |= Op->ConvertedTo->bits() >= 32; }
void __sanitizer_cov_trace_pc() {
  if (--EdgesLeft == 0)
    endProcess();
}
void abort() { endProcess(); }
}

Frame::Frame(int Line) { Stack.push_back(Line); }
Frame::~Frame() { Stack.pop_back(); }

void enterKernel(const char *Name, unsigned MaxThreads) {
  KernelName = Name;
  KernelThreads = MaxThreads;
}

int cudaGetDeviceProperties(cudaDeviceProp *Device, int) {
  *Device = {8, 6, 32, 1024, DefaultBytes, OptInBytes};
  return cudaSuccess;
}

int optIn(void (*Kernel)(), int Bytes) {
  Wrapped |= Bytes < 0;
  if (unsigned(Bytes) > OptInBytes)
    return 1;
  AllowedBytes[Kernel] = Bytes;
  return cudaSuccess;
}

void recordLaunch(int Line, void (*Kernel)(), dim3 Grid, dim3 Block, size_t Bytes) {
  Kernel();
  unsigned __int128 Threads = (unsigned __int128)Block.x * Block.y * Block.z;
  bool IsEmpty = !Threads || !Grid.x || !Grid.y || !Grid.z;
  unsigned Allowed = AllowedBytes.count(Kernel) ? AllowedBytes[Kernel] : DefaultBytes;
  // The runtime reads only the low 32 bits of the bytes.
  bool IsTooLarge = Threads > KernelThreads || Block.z > 64 || Grid.y > 65535 || Grid.z > 65535 ||
                    uint32_t(Bytes) > Allowed;

  std::string Callers;
  for (auto Caller = Stack.rbegin(); Caller != Stack.rend(); ++Caller)
    Callers += (Callers.empty() ? "" : ",") + std::to_string(*Caller);
  char Fields[512];
  std::snprintf(Fields, sizeof Fields,
                R"("line":%d,"callers":[%s],"kernel":"%s","grid":[%u,%u,%u],"block":[%u,%u,%u],)"
                R"("bytes":%zu,"valid":%d,"assumed_away":%d,"wrapped":%d)",
                Line, Callers.c_str(), KernelName, Grid.x, Grid.y, Grid.z, Block.x, Block.y, Block.z, Bytes,
                !IsEmpty && !IsTooLarge && Grid.x <= INT32_MAX, IsEmpty || !Allowed || Grid.x > INT32_MAX, Wrapped);
  if (Printed.insert(Fields).second)
    std::printf("{%s,\"arguments\":[%s]}\n", Fields, Arguments.c_str());
}

int unseenGlobal = 128, *unseenPointer;
int unseenValue() { return input(); }
void unseenWrite(unsigned *Variable) {
  if (Random() % 4)
    *Variable = std::abs(input());
}
void unseenWrite(int *Variable) { unseenWrite(reinterpret_cast<unsigned *>(Variable)); }
void unseenWrite(dim3 &Shape) { unseenWrite(Random() % 2 ? &Shape.x : &Shape.y); }
void unseenWrite(Config &C) {
  unseenWrite(&C.threads);
  unseenWrite(C.block);
  unseenWrite(&C.tile[Random() % 2]);
}
void unseenWriteNext(int *Array) { unseenWrite(Array + 1); }
void unseenWriteThrough(int **Pointer) { unseenWrite(*Pointer); }
int *unseenChoice(int *A, int *B) { return Random() % 2 ? A : B; }
void unseenKeep(unsigned *Variable) { Kept.push_back(Variable); }
void unseenKeep(int *Variable) { unseenKeep(reinterpret_cast<unsigned *>(Variable)); }
void unseenCall() {
  unseenWrite(&unseenGlobal);
  if (unseenPointer)
    unseenWrite(unseenPointer);
  for (unsigned *Variable : Kept)
    unseenWrite(Variable);
}
void unseenMayThrow() {
  if (Random() % 3 == 0)
    throw 1;
}
void unseenRun(const std::function<void()> &Function) {
  for (int Left = Random() % 3; Left; --Left)
    Function();
}

/// Calls a program several times, so that later calls meet the globals, statics
/// and opt-ins that earlier ones left.
[[noreturn]] static void runProcess(void (*Program)(int, int, unsigned, size_t)) {
  for (int Call = 0; Call != CallsPerProcess; ++Call) {
    int A = input(), B = input(), C = std::abs(input()), D = std::abs(input());
    Arguments = std::to_string(A);
    for (int Argument : {B, C, D})
      Arguments += "," + std::to_string(Argument);
    Kept.clear();
    EdgesLeft = EdgesPerCall;
    Wrapped = false;
    try {
      Program(A, B, C, D);
    } catch (int) {
    }
  }
  endProcess();
}

int main(int, char **Argv) {
  for (int Index = 0; Index != std::atoi(Argv[1]); ++Index)
    for (int Process = 0; Process != Processes; ++Process) {
      std::string Name = "program" + std::to_string(Index);
      Random.seed(Index * Processes + Process);
      if (fork() == 0)
        runProcess(reinterpret_cast<void (*)(int, int, unsigned, size_t)>(dlsym(RTLD_DEFAULT, Name.c_str())));
      int Status = 0;
      if (wait(&Status) < 0 || Status != 0) {
        std::fprintf(stderr, "%s crashed\n", Name.c_str());
        return 1;
      }
    }
}
