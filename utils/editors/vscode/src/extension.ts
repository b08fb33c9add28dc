import {
  commands,
  type ExtensionContext,
  type Hover,
  MarkdownString,
  window,
  workspace,
} from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const section = "occupancyGuard";

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that two servers never run at once. */
let lastChange = Promise.resolve();

/** VS Code leaves no room between a table's columns. */
function spaceColumns(hover: Hover | null | undefined): Hover | null | undefined {
  for (const part of hover?.contents ?? []) {
    if (part instanceof MarkdownString) {
      part.value = part.value.replace(/(?<!:--) \| /g, "&nbsp;| ");
    }
  }
  return hover;
}

async function stop(): Promise<void> {
  const previous = client;
  client = undefined;
  // A client whose server never started refuses to stop.
  await previous?.dispose().catch(() => undefined);
}

async function start(): Promise<void> {
  const settings = workspace.getConfiguration(section);
  const command = settings.get<string>("path", "") || "occupancy-guard";
  client = new LanguageClient(
    section,
    "OccupancyGuard",
    { command, args: ["lsp"] },
    {
      // CUDA is also written in files that VS Code takes for C or C++.
      documentSelector: ["cuda-cpp", "cpp", "c"].map((language) => ({ scheme: "file", language })),
      initializationOptions: { buildDirectory: settings.get("buildDirectory", "") },
      middleware: {
        provideHover: async (document, position, token, next) =>
          spaceColumns(await next(document, position, token)),
      },
    },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run '${command} lsp'. Set ${section}.path to the command.`);
  }
}

function restart(): Promise<void> {
  lastChange = lastChange.then(stop).then(start);
  return lastChange;
}

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand(`${section}.restart`, restart),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(section)) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return lastChange.then(stop);
}
