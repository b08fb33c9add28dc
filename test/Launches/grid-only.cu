// A kernel with __block_size__ can be launched with a grid alone.
// RUN: %{verdicts} %s
__block_size__((256, 1, 1)) __global__ void fill() {}
void someBlocks() { fill<<<3>>>(); } // want: fits
void tooManyRows() { fill<<<dim3(1, 65536)>>>(); } // want: fails
