//===- Serve.h - Parsing one source again and again -------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_OCCUPANCY_GUARD_PARSE_SERVE_H
#define OCCUPANCY_GUARD_OCCUPANCY_GUARD_PARSE_SERVE_H

namespace occupancy {

/// Answers each ParseRequest on standard input until that ends, and returns the
/// exit status.
int serve();

} // namespace occupancy

#endif
