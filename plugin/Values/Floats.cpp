//===- Floats.cpp - Floating-point values as ranges -----------------------===//

#include "Values/Floats.h"
#include "llvm/ADT/bit.h"
#include <cmath>

using namespace llvm;
using namespace occupancy;

Wide occupancy::encodeFloat(double Number, ScalarType Type) {
  Wide Magnitude = Type.Bits == 32
                       ? bit_cast<uint32_t>(std::fabs(float(Number)))
                       : bit_cast<uint64_t>(std::fabs(Number));
  return Number < 0 ? -Magnitude : Magnitude;
}

double occupancy::decodeFloat(Wide Key, ScalarType Type) {
  uint64_t Magnitude = Key < 0 ? -Key : Key;
  double Number = Type.Bits == 32 ? bit_cast<float>(uint32_t(Magnitude))
                                  : bit_cast<double>(Magnitude);
  return Key < 0 ? -Number : Number;
}

Range occupancy::finiteFloats(ScalarType Type) {
  Wide Largest = encodeFloat(INFINITY, Type) - 1;
  return {-Largest, Largest};
}

bool occupancy::mayBeNaN(const Range &Keys, ScalarType Type) {
  Wide Infinity = encodeFloat(INFINITY, Type);
  return !Range{-Infinity, Infinity}.contains(Keys);
}

/// The range of \p Apply, which must be monotonic in each argument.
static Range overFloats(ScalarType Type, const Range &A, const Range &B,
                        function_ref<double(double, double)> Apply) {
  if (!finiteFloats(Type).contains(A.hull(B)) && !(A.isExact() && B.isExact()))
    return Range::of(Type);
  bool SawNaN = false;
  Range Result = overCorners(A, B, [&](Wide X, Wide Y) {
    double Number = Apply(decodeFloat(X, Type), decodeFloat(Y, Type));
    SawNaN |= std::isnan(Number);
    return encodeFloat(Number, Type);
  });
  return SawNaN ? Range::of(Type) : Result;
}

Range occupancy::computeFloat(Opcode Op, ScalarType Type, const Range &A,
                              const Range &B) {
  // A double holds these results exactly enough to be rounded to a float.
  switch (Op) {
  case Opcode::Add:
    return overFloats(Type, A, B, std::plus<>());
  case Opcode::Subtract:
    return overFloats(Type, A, B, std::minus<>());
  case Opcode::Multiply:
    return overFloats(Type, A, B, std::multiplies<>());
  case Opcode::Divide:
    // Zero has one key, so the sign of an infinite quotient is not known.
    return B.contains({0, 0}) ? Range::of(Type)
                              : overFloats(Type, A, B, std::divides<>());
  case Opcode::Min:
  case Opcode::Max:
    return mayBeNaN(A.hull(B), Type) ? Range::of(Type)
                                     : compute(Op, Type, A, B);
  default:
    return Range::of(Type);
  }
}

Range occupancy::convertFloat(const Range &A, ScalarType From, ScalarType To) {
  if (From.IsFloat && mayBeNaN(A, From))
    return Range::of(To);
  return overCorners(A, Range::exactly(0), [&](Wide X, Wide) -> Wide {
    if (!From.IsFloat)
      return encodeFloat(To.Bits == 32 ? float(X) : double(X), To);
    double Number = decodeFloat(X, From);
    constexpr double FarOutsideAnyType = 0x1p99;
    return To.IsFloat ? encodeFloat(Number, To)
                      : Wide(std::clamp(Number, -FarOutsideAnyType,
                                        FarOutsideAnyType));
  });
}

static Range countBits(MathFunction Function, ScalarType Type, const Range &A) {
  Range Any{0, Type.Bits};
  // The builtins are undefined for zero.
  if (A.Min < (Function == MathFunction::CountOnes ? 0 : 1))
    return Any;
  if (Function == MathFunction::LeadingZeros)
    return overCorners(A, Range::exactly(0), [&](Wide X, Wide) {
      return Wide(Type.Bits - bit_width(uint64_t(X)));
    });
  if (!A.isExact())
    return Any;
  return Range::exactly(Function == MathFunction::CountOnes
                            ? popcount(uint64_t(A.Min))
                            : countr_zero(uint64_t(A.Min)));
}

template <typename T> static T applyMath(MathFunction Function, T X, T Y) {
  switch (Function) {
    // clang-format off
  case MathFunction::Ceil:        return std::ceil(X);
  case MathFunction::Floor:       return std::floor(X);
  case MathFunction::Truncate:    return std::trunc(X);
  case MathFunction::Round:       return std::round(X);
  case MathFunction::RoundToEven: return std::rint(X);
  case MathFunction::SquareRoot:  return std::sqrt(X);
  case MathFunction::CubeRoot:    return std::cbrt(X);
  case MathFunction::Log:         return std::log(X);
  case MathFunction::Log2:        return std::log2(X);
  case MathFunction::Log10:       return std::log10(X);
  case MathFunction::Exp:         return std::exp(X);
  case MathFunction::Exp2:        return std::exp2(X);
  case MathFunction::Power:       return std::pow(X, Y);
  case MathFunction::Modulo:      return std::fmod(X, Y);
  default:                        return NAN;
    // clang-format on
  }
}

Range occupancy::computeMath(MathFunction Function, ScalarType Type,
                             const Range &A, const Range &B) {
  if (Function == MathFunction::Absolute) {
    Range Negated{-A.Max, -A.Min, A.MaxIsFirm, A.MinIsFirm};
    return A.hull(Negated).intersect(
        {std::max<Wide>({A.Min, -A.Max, 0}), std::max(A.Max, -A.Min),
         A.Min >= 0 ? A.MinIsFirm : A.Max <= 0 && A.MaxIsFirm});
  }
  if (!Type.IsFloat)
    return countBits(Function, Type, A);
  bool TakesTwo =
      Function == MathFunction::Power || Function == MathFunction::Modulo;
  bool IsMonotonic = !TakesTwo || (A.isExact() && B.isExact()) ||
                     (Function == MathFunction::Power && A.Min > 0);
  // Zero has one key, so the sign of pow(0, -1) is not known.
  if (!IsMonotonic || (TakesTwo && A.is(0) && B.Min < 0))
    return Range::of(Type);
  return overFloats(Type, A, TakesTwo ? B : Range::exactly(0),
                    [&](double X, double Y) -> double {
                      return Type.Bits == 32 ? applyMath<float>(Function, X, Y)
                                             : applyMath(Function, X, Y);
                    });
}
