//===- Lsp.cpp - occupancy-guard lsp --------------------------------------===//

#include "Command.h"
#include "Lsp/Server.h"

using namespace llvm;
using namespace occupancy;

static cl::SubCommand Lsp("lsp", "Run the language server");
static cl::opt<std::string>
    BuildDirectory("build-dir", cl::sub(Lsp), cl::value_desc("directory"),
                   cl::desc("The build tree, absolute or relative to the "
                            "workspace; by default it is searched for"));
static cl::opt<bool>
    Stdio("stdio", cl::sub(Lsp),
          cl::desc("Talk over standard input and output, as it always does"));

static Expected<int> run(ArrayRef<std::string>) {
  lsp::JSONTransport Transport(stdin, outs());
  Server(Transport, BuildDirectory).run();
}

static CommandRegistration Registration(Lsp, run);
