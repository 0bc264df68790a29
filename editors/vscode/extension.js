// Connects VS Code to `wb lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * Starts the server that the settings name, in place of any that is running.
 * @returns {Promise<void>}
 */
async function restart() {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("wb");
  const server = {
    command: settings.get("path", "wb"),
    args: ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))],
  };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "wb" }));
  client = new LanguageClient("wb", "wb", server, { documentSelector });
  await client.start().catch(() => {
    vscode.window.showErrorMessage(`Cannot run \`${server.command} lsp\`. Install wb, or set wb.path.`);
  });
}

/**
 * Asks the server to show the expansion of the macro at the cursor.
 * @param {vscode.TextEditor} editor
 */
function expand({ document, selection }) {
  const at = client?.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
  vscode.commands.executeCommand("wb.expandMacro", at);
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand("wb.expand", expand),
    vscode.commands.registerCommand("wb.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("wb") && restart()),
  );
  return restart();
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };
