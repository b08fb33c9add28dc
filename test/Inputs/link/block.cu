#ifndef THREADS
#define THREADS 256
#endif
static __global__ void fill() {}
void run() { fill<<<1, THREADS>>>(); }
