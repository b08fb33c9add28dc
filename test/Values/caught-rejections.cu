// A program may catch what a library throws for a size, or expect an exception from its launch.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <stdexcept>
#include <string>

static const std::string slots(256, 'x');
void byPosition() {
  try {
    std::string rest(slots, 512);
    small<<<1, 512>>>(); // want: may-fail
  } catch (const std::out_of_range &) {}
}
void byLength() {
  try {
    int count = -1;
    std::string text;
    text.resize(count);
    small<<<count, 64>>>(); // want: may-fail
  } catch (const std::length_error &) {}
}
void notCaught() {
  std::string text(512, 'x');
  small<<<1, 512>>>(); // want: fails
}
void withoutLength() {
  try {
    std::string name("blur");
    small<<<1, 512>>>(); // want: fails
  } catch (const std::exception &) {}
}

static void check() { if (cudaGetLastError()) throw std::runtime_error("launch failed"); }
void expectsException() {
  bool hasThrown = false;
  try { small<<<1, 512>>>(); check(); } catch (const std::runtime_error &) { hasThrown = true; } // want: may-fail
  if (!hasThrown) puts("the launch did not throw");
}
void reportsSuccess() {
  bool hasThrown = false;
  try { small<<<1, 512>>>(); check(); } catch (const std::runtime_error &) { hasThrown = true; } // want: fails
  if (!hasThrown) puts("done");
}
