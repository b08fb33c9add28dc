//===- Program.cpp - The launch program's stored form ---------------------===//
//
// Members in order as LEB128 numbers, compressed, in base64.
//
//===----------------------------------------------------------------------===//

#include "Record/Program.h"
#include "Record/Annotation.h"
#include "Record/Fields.h"
#include "Record/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace occupancy;

/// Passes the members of \p D to \p Visit, in their stored order.
template <typename T> static void members(T &D, auto Visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, IntType>)
    Visit(D.Bits, D.IsSigned);
  else if constexpr (std::is_same_v<Plain, Instruction>)
    Visit(D.Op, D.Type, D.Result, D.Operands, D.Immediate, D.Size, D.Place);
  else if constexpr (std::is_same_v<Plain, Block>)
    Visit(D.Instructions, D.Terminator, D.Operand, D.Successors, D.Handler,
          D.Place);
  else if constexpr (std::is_same_v<Plain, Parameter>)
    Visit(D.Type, D.Sources, D.Place);
  else if constexpr (std::is_same_v<Plain, Function>)
    Visit(D.Name, D.Symbol, D.CalledBy, D.CallEffects, D.ResultSources,
          D.ReturnsStatus, D.MayThrow, D.IsDoubtful, D.Parameters,
          D.NumRegisters, D.Blocks);
  else if constexpr (std::is_same_v<Plain, Global>)
    Visit(D.Name, D.Initializer, D.Symbol);
  else if constexpr (std::is_same_v<Plain, Place>)
    Visit(D.File, D.Line, D.Column, D.IsThirdParty, D.Suppression);
  else if constexpr (std::is_same_v<Plain, Suppression>)
    Visit(D.IgnoredChecks, D.OnlyOn);
  else if constexpr (std::is_same_v<Plain, LaunchSite>)
    Visit(D.Place, D.Text, D.NamedKernel, D.Owner);
  else if constexpr (std::is_same_v<Plain, KernelDeclaration>)
    Visit(D.Symbol, D.ClangSymbol, D.StubSymbol, D.Place, D.IsDefined,
          D.IsInternal, D.HasLaunchBounds, D.IsReferencedOutside);
  else if constexpr (std::is_same_v<Plain, SourceFile>)
    Visit(D.Path, D.Hash, D.IsThirdParty);
  else if constexpr (std::is_same_v<Plain, Program>)
    Visit(D.Files, D.Places, D.Suppressions, D.Sites, D.Kernels, D.Globals,
          D.Functions, D.IsCompiledByNvcc, D.VirtualArchitectures, D.Gaps,
          D.DeviceCodeHash);
  else
    Plain::fields(D, [&](StringRef, auto &Member) { Visit(Member); });
}

template <typename T> static void put(raw_ostream &OS, const T &Data) {
  if constexpr (std::is_same_v<T, uint32_t>) {
    encodeSLEB128(static_cast<int32_t>(Data), OS); // NoIndex takes one byte.
  } else if constexpr (std::is_scalar_v<T>) {
    encodeSLEB128(static_cast<int64_t>(Data), OS);
  } else if constexpr (requires { Data.size(); }) {
    put(OS, Data.size());
    for (const auto &Element : Data)
      put(OS, Element);
  } else {
    members(Data, [&](const auto &...Members) { (put(OS, Members), ...); });
  }
}

template <typename T> static bool take(ArrayRef<uint8_t> &In, T &Data) {
  if constexpr (std::is_scalar_v<T>) {
    unsigned Length = 0;
    const char *Failure = nullptr;
    // LLVM overflows a shift on a number padded past its ten bytes.
    Data = static_cast<T>(
        decodeSLEB128(In.begin(), &Length, In.take_front(10).end(), &Failure));
    In = In.drop_front(Length);
    return !Failure;
  } else if constexpr (requires { Data.size(); }) {
    size_t Size = 0;
    if (!take(In, Size) || Size > In.size())
      return false;
    // Grow with the input read, not with what a corrupt size claims.
    for (size_t I = 0; I != Size; ++I) {
      if constexpr (requires { Data.resize(0); })
        Data.resize(I + 1);
      if (I == Data.size() || !take(In, Data[I]))
        return false;
    }
    return true;
  } else {
    bool Valid = true;
    members(Data, [&](auto &...Members) {
      Valid = Valid && (take(In, Members) && ...);
    });
    return Valid;
  }
}

uint64_t occupancy::hashContents(StringRef Bytes) {
  return xxh3_64bits(withoutAnnotations(Bytes));
}

Location Program::location(uint32_t PlaceIndex) const {
  if (PlaceIndex == NoIndex)
    return {};
  const Place &P = Places[PlaceIndex];
  return {Files[P.File].Path, P.Line, P.Column};
}

std::string Program::encode() const {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  put(OS, *this);
  SmallVector<uint8_t, 0> Compressed;
  compression::zstd::compress(arrayRefFromStringRef(Bytes), Compressed,
                              compression::zstd::BestSpeedCompression);
  return std::to_string(Bytes.size()) + ':' +
         encodeBase64(toStringRef(Compressed));
}

std::optional<Program> Program::decode(StringRef Text) {
  constexpr size_t MaxBytes = size_t(1) << 28;
  auto [SizeText, Base64] = Text.split(':');
  size_t Size = 0;
  std::vector<char> Compressed;
  SmallVector<uint8_t, 0> Bytes;
  if (SizeText.getAsInteger(10, Size) || Size > MaxBytes ||
      errorToBool(decodeBase64(Base64, Compressed)) ||
      errorToBool(compression::zstd::decompress(
          arrayRefFromStringRef({Compressed.data(), Compressed.size()}), Bytes,
          Size)))
    return std::nullopt;

  Program Decoded;
  ArrayRef<uint8_t> In = Bytes;
  if (!take(In, Decoded) || !In.empty() || !isWellFormed(Decoded))
    return std::nullopt;
  return Decoded;
}
