// A caller can pass only the addresses that a pointer's type allows.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cstdint>

static bool isAligned(const void *p, size_t bytes) { return reinterpret_cast<uintptr_t>(p) % bytes == 0; }
struct Rows { float4 *first; };
struct Opaque;

void vectors(float4 *row) { if (!isAligned(row, 16)) small<<<1, 512>>>(); } // want: no-error
void floats(float *row) { if (!isAligned(row, 4)) small<<<1, 512>>>(); } // want: no-error
void members(Rows *rows) { if (!isAligned(rows->first, 16)) small<<<1, 512>>>(); } // want: no-error
void floatsAsVectors(float *row) { if (!isAligned(row, 16)) small<<<1, 512>>>(); } // want: fails
void bytes(void *row, Opaque *, void (*)()) { if (!isAligned(row, 2)) small<<<1, 512>>>(); } // want: fails
void alignedVectors(float4 *row) { if (isAligned(row, 16)) small<<<1, 512>>>(); } // want: fails
