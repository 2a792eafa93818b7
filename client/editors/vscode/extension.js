// Starts `kazoe lsp`. Everything that the extension shows comes from there.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function serverOptions() {
  const { executable, corpus, connect } = vscode.workspace.getConfiguration("kazoe");
  const place = connect ? ["--connect", connect] : corpus ? ["--corpus", corpus] : [];
  // An editor that is started from the desktop seldom has the shell's locale.
  const env = { KAZOE_LANG: vscode.env.language, ...process.env };
  return { command: executable, args: ["lsp", ...place], options: { env } };
}

async function showAnswer({ uri }) {
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: true,
  });
  return { success: true };
}

async function start() {
  client = new LanguageClient("kazoe", "kazoe", serverOptions(), {
    documentSelector: ["markdown", "plaintext", "kazoe"].map((language) => ({ language })),
    middleware: { window: { showDocument: showAnswer } },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      vscode.l10n.t(
        "kazoe could not be started. Set kazoe.executable to the full path of the kazoe command.",
      ),
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

function runLine({ document, selection }) {
  vscode.commands.executeCommand("kazoe.run", document.uri.toString(), selection.active.line);
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand("kazoe.runLine", runLine),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("kazoe")) stop().then(start);
    }),
  );
  return start();
};

exports.deactivate = stop;
