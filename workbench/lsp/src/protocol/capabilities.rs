//! The handshake, in which each side says what it can do.

use gen_lsp_types::RegistrationRequest;
use serde_json::{Value, json};

use super::places::{Encoding, path_of};
use super::presentation::{MODIFIERS, TOKEN_TYPES};
use super::{Server, State};

/// The command behind "Expand this macro". It takes a document and a position.
pub const EXPAND_MACRO: &str = "wb.expandMacro";
/// The kind of the code action that offers it.
pub const EXPAND_MACRO_ACTION: &str = "source.expandMacro";

/// What an editor can do, of the things that not all can.
#[derive(Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub refreshes_colours: bool,
    pub shows_documents: bool,
    pub nests_symbols: bool,
}

impl Server {
    /// Little of `params` matters, and an editor's newer values in the rest must not be refused.
    pub(super) fn initialize(&mut self, params: &Value) -> Value {
        let can = |path: &str| params["capabilities"].pointer(path) == Some(&Value::Bool(true));
        let encodings = params["capabilities"]["general"]["positionEncodings"].as_array();
        let has_utf8 = encodings.is_some_and(|all| all.contains(&"utf-8".into()));
        self.client.abilities = Abilities {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            watches_files: can("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_colours: can("/workspace/semanticTokens/refreshSupport"),
            shows_documents: can("/window/showDocument/support"),
            nests_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
        };
        let listed =
            params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        let folders = &mut self.workspace.engines.folders;
        folders.extend(listed.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?)));
        folders.dedup();
        folders.first().into_iter().for_each(|first| self.client.home.clone_from(first));
        self.state = State::Running;
        json!({
            "serverInfo": { "name": "wb", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if has_utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": TOKEN_TYPES.map(|it| it.1), "tokenModifiers": MODIFIERS },
                    "full": true,
                },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "completionProvider": { "triggerCharacters": ["."] },
                "hoverProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "foldingRangeProvider": true,
                "codeActionProvider": { "codeActionKinds": [EXPAND_MACRO_ACTION] },
                "executeCommandProvider": { "commands": [EXPAND_MACRO] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    /// Any file can be a module, or be read by a macro.
    pub(super) fn watch_files(&mut self) {
        if self.client.abilities.watches_files {
            self.client.ask::<RegistrationRequest>(json!({ "registrations": [{
                "id": "files",
                "method": "workspace/didChangeWatchedFiles",
                "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
            }]}));
        }
    }
}
