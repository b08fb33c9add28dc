// A test that a file was opened or read does not hide a failing launch after it.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <string>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <sys/mman.h>
#include <sys/stat.h>
#include <vector>

void negated(const char *path) { std::ifstream f(path); if (!f) return; small<<<1, 512>>>(); } // want: fails
void opened(const char *path) { std::ifstream f(path); if (!f.is_open()) return; small<<<1, 512>>>(); } // want: fails
void written(const char *path) { std::ofstream f(path); if (f.fail()) return; small<<<1, 512>>>(); } // want: fails
void readsMachine() {
  int lanes = 32;
  if (FILE *f = fopen("/sys/class/kfd/kfd/topology/nodes/1/properties", "r")) fscanf(f, "%d", &lanes);
  if (lanes == 64) small<<<1, 512>>>(); // want: may-fail
}
void streamsMachine() {
  int lanes = 32;
  std::ifstream f("/proc/lanes");
  if (f >> lanes && lanes == 64) small<<<1, 512>>>(); // want: may-fail
}
void extracted(std::ifstream &f) { int n; if (f >> n) small<<<1, 512>>>(); } // want: fails
void header(std::ifstream &f) {
  int version;
  if (f.read((char *)&version, sizeof version) && version == 2) small<<<1, 512>>>(); // want: fails
}
void toTheEnd(std::ifstream &f) {
  std::vector<float> values;
  float x;
  while (f >> x) values.push_back(x);
  if (!values.empty()) small<<<1, 512>>>(); // want: fails
}
size_t lengthOf(FILE *f);
void readAll(FILE *f, char *bytes) {
  size_t n = lengthOf(f);
  if (fread(bytes, 1, n, f) != n) return;
  small<<<1, 512>>>(); // want: fails
}
void noReadError(FILE *f) { if (ferror(f)) return; small<<<1, 512>>>(); } // want: fails
void exists(const char *path) { if (std::filesystem::exists(path)) small<<<1, 512>>>(); } // want: fails
void mapped(const char *path) {
  struct stat about;
  int file = open(path, O_RDONLY);
  if (file < 0 || fstat(file, &about)) return;
  int *words = (int *)mmap(nullptr, about.st_size, PROT_READ, MAP_SHARED, file, 0);
  if (words == MAP_FAILED) return;
  small<<<1, 512>>>(); // want: fails
  if (words[0] == 7) small<<<1, 512>>>(); // want: no-error
}

// No proof relies on a check that fails, or on a string stream's.
void testedTwice(std::ifstream &f) { if (f.good() && !f) small<<<1, 512>>>(); } // want: no-error
void afterReadError(FILE *f) { if (ferror(f) == 1) small<<<1, 512>>>(); } // want: no-error
void notANumber() { std::istringstream text("abc"); int n; if (text >> n) small<<<1, 512>>>(); } // want: no-error
void anyStream(std::istream &in) { if (in && in.eof() && in.good()) small<<<1, 512>>>(); } // want: no-error
void shortRead(FILE *f, char *bytes) { small<<<1, fread(bytes, 1, 512, f)>>>(); } // want: may-fail

// A file is the same each time that it is opened.
static bool opens(const char *path) { return fopen(path, "r"); }
void opensTwice() { if (opens("a") && opens("a")) small<<<1, 512>>>(); } // want: fails
void opensOnce() { if (!opens("a") && opens("a")) small<<<1, 512>>>(); } // want: no-error
void opensOther() { if (!opens("a") && opens("b")) small<<<1, 512>>>(); } // want: fails
static int widthIn(const std::string &path) { std::ifstream f(path); int width = 0; f >> width; return width; }
void readsAgain(const char *path) {
  int width;
  if (widthIn(path) > 256 || fscanf(fopen(path, "r"), "%d", &width) != 1) return;
  if (width > 256) small<<<1, 512>>>(); // want: no-error
}
void readsOther(const char *path, const char *other) {
  if (widthIn(path) <= 256 && widthIn(other) > 256) small<<<1, 512>>>(); // want: fails
}

// A read cannot give what does not fit it.
void narrow(std::ifstream &f) { std::string s; f >> std::setw(3) >> s; if (s == "huge") small<<<1, 512>>>(); } // want: no-error
void delimited(std::ifstream &f) { std::string s; getline(f, s, '='); if (s == "a=1") small<<<1, 512>>>(); } // want: no-error
void wholeLine(std::ifstream &f) { std::string s; getline(f, s); if (s == "a=1") small<<<1, 512>>>(); } // want: fails
void shortLine(FILE *f) { char s[4]; if (fgets(s, 4, f) && atoi(s) > 999) small<<<1, 512>>>(); } // want: no-error
void longLine(FILE *f) { char s[80]; if (fgets(s, 80, f) && atoi(s) > 999) small<<<1, 512>>>(); } // want: fails

void endsAfterCompleteRead(FILE *file) {
  int tile;
  if (fread(&tile, 4, 1, file) == 1 && feof(file)) small<<<1, 512>>>(); // want: no-error
}
void whileNotAtEnd(FILE *file) { while (!feof(file)) small<<<1, 512>>>(); } // want: fails

static std::string cachePath() { return std::string("/tmp/") + "tuned"; }
static int loadTuned() {
  int threads = 0;
  if (FILE *file = fopen(cachePath().c_str(), "r")) fscanf(file, "%d", &threads);
  return threads;
}
void readsOwnCache() {
  FILE *file = fopen(cachePath().c_str(), "w");
  if (!file) return;
  fprintf(file, "256");
  fclose(file);
  if (loadTuned() == 512) small<<<1, 512>>>(); // want: no-error
}
void readsOthersCache() { if (loadTuned() == 512) small<<<1, 512>>>(); } // want: fails
void checksThenLoads() {
  if (loadTuned() > 256) return;
  if (loadTuned() == 512) small<<<1, 512>>>(); // want: no-error
}
void readsOneAndWritesAnother(const std::string &name) {
  std::ifstream in(name + ".in");
  std::ofstream out(name + ".out");
  int n;
  if (in >> n && n > 0) small<<<n, 512>>>(); // want: fails
}
