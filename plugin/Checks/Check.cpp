//===- Check.cpp - What the checks share ----------------------------------===//

#include "Checks/Check.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;
using Kind = Objection::Kind;

std::vector<const Setting *>
Subject::earlierSettings(unsigned Attribute) const {
  std::vector<const Setting *> Earlier;
  for (const Setting *Made : Launched.Settings)
    if (Made->Attribute == Attribute &&
        (Made->IsOutsideMain || !Config.IsWholeHistory))
      Earlier.push_back(Made);
  return Earlier;
}

const Setting *Subject::settingOfCopy(unsigned Attribute,
                                      bool MustBeInterchangeable) const {
  for (auto [Other, IsInterchangeable] : Launched.Copies)
    for (const Setting *Made : Other->Settings)
      if (Made->Attribute == Attribute &&
          (IsInterchangeable || !MustBeInterchangeable))
        return Made;
  return nullptr;
}

static uint64_t saturated(Wide Number) {
  return std::clamp<Wide>(Number, 0, UINT64_MAX);
}

std::optional<Excess> occupancy::exceeds(const Range &Asked, Wide Most) {
  if (Asked.Max <= Most)
    return std::nullopt;
  // A least value that no constant set may come from a wrap, as in `32 + -n`.
  if (Asked.isExact() || (Asked.Min > Most && Asked.MinIsFirm))
    return Excess{Kind::Refused, saturated(Asked.Min), !Asked.isExact()};
  return Excess{Asked.MaxIsFirm ? Kind::BoundIsRefused : Kind::Undecided,
                saturated(Asked.Max)};
}

std::string Excess::amount() const {
  if (Strength == Kind::BoundIsRefused)
    return "up to " + utostr(Amount);
  return (IsLeast ? "at least " : "") + utostr(Amount);
}

std::string occupancy::grouped(uint64_t Number) {
  return formatv("{0:N}", Number);
}

std::string occupancy::describe(const std::array<Quantity, 3> &Axes) {
  ArrayRef<Quantity> Shown = Axes;
  while (Shown.size() > 1 && Shown.back().is(1))
    Shown = Shown.drop_back();
  SmallVector<std::string, 3> Parts;
  for (const Quantity &Axis : Shown)
    Parts.push_back(Axis.isExact()   ? utostr(saturated(Axis.Min))
                    : Axis.MaxIsFirm ? "up to " + utostr(saturated(Axis.Max))
                    : Axis.MinIsFirm && Axis.Min > 1
                        ? "at least " + utostr(saturated(Axis.Min))
                        : "?");
  bool IsExact = all_of(Shown, [](const Quantity &A) { return A.isExact(); });
  return join(Parts, IsExact ? "x" : " x ");
}

Objection occupancy::objectToBlock(const Subject &S, Check Id, Excess By,
                                   std::string Why) {
  return Objection{.Id = Id,
                   .Strength = By.Strength,
                   .Culprit = Objection::Part::Block,
                   .Message = std::move(Why),
                   .Amount = By.Amount,
                   .IsDemand = true}
      .note(S.Source.location(S.Config.Threads.Origin),
            "block is " + describe(S.Config.Block) + " here");
}

Objection occupancy::objectToSharedBytes(const Subject &S, Check Id, Excess By,
                                         std::string Why) {
  // The compiler's default architecture says nothing of the user's card.
  if (S.Code.IsCompilerDefault && By.Strength == Kind::Refused &&
      Id == Check::SharedMemory)
    By.Strength = Kind::Likely;
  return Objection{.Id = Id,
                   .Strength = By.Strength,
                   .Culprit = Objection::Part::SharedBytes,
                   .Message = std::move(Why),
                   .Amount = By.Amount,
                   .IsDemand = true}
      .note(S.Source.location(S.Config.SharedBytes.Origin),
            "dynamic shared memory is " + By.amount() + " bytes here");
}

std::optional<Occupancy> occupancy::occupancyOf(const Subject &S) {
  const Configuration &C = S.Config;
  if (!S.Launched.Figures || !C.Threads.isExact() || C.Threads.Min <= 0)
    return std::nullopt;
  const Kernel &K = *S.Launched.Figures;
  uint64_t Threads = std::min<Wide>(C.Threads.Min, UINT32_MAX);
  if (const auto &Block = K.RequiredBlock; Block && Threads == 1)
    Threads = uint64_t((*Block)[0]) * (*Block)[1] * (*Block)[2];
  BlockDemand Demand = demandOf(K, Threads, saturated(C.SharedBytes.Min));
  if (C.CarveoutPercent && C.CarveoutPercent->isExact() &&
      Range{0, 100}.contains(*C.CarveoutPercent))
    Demand.CarveoutPercent = C.CarveoutPercent->Min;
  return computeOccupancy(S.Gpu, Demand);
}

std::optional<uint64_t> occupancy::mostThreads(const Configuration &Config) {
  // A bound this large is what remains of a type's range, as for a `short`.
  constexpr Wide LeastTypeBound = INT16_MAX;
  if (!Config.Threads.isExact() && Config.Threads.Max >= LeastTypeBound)
    return std::nullopt;
  return saturated(Config.Threads.Max);
}

std::vector<Objection> occupancy::runChecks(const Subject &S) {
  // In the order in which the runtime refuses.
  constexpr Outcome (*Checks[])(const Subject &) = {
      checkNoKernelImage, checkBlockSize,   checkLaunchBounds, checkRegisters,
      checkSharedMemory,  checkSharedOptIn, checkGridSize,     checkCluster,
      checkCooperative,   checkStack,       checkOccupancy,    checkSpills,
      checkUnboundedBlock};
  std::vector<Objection> All;
  for (auto *Run : Checks) {
    Outcome Found = Run(S);
    auto Outranks = [&](const Objection &Earlier) {
      return Earlier.Culprit == Found->Culprit &&
             Earlier.Strength < Kind::Undecided &&
             Earlier.Strength <= Found->Strength;
    };
    if (Found && (Found->Id == Check::Spills || none_of(All, Outranks)))
      All.push_back(std::move(*Found));
  }
  return All;
}
