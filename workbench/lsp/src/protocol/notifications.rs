//! Keeps the documents in step with the editor, and the editor in step with their diagnostics.

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change};
use lsp_server::Notification;
use serde_json::from_value;

use super::client::Document;
use super::places::{edited, path_of};
use super::{Server, State};

impl Server {
    pub(super) fn take_notice(&mut self, Notification { method, params }: Notification) {
        let taken = match &*method {
            _ if self.state != State::Running => Ok(()),
            "initialized" => {
                self.watch_files();
                Ok(())
            }
            "textDocument/didOpen" => from_value(params).map(|it| self.open(it)),
            "textDocument/didChange" => from_value(params).map(|it| self.change(it)),
            "textDocument/didSave" => from_value(params).map(|it| self.save(&it)),
            "textDocument/didClose" => from_value(params).map(|it| self.close(it)),
            "workspace/didChangeWatchedFiles" => {
                from_value(params).map(|it| self.change_files(&it))
            }
            "workspace/didChangeWorkspaceFolders" => {
                from_value(params).map(|it| self.change_folders(&it))
            }
            _ => Ok(()),
        };
        if let Err(error) = taken {
            self.client.complain(format!("{method} was ignored: {error}"));
        }
    }

    /// Sends the diagnostics of each document that has been analysed since the last call.
    pub(super) fn publish(&mut self) {
        for (file, checked) in self.workspace.take_updates() {
            let diagnostics = self.diagnostics(file, &checked);
            let Some(document) = self.client.documents.get_mut(&file) else { continue };
            let (uri, version) = (document.uri.clone(), Some(document.version));
            // An editor asks for new colours by itself only when the text has changed.
            let is_unchanged = std::mem::replace(&mut document.published, version) == version;
            self.client.notify::<lsp::PublishDiagnosticsNotification>(
                lsp::PublishDiagnosticsParams { uri, version, diagnostics },
            );
            if is_unchanged && self.client.abilities.refreshes_colours {
                self.client.ask::<lsp::SemanticTokensRefreshRequest>(());
            }
        }
    }

    fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        let file = self.client.file(&uri);
        self.client.documents.insert(file, Document { uri, version, published: None });
        self.workspace.edit(file, text.into());
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let file = self.client.file(&params.text_document.text_document_identifier.uri);
        let (Some(document), Some(text)) =
            (self.client.documents.get_mut(&file), self.workspace.buffer(file))
        else {
            return;
        };
        document.version = params.text_document.version;
        let encoding = self.client.abilities.encoding;
        let text = params.content_changes.into_iter().fold(text, |text, change| match change {
            Change::TextDocumentContentChangePartial(it) => {
                edited(&text, it.range, &it.text, encoding).into()
            }
            Change::TextDocumentContentChangeWholeDocument(it) => it.text.into(),
        });
        self.workspace.edit(file, text);
    }

    /// An editor that watches no files still gets a fresh look at the disk by saving.
    fn save(&mut self, _: &lsp::DidSaveTextDocumentParams) {
        if !self.client.abilities.watches_files {
            self.workspace.invalidate_all();
        }
    }

    fn close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let file = self.client.file(&uri);
        self.client.documents.remove(&file);
        self.workspace.close(file);
        let params = lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
        self.client.notify::<lsp::PublishDiagnosticsNotification>(params);
    }

    fn change_files(&mut self, params: &lsp::DidChangeWatchedFilesParams) {
        let paths = params.changes.iter().filter_map(|change| path_of(&change.uri.0));
        paths.for_each(|path| self.workspace.invalidate(&path));
    }

    fn change_folders(&mut self, params: &lsp::DidChangeWorkspaceFoldersParams) {
        let paths = |folders: &[lsp::WorkspaceFolder]| -> Vec<_> {
            folders.iter().filter_map(|folder| path_of(&folder.uri.0)).collect()
        };
        let (folders, removed) =
            (&mut self.workspace.engines.folders, paths(&params.event.removed));
        folders.retain(|folder| !removed.contains(folder));
        folders.extend(paths(&params.event.added));
        self.workspace.invalidate_all();
    }
}
