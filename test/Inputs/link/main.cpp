void optIn();
void run();
int main() {
#ifdef OPT_IN
  optIn();
#endif
  run();
}
