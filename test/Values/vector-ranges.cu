// A vector's size is followed through ranges and insert(), though its elements are not.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <list>
#include <vector>

void fromPointers(const float *x) { std::vector<float> v(x, x + 512); small<<<1, v.size()>>>(); } // want: fails
void fromIterators() {
  std::vector<int> all(512), half;
  half.assign(all.begin(), all.begin() + 256);
  small<<<1, half.size()>>>(); // want: fits block=256
  half.insert(half.begin(), 7);
  small<<<1, half.size()>>>(); // want: fails
}
void appended() {
  std::vector<int> batch(100), all;
  all.insert(all.end(), batch.begin(), batch.end());
  all.insert(all.end(), 28, 0);
  small<<<1, all.size()>>>(); // want: fits block=128
}
void shifted() { std::vector<int> v = {512}; v.insert(v.begin(), 64); small<<<1, v[0]>>>(); } // want: unknown
void fromList(const std::list<int> &l) {
  std::vector<int> v(l.begin(), l.end());
  if (v.empty() != l.empty()) small<<<1, 512>>>(); // want: no-error
}
void anyLength(const float *x, int n) {
  std::vector<float> v(x, x + n);
  if (n > 0 && v.size() != size_t(n)) small<<<1, 512>>>(); // want: no-error
}

static void launchIfGiven(const int *data, size_t count) { if (data) small<<<count, 256>>>(); } // want: no-error
void withoutElements() { std::vector<int> none; launchIfGiven(none.data(), none.size()); }
void withElements() { std::vector<int> v(512); if (v.data()) small<<<1, v.size()>>>(); } // want: fails
void nullOnlyIfEmpty(const std::vector<int> &v) { if (!v.data() && !v.empty()) small<<<1, 512>>>(); } // want: no-error
void twoBuffers(const std::vector<int> &a, const std::vector<int> &b) {
  if (a.data() && a.data() != b.data()) small<<<1, 512>>>(); // want: fails
}
