//===- Models.cpp - What standard-library calls mean ----------------------===//

#include "Library/Models.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace occupancy;
using enum Model;

constexpr StringLiteral Maps = "map unordered_map set unordered_set";

// clang-format off
static constexpr LibraryCall Calls[] = {
  {"", "ceil ceilf", Math, MathFunction::Ceil},
  {"", "floor floorf", Math, MathFunction::Floor},
  {"", "trunc truncf", Math, MathFunction::Truncate},
  {"", "round roundf lround lroundf llround llroundf", Math, MathFunction::Round},
  {"", "rint rintf lrint lrintf llrint nearbyint nearbyintf", Math, MathFunction::RoundToEven},
  {"", "sqrt sqrtf", Math, MathFunction::SquareRoot},
  {"", "cbrt cbrtf", Math, MathFunction::CubeRoot},
  {"", "log logf", Math, MathFunction::Log},
  {"", "log2 log2f", Math, MathFunction::Log2},
  {"", "log10 log10f", Math, MathFunction::Log10},
  {"", "exp expf", Math, MathFunction::Exp},
  {"", "exp2 exp2f", Math, MathFunction::Exp2},
  {"", "pow powf", Math, MathFunction::Power},
  {"", "fmod fmodf", Math, MathFunction::Modulo},
  {"", "abs labs llabs fabs fabsf", Math, MathFunction::Absolute},
  {"", "clz clzl clzll", Math, MathFunction::LeadingZeros},
  {"", "ctz ctzl ctzll", Math, MathFunction::TrailingZeros},
  {"", "popcount popcountl popcountll", Math, MathFunction::CountOnes},
  {"", "clamp", Clamp},
  {"", "min fmin fminf", Min},
  {"", "max fmax fmaxf", Max},

  {"", "strcmp", CompareText},
  {"", "strcasecmp", CompareIgnoringCase},
  {"", "operator==", TextIsEqual},
  {"", "operator!=", TextDiffers},
  {"", "strlen", TextLength},
  {"", "atoi atol atoll atof strtol strtoll strtoul strtoull strtod strtof "
       "stoi stol stoll stoul stoull stof stod", ParseNumber},
  {"basic_string", "new operator=", AssignText},
  {"basic_string", "compare", CompareText},
  {"basic_string", "size length", TextLength},
  {"basic_string", "empty", TextIsEmpty},
  {"basic_string", "c_str", TextPointer},
  {"basic_string", "substr", PartOfText},

  {"", "getenv secure_getenv", Environment},
  {"", "fopen", OpenFile},
  {"", "open getopt getopt_long getopt_long_only fgetc getc getchar "
       "feof ftell", NewInput},
  {"basic_ifstream", "is_open", NewInput},
  {"basic_ofstream", "is_open", NewInput},
  {"basic_fstream", "is_open", NewInput},
  {"basic_ios", "operator good", Succeeds},
  {"basic_ios", "operator! fail bad", Fails},
  {"", "ferror", Fails},
  {"", "exists is_regular_file is_directory", Succeeds},
  {"", "scanf fscanf sscanf", Scan},
  {"", "fread fgets", ReadBytes},
  {"basic_istringstream", "new", OpenText},
  {"basic_stringstream", "new", OpenText},
  {"", "operator>> getline", Extract},
  {"basic_istream", "operator>> read", Extract},

  {"", "malloc aligned_alloc", Allocate},
  {"", "mmap", AllocateShared},
  {"", "realloc", Reallocate},
  {"", "calloc", AllocateZeros},
  {"", "free", NoEffect},

  {"vector", "new", ConstructVector},
  {"vector", "operator=", AssignVector},
  {"vector", "size", VectorSize},
  {"vector", "empty", VectorIsEmpty},
  {"vector", "data front", VectorData},
  {"vector", "operator[]", VectorElement},
  {"vector", "at", VectorCheckedElement},
  {"vector", "back", VectorBack},
  {"vector", "begin cbegin", VectorBegin},
  {"vector", "end cend", VectorEnd},
  {"vector", "push_back emplace_back", VectorAppend},
  {"vector", "insert", VectorInsert},
  {"vector", "pop_back", VectorRemoveLast},
  {"vector", "resize assign", VectorResize},
  {"vector", "clear", VectorClear},
  {"vector", "reserve shrink_to_fit", NoEffect},

  {Maps, "new", ConstructMap},
  {Maps, "operator[]", MapElement},
  {Maps, "at", MapCheckedElement},
  {Maps, "count contains", MapCount},
  {Maps, "find", MapFind},
  {Maps, "end cend", MapEnd},
  {Maps, "insert emplace try_emplace", MapInsert},
  {Maps, "erase", MapErase},
  {"_Rb_tree_iterator _Rb_tree_const_iterator _Node_iterator _Node_const_iterator",
   "operator* operator->", MapEntry},

  {"", "make_shared", MakeShared},
  {"shared_ptr", "new operator=", AssignShared},
  {"__shared_ptr", "get operator", SharedPointer},
  {"__shared_ptr_access", "operator-> operator*", SharedPointer},

  {"atomic", "load operator", AtomicLoad},
  {"__atomic_base", "load operator", AtomicLoad},
  {"atomic", "new store operator=", AtomicStore},
  {"__atomic_base", "store operator=", AtomicStore},
  {"", "call_once", CallOnce},

  {"", "operator<< endl flush setw setprecision setfill to_string operator+ "
       "puts putchar fputs fputc fflush perror fclose fwrite fseek rand srand "
       "time clock duration_cast", Contained},
  {"basic_ostream", "*", Contained},
  {"basic_string", "*", Contained},
  {"basic_istringstream", "*", Contained},
  {"basic_stringstream", "*", Contained},
  {"allocator", "*", Contained},
  {"duration", "*", Contained},
  {"steady_clock", "*", Contained},
  {"system_clock", "*", Contained},
  {"", "posix_memalign pthread_create pthread_join gettimeofday clock_gettime "
       "stat fstat access mkdir glGetError", Status},
  {"", "pthread_setspecific bsearch lfind", Unconsts},
};
// clang-format on

const LibraryCall *occupancy::findLibraryCall(StringRef Class, StringRef Name) {
  static const StringMap<const LibraryCall *> Rows = [] {
    StringMap<const LibraryCall *> All;
    for (const LibraryCall &Row : Calls) {
      SmallVector<StringRef> Classes;
      Row.Class.split(Classes, ' ');
      for (StringRef Owner : Classes)
        for (StringRef One : split(Row.Names, ' '))
          All[(Owner + "::" + One).str()] = &Row;
    }
    return All;
  }();
  Name.consume_front("__builtin_");
  const LibraryCall *Row = Rows.lookup((Class + "::" + Name).str());
  return Row ? Row : Rows.lookup((Class + "::*").str());
}

std::optional<HiddenState> occupancy::hiddenStateChangedBy(StringRef Name) {
  if (is_contained(EnvironmentUsers, Name) && Name != "getenv")
    return HiddenState::Environment;
  if (is_contained({"ungetc", "putback", "unget", "rewind", "fseek", "fseeko",
                    "fsetpos", "seekg", "setstate", "rdbuf", "fmemopen"},
                   Name))
    return HiddenState::ReadPosition;
  if (is_contained({"fesetround", "fesetenv"}, Name))
    return HiddenState::Rounding;
  return std::nullopt;
}

bool occupancy::isFollowedFromSource(StringRef Name) {
  static const Regex Plain(
      "^_*(min|max|minmax|clamp|(min|max|minmax)_element|Iter_less_iter|iter_"
      "less_iter|"
      "swap|exchange|c?begin|c?end|s?size|data|empty|get|get_helper|invoke.*|"
      "invfwd|c?ref|mem_fn|Mem_fn.*|bind|Bind|Mu|"
      "reference_wrapper|make_pair|pair.*|make_tuple|forward_as_tuple|"
      "tie|[Tt]uple.*|Head_base|"
      "array.*|span|extent_storage|to_address|[Oo]ptional.*|initializer_list|"
      "integral_constant|"
      "unique_ptr|make_unique|uniq_ptr_.*|normal_iterator|accumulate|"
      "multiplies|plus|allocator_traits|new_allocator|Construct|construct_at|"
      "bit_(ceil|floor|width)|has_single_bit|count[lr]_zero|lg|"
      "(find|count)(_if(_not)?)?|(any|all|none)_of|pred_iter|negate|"
      "Iter_(pred|negate)|[Ii]ter_equals_val|iterator_category|"
      "numeric_limits|once_flag|function|Function_.*|Any_data)$");
  return Plain.match(Name);
}
