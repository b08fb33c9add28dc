// A proof may not choose values that contradict each other. Half of these
// launches are never reached; their twins are.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <bitset>
#include <set>
#include <cstring>
#include <getopt.h>
#include <map>
#include <set>
#include <string>
#include <vector>

static bool wide(int argc, char **argv, int letter) {
  bool found = false;
  for (int option; (option = getopt(argc, argv, "wn:")) != -1;)
    if (option == letter) found = true;
  return found;
}
void listedOption(int argc, char **argv) { if (wide(argc, argv, 'w')) small<<<1, 512>>>(); } // want: fails
void noOption(int argc, char **argv) { if (!wide(argc, argv, 'w')) small<<<1, 512>>>(); } // want: fails
void unlistedOption(int argc, char **argv) { if (wide(argc, argv, 'x')) small<<<1, 512>>>(); } // want: no-error
void noArguments(int argc, char **argv) { if (argc == 1 && wide(argc, argv, 'w')) small<<<1, 512>>>(); } // want: no-error
void otherArgument(int argc, char **argv) {
  if (argc == 2 && !std::strcmp(argv[1], "-v") && wide(argc, argv, 'w')) small<<<1, 512>>>(); // want: no-error
}

void parsedWord(const std::string &s) { std::stoi(s); if (s == "auto") small<<<1, 512>>>(); } // want: no-error
void parsedNumber(const std::string &s) { if (s != "auto" && std::stoi(s) == 7) small<<<1, 512>>>(); } // want: fails
void wordOrNumber(const std::string &s) { if (s == "auto") small<<<1, 512>>>(); else std::stoi(s); } // want: fails
void shortText(const std::string &s) { s.substr(4); if (s.size() < 4) small<<<1, 512>>>(); } // want: no-error
void outsideBits(int i) { std::bitset<4>().set(i); if (i == 4) small<<<1, 512>>>(); } // want: no-error
void otherInput(int i, int j) { std::bitset<4>().set(i); if (j == 4) small<<<1, 512>>>(); } // want: fails
void emptyMap(const std::map<int, int> &m) { m.at(0); if (m.empty()) small<<<1, 512>>>(); } // want: no-error
void noSuchDevice(int id) { CHECK(cudaSetDevice(id)); if (id < 0) small<<<1, 512>>>(); } // want: no-error
void anyDevice(int id) { CHECK(cudaSetDevice(id)); small<<<1, 512>>>(); } // want: fails

void twoViews(const std::set<int> &s) { if (!s.empty() && s.size() == 0) small<<<1, 512>>>(); } // want: no-error
void oneView(const std::set<int> &s) { if (!s.empty()) small<<<1, 512>>>(); } // want: fails
void twoObjects(const std::set<int> &a, const std::set<int> &b) { if (!a.empty() && b.size() == 0) small<<<1, 512>>>(); } // want: fails
void belowCapacity(const std::vector<int> &v) { if (v.capacity() < v.size()) small<<<1, 512>>>(); } // want: no-error
void lastLetter(const std::string &s) { if (s.back() == 'k' && s == "wide") small<<<1, 512>>>(); } // want: no-error

class Plan {
  bool wide = false;
  int threads = 128, rows = 1;

public:
  int mode = 0;
  void byFlag(), bySize(), byLeastSize(), unlessEmpty(), byMode(), withLimit();
};
void Plan::byFlag() { if (wide) small<<<1, 512>>>(); } // want: no-error
void Plan::bySize() { if (threads > 256) small<<<1, 512>>>(); } // want: no-error
void Plan::byLeastSize() { if (threads < 32) small<<<1, 512>>>(); } // want: no-error
void Plan::unlessEmpty() { if (rows > 0) small<<<rows, 512>>>(); } // want: fails
void Plan::byMode() { if (mode == 2) small<<<1, 512>>>(); } // want: fails
void Plan::withLimit() { small<<<1, threads>>>(); } // want: unknown "threads <= 256"

struct Fixed {
  const int threads;
  Fixed() : threads(256) {}
};
void byConstant(const Fixed &f) { if (f.threads > 256) small<<<1, 512>>>(); } // want: no-error

void emptyRange(float *first, float *last) { if (first < last && last - first == 0) small<<<1, 512>>>(); } // want: no-error
void anyRange(float *first, float *last) { if (first < last) small<<<1, 512>>>(); } // want: fails

// A function from another file may give only a few values, whatever it is passed.
int modeFromName(const char *name);
void byLookup(const char *name) { if (modeFromName(name) > 1) small<<<1, 512>>>(); } // want: may-fail

struct Grid { int size(int axis) const; };
void requireSameShape(const Grid &, const Grid &), prefetch(const Grid &, const Grid &);
void afterShapeCheck(const Grid &a, const Grid &b) {
  requireSameShape(a, b);
  if (a.size(1) <= 256 && b.size(1) > 256) small<<<1, 512>>>(); // want: may-fail
}
void afterOtherCall(const Grid &a, const Grid &b) {
  prefetch(a, b);
  if (a.size(1) <= 256 && b.size(1) > 256) small<<<1, 512>>>(); // want: fails
}
void inDefaultCase(int width) {
  if (width < 1 || width > 8) return;
  switch (width) {
  case 8: case 4: case 2: case 1: small<<<1, 256>>>(); break;
  default: small<<<1, 512>>>(); // want: fails
  }
}

void ifMisaligned(float *data) { if (size_t(data) % 16) small<<<1, 512>>>(); } // want: fails
void neverMisaligned(float4 *data) { if (size_t(data) % 16) small<<<1, 512>>>(); } // want: may-fail

struct Array { int dtype() const, element_size() const, dim() const; };
void byWidthOfType(const Array &x) { if (x.dtype() == 1 && x.element_size() == 8) small<<<1, 512>>>(); } // want: may-fail
void byWidthAlone(const Array &x) { if (x.element_size() == 8) small<<<1, 512>>>(); } // want: fails
void byTypeAndRank(const Array &x) { if (x.dtype() == 1 && x.dim() == 3) small<<<1, 512>>>(); } // want: fails
void bySetOfBytes(const std::set<char> &s) { if (s.size() > 256) small<<<1, 512>>>(); } // want: may-fail
void bySetOfInts(const std::set<int> &s) { if (s.size() > 256) small<<<1, 512>>>(); } // want: fails

// optarg is one text until getopt() is called again.
void checksArgument(int argc, char **argv) {
  if (getopt(argc, argv, "b:") != 'b' || atoi(optarg) > 256) return;
  if (atoi(optarg) == 512) small<<<1, 512>>>(); // want: unreachable
  small<<<1, atoi(optarg)>>>(); // want: fits
}
void comparesArgument(int argc, char **argv) {
  if (getopt(argc, argv, "b:") != 'b' || std::strcmp(optarg, "256")) return;
  if (atoi(optarg) == 512) small<<<1, 512>>>(); // want: no-error
}
void checksEarlierArgument(int argc, char **argv) {
  if (getopt(argc, argv, "b:") != 'b' || atoi(optarg) > 256 || getopt(argc, argv, "b:") != 'b') return;
  small<<<1, atoi(optarg)>>>(); // want: unknown "atoi(optarg) <= 256"
}
void takesArgument(int argc, char **argv) {
  if (getopt(argc, argv, "b:") == 'b' && atoi(optarg) == 512) small<<<1, 512>>>(); // want: fails
}
void printsArgument(int argc, char **argv) {
  if (getopt(argc, argv, "b:") != 'b') return;
  printf("%s %s", argv[0], optarg);
  if (atoi(optarg) == 512) small<<<1, 512>>>(); // want: fails
}
void readsArgumentOfCaller() {
  small<<<1, atoi(optarg)>>>(); // want: unknown "atoi(optarg) <= 256"
  if (atoi(optarg) == 512) small<<<1, 512>>>(); // want: no-error
}

void isNotEmpty(const std::string &text) {
  if (text.empty()) return;
  if (text.size() == 0) small<<<1, 512>>>(); // want: no-error
  if (text.size() == 3) small<<<1, 512>>>(); // want: fails
}

struct Image { int rank; int depth() const; };
void inPlace(const Image *source, const Image *target) {
  if (source != target) return;
  if (source->rank != target->rank) small<<<1, 512>>>(); // want: no-error
  if (source->depth() != target->depth()) small<<<1, 512>>>(); // want: no-error
}
void clampsInPlace(Image *source, Image *target) {
  if (source != target) return;
  target->rank = 2;
  if (source->rank == 3) small<<<1, 512>>>(); // want: no-error
}
void sameArrays(const Image *image, const float *in, float *out) {
  if (in == out && image->rank == 2) small<<<1, 512>>>(); // want: fails
}
void outOfPlace(const Image *source, const Image *target) {
  if (source && target && source->rank != target->rank) small<<<1, 512>>>(); // want: fails
}

struct Picture { int width, rowBytes, batch, mode; };
void boundsOtherMember(const Picture &p) { if (p.width <= 1024 && p.rowBytes > 8192) small<<<1, 512>>>(); } // want: may-fail "may also limit 'p.rowBytes'"
void boundsFarAbove(const Picture &p) { if (p.batch <= 65535 && p.width == 256) small<<<1, 512>>>(); } // want: fails
void selectsByOtherMember(const Picture &p) { if (p.mode == 1 && p.width == 256) small<<<1, 512>>>(); } // want: fails
void boundsOtherObject(const Picture &p, const Picture &q) { if (q.width <= 1024 && p.rowBytes > 8192) small<<<1, 512>>>(); } // want: fails

struct Frame { virtual bool isFloat() const = 0; virtual int pixelBytes() const = 0; virtual int width() const = 0; virtual int channels() const = 0; };
void relatedVirtuals(const Frame &f) { if (f.isFloat() && f.pixelBytes() == 8) small<<<1, 512>>>(); } // want: may-fail
void independentVirtuals(const Frame *f) { if (f->channels() == 3 && f->width() == 8) small<<<1, 512>>>(); } // want: fails
void boundsFarBelow(const Picture &p) { if (p.mode < 32 && p.width > 1024) small<<<1, 512>>>(); } // want: fails
