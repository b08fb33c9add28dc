//===- CallNames.cpp - What a name says of a call with no model -----------===//

#include "Library/CallNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

bool occupancy::isExit(StringRef Name) {
  return is_contained({"exit", "_exit", "_Exit", "quick_exit"}, Name);
}

bool occupancy::isLongJump(StringRef Name) {
  return is_contained({"longjmp", "_longjmp", "siglongjmp"}, Name);
}

bool occupancy::installsExitHandler(StringRef Name) {
  return is_contained({"atexit", "at_quick_exit", "on_exit"}, Name);
}

bool occupancy::installsAbortHandler(StringRef Name) {
  return is_contained({"set_terminate", "signal", "sigaction"}, Name);
}

bool occupancy::soundsFatal(StringRef Name) {
  static const Regex Ends(
      "(^|_)(abort|bail|die|exit|fail|fatal|kill|panic|quit|raise|terminate|"
      "(re)?throw|unimplemented|unsupported|not_implemented|not_supported)(_|$)"
      "|"
      "^(argp_|print_)?(error|error_at_line|usage)$|^argp_failure$");
  // As in exit_on_error(status).
  static const Regex OnlySometimes(
      "(^|_)(if|on|unless|may(be)?|check|is|get|set)_");
  std::string Words = convertToSnakeFromCamelCase(Name);
  return Ends.match(Words) && !OnlySometimes.match(Words);
}

static bool hasWordIn(StringRef Name, ArrayRef<StringRef> Words) {
  std::string Snake = convertToSnakeFromCamelCase(Name);
  return any_of(split(Snake, '_'),
                [&](StringRef Word) { return is_contained(Words, Word); });
}

bool occupancy::soundsLikeReport(StringRef Name) {
  return Name == "operator<<" || Name.contains("printf") || soundsFatal(Name) ||
         hasWordIn(Name,
                   {"debug", "dump", "info", "log", "logger", "message", "msg",
                    "notify", "print", "report", "trace", "warn", "warning"});
}

bool occupancy::namesFailure(StringRef Name) {
  return hasWordIn(Name, {"err", "error", "failed", "failure"});
}

bool occupancy::soundsLikeFailingEnd(StringRef Name) {
  return namesFailure(Name) ||
         (soundsFatal(Name) && !hasWordIn(Name, {"exit", "quit"}));
}

bool occupancy::announcesFallback(StringRef Message) {
  static const Regex Words(
      "(^|[^a-z_])(fall(s|ing)?[ -]?back|skip|waiv|retr(y|ies)|instead|ignor|"
      "disabl|optional|as expected|(continu|proceed|runn|go)ing (on )?without|"
      "(not |un|in)(available|supported|compatible)|"
      "keep|passed|cpu|(using|on|to) (the )?host)",
      Regex::IgnoreCase);
  // Without a space, it is more likely the name of a file or a function.
  return (Message.contains(' ') && Words.match(Message)) ||
         Message.contains("PASS") || Message.contains(" OK") ||
         Message.starts_with("ok ") ||
         is_contained({"true", "false", "yes", "no", "skip", "skipped",
                       "skipping", "waived"},
                      Message.trim(" \t\n.").lower());
}

bool occupancy::announcesError(StringRef Message) {
  return Message.contains_insensitive("expected error") &&
         !Message.contains_insensitive("unexpected");
}

bool occupancy::announcesFailedTest(StringRef Message) {
  static const Regex MissingException(
      "(no|not|n't|nothing( was)?|should( have)?) (throw|exception)|"
      "expected (an )?exception",
      Regex::IgnoreCase);
  return Message.contains("FAIL") || Message.starts_with("not ok") ||
         MissingException.match(Message);
}

bool occupancy::complains(StringRef Message) {
  static const Regex Words(
      "err|fail|invalid|fatal|abort|warn|wrong|bad|problem|exception|unable|"
      "exceed|illegal|too |not|n't|no launch|giv(e|ing) up",
      Regex::IgnoreCase);
  return Words.match(Message);
}

bool occupancy::soundsLikeExpectation(StringRef Name) {
  return Name.contains_insensitive("expect") &&
         !hasWordIn(Name, {"no", "ok", "success", "unexpected", "builtin"});
}

bool occupancy::soundsLikeQuestion(StringRef Name) {
  return hasWordIn(Name, {"available", "can", "has", "is", "probe", "supported",
                          "supports", "test", "try", "works"});
}

bool occupancy::soundsLikeValidation(StringRef Name) {
  return hasWordIn(Name,
                   {"assert", "check", "enforce", "ensure", "expect", "must",
                    "reject", "require", "same", "validate", "verify"});
}

bool occupancy::soundsLikeCleanUp(StringRef Name) {
  return Name.starts_with("~") ||
         hasWordIn(Name,
                   {"clean", "cleanup", "close", "deallocate", "deinit",
                    "delete", "destroy", "dispose", "finalize", "free",
                    "release", "reset", "shutdown", "teardown", "unlock"});
}

bool occupancy::isHousekeeping(StringRef Class, StringRef Name) {
  static const Regex Classes(
      "^(basic_(o|of|ostring|string)stream|basic_ios|ios_base|"
      "basic_string_view|source_location|allocator|duration|time_point)$|"
      "(error|exception|_clock|mutex|_lock|lock_guard|_argument|_of_range)|"
      "^bad_");
  static const Regex Functions(
      "^(f?put[cs]|putchar|f?flush|endl|perror|syslog|v?(err|warn)x?|fopen|"
      "fclose|getchar|strlen|strerror.*|to_string|set(w|precision|fill)|"
      "operator[-+]|backtrace.*|getpid|gethostname|"
      "(c|local|gm|strf)?time(_r)?|clock.*|gettimeofday|duration_cast|"
      "(u|nano)?sleep.*|pthread_mutex.*|omp_get.*|MPI_(Barrier|Comm_.*)|"
      "cudaGetError.*|operator new.*|__builtin_(c23_)?va_.*)$");
  // A message is only added to. What else makes a string may be a result.
  static const Regex OfMessage(
      "^(append|operator(\\+?=| "
      ".*)|c_str|data|size|length|empty|clear|reserve|~.*)$");
  if (Class == "basic_string")
    return OfMessage.match(Name);
  return Class.empty() ? Functions.match(Name)
                       : Classes.match(Class) && !Name.contains("find");
}

bool occupancy::writesOutput(StringRef Name) {
  return is_contained({"printf", "fprintf", "puts", "fputs", "putchar", "putc",
                       "fputc", "put", "operator<<"},
                      Name);
}

bool occupancy::opensStream(StringRef Name) {
  return is_contained(
      {"basic_ifstream", "basic_ofstream", "basic_fstream", "open"}, Name);
}

bool occupancy::describesMachine(StringRef Path) {
  return Path.starts_with("/sys/") || Path.starts_with("/proc/");
}

bool occupancy::opensOwnStream(StringRef Name) {
  return is_contained({"open_memstream", "fmemopen", "fopencookie"}, Name);
}

bool occupancy::formatsIntoBuffer(StringRef Name) {
  return is_contained({"sprintf", "snprintf", "vsprintf", "vsnprintf"}, Name);
}

bool occupancy::findsPartOfText(StringRef Name) {
  return is_contained({"memchr", "strchr", "strrchr", "strstr", "strpbrk"},
                      Name);
}

bool occupancy::isProbe(StringRef Name) {
  static const Regex Probes(
      "^cu(da)?(.*EnablePeerAccess|(Stream|Event)Query|PointerGetAttribute|"
      "(Mem)?HostGet(DevicePointer|Flags)|Ipc|.*SetLimit|GraphExecUpdate|"
      "Mem(Advise|Prefetch)|Get(DriverEntryPoint|ProcAddress))");
  return Name.starts_with("cu") && Probes.match(Name);
}

bool occupancy::computesOnDevice(StringRef Name) {
  static const Regex Computes(
      "^(cufftExec|curandGenerate|nppi|npps|cudnn|cusolver|cusparse)");
  return Computes.match(Name) && !Name.contains("Get");
}

bool occupancy::isArrayAlgorithm(StringRef Name) {
  static const Regex Algorithm(
      "^((fill|generate|for_each)(_n)?|(transform_)?(reduce|(in|ex)clusive_"
      "scan)|"
      "transform|iota|(q|stable_|partial_)?sort|(inplace_)?merge|nth_element|"
      "(stable_)?partition|reverse|inner_product|partial_sum|adjacent_"
      "difference)$");
  return Algorithm.match(Name);
}

bool occupancy::rejectsArguments(StringRef Name) {
  return is_contained(
      {"at", "substr", "erase", "insert", "replace", "test", "set"}, Name);
}

bool occupancy::mayRejectLength(StringRef Name) {
  return is_contained({"basic_string", "resize", "reserve", "append", "assign",
                       "compare", "copy", "flip", "reset"},
                      Name);
}

bool occupancy::makesLaterCallsThrow(StringRef Name) {
  return Name == "exceptions" || Name == "set_exception";
}

bool occupancy::throwsToAnswer(StringRef Name) { return Name == "any_cast"; }

bool occupancy::isIndependentAccessor(StringRef Name) {
  return is_contained({"size", "dim", "numel", "stride", "dtype", "scalar_type",
                       "defined", "is_cuda", "is_contiguous", "get_device",
                       "rows", "cols", "columns", "width", "height",
                       "channels"},
                      Name);
}

bool occupancy::replacesProgram(StringRef Name) {
  return Name.starts_with("execl") || Name.starts_with("execv");
}

bool occupancy::startsProgram(StringRef Name) {
  return replacesProgram(Name) || Name.starts_with("posix_spawn") ||
         is_contained({"system", "popen"}, Name);
}

bool occupancy::allocatesDeviceMemory(StringRef Name) {
  return is_contained(
      {"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc"},
      Name);
}

bool occupancy::mayRefuseZeroBytes(StringRef Name) {
  static const Regex Refuses("^cuMem(Alloc|Create|Map|AddressReserve)");
  return Refuses.match(Name);
}

bool occupancy::copiesOrSetsBytes(StringRef Name) {
  Name.consume_back("Async");
  return Name == "cudaMemcpy" || Name == "cudaMemset" || copiesSymbol(Name);
}

bool occupancy::copiesSymbol(StringRef Name) {
  return Name.starts_with("cudaMemcpy") && Name.contains("Symbol");
}

bool occupancy::copiesOrSetsHostBytes(StringRef Name) {
  return is_contained({"memset", "memcpy", "memmove"}, Name);
}

bool occupancy::endsCapture(StringRef Name) {
  return Name.starts_with("cu") && Name.contains("StreamEndCapture");
}

bool occupancy::describesCapture(StringRef Name) {
  static const Regex Describes("^cu(da)?(Stream(EndCapture|GetCaptureInfo|"
                               "IsCapturing)|GraphGet(Root)?Nodes)");
  return Name.starts_with("cu") && Describes.match(Name);
}

bool occupancy::worksOnDeviceArray(StringRef Name) {
  return Name.starts_with("cudaMemset") || Name.starts_with("cudaMemcpy") ||
         Name.contains("GraphLaunch") ||
         (Name.starts_with("cublas") && !Name.starts_with("cublasDestroy"));
}
