// Numbers that are parsed from the user's text get limits.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <fstream>
#include <sstream>
#include <vector>

void fromArgument(char **argv) {
  std::istringstream in(argv[1]);
  int threads;
  in >> threads;
  small<<<1, threads>>>(); // want: unknown "threads <= 256"
}
void fromLine(const char *path) {
  std::ifstream file(path);
  std::string line, key;
  std::getline(file, line);
  std::stringstream in(line);
  int rows;
  in >> key >> rows;
  small<<<dim3(1, rows), 32>>>(); // want: unknown "rows <= 65535"
}

// The program's own text is no input.
void fromLiteral() {
  std::istringstream in("128");
  int threads;
  in >> threads;
  if (threads == 7) small<<<1, 512>>>(); // want: may-fail
}
void fromEarlierOutput() {
  std::stringstream text;
  text << 128;
  int threads;
  text >> threads;
  if (threads == 7) small<<<1, 512>>>(); // want: may-fail
}
void readTwice(char **argv) {
  std::istringstream first(argv[1]), second(argv[1]);
  int a, b;
  first >> a;
  second >> b;
  if (a != b) small<<<1, 512>>>(); // want: may-fail
}

void withEndPointer(char **argv) {
  char *end;
  long threads = strtol(argv[1], &end, 0);
  if (*end) return;
  small<<<1, threads>>>(); // want: unknown "<= 256"
}
void afterPrefix(char **argv) {
  std::string option = argv[1];
  int threads = std::stoi(option.substr(10));
  small<<<1, threads>>>(); // want: unknown "<= 256"
}
void partOfKnownText(char **argv) {
  std::string option = argv[1];
  if (option == "-t8" && std::stoi(option.substr(2)) != 8) small<<<1, 512>>>(); // want: no-error
}
void endOfLiteral() {
  char *end = nullptr;
  strtol("12", &end, 10);
  if (!end) small<<<1, 512>>>(); // want: no-error
}
void fromCopiedList(int argc, char **argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  int threads = 128;
  for (size_t i = 0; i < words.size(); ++i)
    if (words[i] == "-t") threads = std::stoi(words[++i]);
  small<<<1, threads>>>(); // want: unknown "threads <= 256"
  if (argc > 0 && words.size() != size_t(argc - 1)) small<<<1, 512>>>(); // want: no-error
  if (argc > 1 && words[0] != argv[1]) small<<<1, 512>>>(); // want: no-error
}

void inAnyCase(const char *type) {
  if (!strcasecmp(type, "float")) small<<<1, 256>>>();
  else if (!strcasecmp(type, "Double")) small<<<1, 512>>>(); // want: fails
}
void inAnotherCase() { if (strcasecmp("FLOAT", "float")) small<<<1, 512>>>(); } // want: unreachable
void inBothWays(const char *type) {
  if (!strcasecmp(type, "float")) return;
  if (!strcmp(type, "FLOAT")) small<<<1, 512>>>(); // want: no-error
}

void skipsSpaces() {
  char letter = 0;
  std::ifstream file("sizes");
  file >> letter;
  if (letter == ' ') small<<<1, 512>>>(); // want: may-fail
}
void endsByException() {
  std::ifstream file("sizes");
  try {
    file.exceptions(std::ios::failbit);
    for (int size; file >> size;) {}
    small<<<1, 512>>>(); // want: may-fail
  } catch (...) {
  }
}
void scansThreeDigits() {
  char digits[8];
  if (scanf("%3[0-9]", digits) == 1 && atoi(digits) > 1024) small<<<1, 512>>>(); // want: may-fail
}

void computedVariable(const std::string &name) {
  if (getenv(("APP_" + name).c_str())) return;
  if (getenv("APP_WIDE")) small<<<1, 512>>>(); // want: may-fail
}

void negativeOctal() { small<<<1, 256 - (std::strtol("-010", nullptr, 0) + 8) * 8>>>(); } // want: no-error
