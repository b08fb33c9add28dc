// A default argument runs once for each call that needs it.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

static int issued;
static bool isTracing;
struct Ticket {
  Ticket() { issued += 64; }
  int number() const { return issued; }
};
static int issue() { return issued += 64; }
static int byMethod(int number = Ticket().number()) { return number; }
static int byChoice(int number = isTracing ? issue() : 32) { return number; }
static bool byAnd(bool did = isTracing && issue()) { return did; }
static bool byOr(bool did = isTracing || issue()) { return did; }
static int reject() { throw 1; }
static void byThrow(int = reject()) {}

int main() {
  small<<<1, byMethod()>>>(); // want: fits block=64
  small<<<1, byMethod()>>>(); // want: fits block=128
  small<<<1, byChoice() + byAnd()>>>(); // want: fits block=32
  isTracing = true;
  small<<<1, byChoice() + byOr()>>>(); // want: fits block=193
  byAnd();
  small<<<1, issued>>>(); // want: fits block=256
  try {
    byThrow();
  } catch (int) {
    small<<<1, 64>>>(); // want: fits
  }
}
