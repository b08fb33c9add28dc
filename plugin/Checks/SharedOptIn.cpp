//===- SharedOptIn.cpp - The shared-opt-in check --------------------------===//
//
// Dynamic shared memory keeps within the kernel's limit: 48 KiB less its static
// bytes, or what cudaFuncSetAttribute last set. A missing opt-in is certain
// only if no unseen code can supply it.
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;

using Kind = Objection::Kind;

static Objection undecided(std::string Safe) {
  return {Check::SharedOptIn, Kind::Undecided, Objection::Part::SharedBytes,
          std::move(Safe)};
}

static Objection safeUpTo(Wide Bytes, StringRef Proviso = "") {
  Objection Found = undecided(formatv(
      "up to {0} bytes of dynamic shared memory{1}", grouped(Bytes), Proviso));
  Found.IsDemand = true;
  return Found;
}

/// Weakens \p Found by what other code could do to the kernel's limit.
static Objection allowForOtherCode(const Subject &S, Objection Found,
                                   Wide Most) {
  Quantity Enough;
  for (const Setting *Made : S.earlierSettings(MaxDynamicSharedBytes))
    if (Made->Amount.Max > Enough.Max)
      Enough = Made->Amount;
  if (Enough.Max >= Wide(*Found.Amount)) {
    // An opt-in under a condition on this call's own data can be passed by.
    if (!S.OtherPathOptsIn || S.Config.MayFollowEarlierCall)
      return safeUpTo(std::min(Enough.Max, Most),
                      formatv(", if the opt-in on line {0} has run",
                              S.Source.location(Enough.Origin).Line)
                          .str());
    Found.note(S.Source.location(Enough.Origin),
               "the launch can be reached without this opt-in");
  } else if (S.Launched.Access == Exposure::Sealed) {
    return Found;
  } else if (S.Launched.Access == Exposure::Referenced) {
    return safeUpTo(Most, ", if a file that was not analysed opts in");
  } else if (Found.Strength == Kind::Refused) {
    Found.note(S.Launched.Where,
               S.OtherPathOptsIn ? "not an error, because the program opts in "
                                   "on another way to the launch"
                                 : "not an error, because code that the guard "
                                   "cannot see may opt in for this kernel");
  }
  Found.Strength = std::max(Found.Strength, Kind::Likely);
  Found.AwaitsLink = S.Launched.Access == Exposure::AwaitsLink;
  return Found;
}

Outcome occupancy::checkSharedOptIn(const Subject &S) {
  const Configuration &C = S.Config;
  if ((C.OptInIsSharedBytes && C.OptInBytes) || C.SharedBytes.Max <= 0)
    return std::nullopt;
  Wide Default = S.dynamicSharedBytesOf(S.Gpu.DefaultSharedBytesPerBlock);
  Wide Most = S.dynamicSharedBytesOf(S.Gpu.OptInSharedBytesPerBlock);
  // The launch's own attribute allows all that the GPU has.
  if (C.OptInIsSharedBytes)
    return C.SharedBytes.Max > Most ? safeUpTo(Most) : Outcome();
  Range Allowed = C.OptInBytes ? Range(*C.OptInBytes) : Range::exactly(Default);

  // An opt-in can also lower the limit.
  auto UnlessLowered = [&](Outcome Otherwise) -> Outcome {
    for (const Setting *Made : S.earlierSettings(MaxDynamicSharedBytes))
      if (!C.OptInBytes &&
          Made->Amount.Min < std::min(C.SharedBytes.Max, Default))
        return undecided(formatv(
            "no more dynamic shared memory than the opt-in on line {0} allows",
            S.Source.location(Made->Amount.Origin).Line));
    return Otherwise;
  };
  if (C.SharedBytes.Max <= Allowed.Min)
    return UnlessLowered(std::nullopt);
  std::optional<Excess> By = exceeds(C.SharedBytes, Allowed.Max);
  if (S.Launched.Name.empty())
    return safeUpTo(Default, ", or more with an opt-in");
  if (!By || By->isUndecided()) {
    if (!C.OptInBytes && S.OtherPathOptsIn)
      return UnlessLowered(safeUpTo(Most));
    return UnlessLowered(
        safeUpTo(std::min(Allowed.Max, Most),
                 Allowed.isExact() ? "" : ", if the opt-in covers them"));
  }

  Objection Found =
      objectToSharedBytes(S, Check::SharedOptIn, *By,
                          formatv("the launch asks for {0} bytes of dynamic "
                                  "shared memory, but the limit is {1} {2}",
                                  By->amount(), uint64_t(Allowed.Max),
                                  C.OptInBytes ? "after the kernel's opt-in"
                                               : "without an opt-in"));
  if (const Setting *Made = S.settingOfCopy(MaxDynamicSharedBytes, true);
      Made && !(C.OptInBytes && C.AttributesAreCurrent)) {
    Found.note(S.Source.location(Made->Amount.Origin),
               "each file has its own copy of this kernel, and whether this "
               "opt-in is for the launched one depends on inlining and on the "
               "order of the link");
    Found.Strength = std::max(Found.Strength, Kind::Likely);
    return Found;
  }
  if (C.OptInBytes)
    Found.note(S.Source.location(C.OptInBytes->Origin), "the opt-in is here");
  else if (C.OptInOnOtherDevice)
    Found.note(
        S.Source.location(C.OptInOnOtherDevice->Origin),
        "this opt-in applies only to the device that was current when it ran");
  else if (const Setting *Made = S.settingOfCopy(MaxDynamicSharedBytes, false))
    Found.note(S.Source.location(Made->Amount.Origin),
               "this opt-in is for another file's copy of the kernel; opt in "
               "from the file that launches it");
  else
    Found.note(S.Launched.Where,
               "call cudaFuncSetAttribute with "
               "cudaFuncAttributeMaxDynamicSharedMemorySize before launching "
               "this kernel");
  if (C.OptInBytes && C.AttributesAreCurrent)
    return Found;
  // Two ordinals that are not known may be the same device.
  if (C.OptInOnOtherDevice && !C.IsWholeHistory)
    return safeUpTo(Default, ", or more if the opt-in was on this device");
  return allowForOtherCode(S, std::move(Found), Most);
}
