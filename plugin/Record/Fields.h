//===- Fields.h - The stored form of plain data -----------------*- C++ -*-===//
//
// A struct lists its members once, in a static fields() template, and gets a
// JSON writer and reader from that list. A missing key leaves the member at its
// default, so a field can be added without a new format version.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_RECORD_FIELDS_H
#define OCCUPANCY_GUARD_RECORD_FIELDS_H

#include "Gpu/Architecture.h"
#include "llvm/Support/JSON.h"
#include <charconv>
#include <optional>
#include <type_traits>

namespace occupancy {

template <typename T>
concept HasFields =
    requires(T &Data) { T::fields(Data, [](llvm::StringRef, auto &) {}); };

/// A type that is stored as one string, through encode() and decode().
template <typename T>
concept IsEncoded = requires(const T &Data) { Data.encode(); };

template <typename T> constexpr bool IsOptional = false;
template <typename T> constexpr bool IsOptional<std::optional<T>> = true;

/// \p Text as a JSON string; bytes that are not UTF-8 become U+FFFD.
inline llvm::json::Value jsonText(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

template <typename T> void writeValue(llvm::json::OStream &Out, const T &Data) {
  if constexpr (HasFields<T>) {
    Out.objectBegin();
    T::fields(Data, [&](llvm::StringRef Key, const auto &Member) {
      Out.attributeBegin(Key);
      writeValue(Out, Member);
      Out.attributeEnd();
    });
    Out.objectEnd();
  } else if constexpr (IsEncoded<T>) {
    Out.value(Data.encode());
  } else if constexpr (std::is_same_v<T, Arch>) {
    Out.value(Data.str());
  } else if constexpr (std::is_same_v<T, std::string>) {
    Out.value(jsonText(Data));
  } else if constexpr (IsOptional<T>) {
    Data ? writeValue(Out, *Data) : Out.value(nullptr);
  } else if constexpr (std::is_enum_v<T>) {
    Out.value(enumNames(Data)[static_cast<size_t>(Data)]);
  } else if constexpr (std::is_floating_point_v<T>) {
    // LLVM would print 83.33 as 83.329999999999998.
    char Digits[32];
    Out.rawValue(std::string_view(
        Digits, std::to_chars(Digits, std::end(Digits), Data).ptr));
  } else if constexpr (std::is_arithmetic_v<T>) {
    Out.value(Data);
  } else {
    Out.arrayBegin();
    for (const auto &Element : Data)
      writeValue(Out, Element);
    Out.arrayEnd();
  }
}

/// The enumerator that enumNames() spells \p Name.
template <typename T> std::optional<T> parseEnum(llvm::StringRef Name) {
  llvm::ArrayRef<llvm::StringLiteral> Names = enumNames(T{});
  const auto *Found = llvm::find(Names, Name);
  if (Found == Names.end())
    return std::nullopt;
  return static_cast<T>(Found - Names.begin());
}

template <typename T> llvm::StringRef enumName(T Value) {
  return enumNames(Value)[static_cast<size_t>(Value)];
}

/// Reads \p In into \p Data. On failure, reports to \p Path and returns false.
template <typename T>
bool readValue(const llvm::json::Value &In, T &Data, llvm::json::Path Path) {
  auto Assign = [&](auto Parsed) {
    if (Parsed)
      Data = static_cast<T>(std::move(*Parsed));
    else
      Path.report("unexpected value");
    return Parsed.has_value();
  };
  llvm::StringRef Text = In.getAsString().value_or("");
  if constexpr (HasFields<T>) {
    const llvm::json::Object *Object = In.getAsObject();
    bool Valid = Object || Assign(std::optional<T>());
    T::fields(Data, [&](llvm::StringRef Key, auto &Member) {
      if (const auto *Value = Valid ? Object->get(Key) : nullptr)
        Valid = readValue(*Value, Member, Path.field(Key));
    });
    return Valid;
  } else if constexpr (IsEncoded<T>) {
    return Assign(T::decode(Text));
  } else if constexpr (std::is_same_v<T, Arch>) {
    return Assign(llvm::expectedToOptional(Arch::parse(Text)));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Assign(In.getAsString());
  } else if constexpr (IsOptional<T>) {
    Data.reset();
    return In.getAsNull() || readValue(In, Data.emplace(), Path);
  } else if constexpr (std::is_enum_v<T>) {
    return Assign(parseEnum<T>(Text));
  } else if constexpr (std::is_same_v<T, bool>) {
    return Assign(In.getAsBoolean());
  } else if constexpr (std::is_floating_point_v<T>) {
    return Assign(In.getAsNumber());
  } else if constexpr (std::is_unsigned_v<T>) {
    return Assign(In.getAsUINT64());
  } else if constexpr (std::is_integral_v<T>) {
    return Assign(In.getAsInteger());
  } else {
    const llvm::json::Array *Array = In.getAsArray();
    if constexpr (requires { Data.resize(0); })
      Data.resize(Array ? Array->size() : 0);
    if (!Array || Array->size() != Data.size())
      return Assign(std::optional<T>());
    for (size_t I = 0; I != Data.size(); ++I)
      if (!readValue((*Array)[I], Data[I], Path.index(I)))
        return false;
    return true;
  }
}

} // namespace occupancy

#endif
