//! Answers each request with one of the features.

use std::collections::HashMap;
use std::fs;
use std::rc::Rc;

use gen_lsp_types::{self as lsp, TextDocumentIdentifier, TextDocumentPositionParams};
use lsp_server::{ErrorCode, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::capabilities::{EXPAND_MACRO, EXPAND_MACRO_ACTION};
use super::places::uri_of;
use super::{Server, State, presentation};
use crate::features::completion::abbreviates;
use crate::features::outline::folds;
use crate::features::rename::Refusal;
use crate::index::{Index, OccurrenceKind};
use crate::workspace::{Checked, Superseded, survive};

/// Why a request has no result.
enum Failure {
    /// The file cannot be analysed, so the answer is `null`.
    Nothing,
    Error(ErrorCode, String),
}

type Answer<T> = Result<T, Failure>;

impl From<Superseded> for Failure {
    fn from(_: Superseded) -> Failure {
        Failure::Error(ErrorCode::ContentModified, "a document has changed".into())
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        match refusal {
            Refusal::Because(reason) => Failure::Error(ErrorCode::RequestFailed, reason),
            Refusal::Superseded => Superseded.into(),
        }
    }
}

impl Server {
    pub(super) fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = survive(|| self.dispatch(&method, params));
        match answer.unwrap_or_else(|panic| Err(Failure::Error(ErrorCode::InternalError, panic))) {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err(Failure::Nothing) => Response::new_ok(id, ()),
            Err(Failure::Error(code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn dispatch(&mut self, method: &str, params: Value) -> Answer<Value> {
        let refuse = |code, reason: &str| Err(Failure::Error(code, format!("{method}: {reason}")));
        match (self.state, method) {
            (State::Starting, "initialize") => Ok(self.initialize(&params)),
            (State::Starting, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (State::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is running already"),
            (_, "shutdown") => self.call(Server::shut_down, Value::Null),
            (_, "textDocument/semanticTokens/full") => self.call(Server::colours, params),
            (_, "textDocument/definition") => self.call(Server::definition, params),
            (_, "textDocument/references") => self.call(Server::references, params),
            (_, "textDocument/documentHighlight") => self.call(Server::highlights, params),
            (_, "textDocument/prepareRename") => self.call(Server::prepare_rename, params),
            (_, "textDocument/rename") => self.call(Server::rename, params),
            (_, "textDocument/completion") => self.call(Server::completion, params),
            (_, "textDocument/hover") => self.call(Server::hover, params),
            (_, "textDocument/documentSymbol") => self.call(Server::symbols, params),
            (_, "workspace/symbol") => self.call(Server::workspace_symbols, params),
            (_, "textDocument/foldingRange") => self.call(Server::folding, params),
            (_, "textDocument/codeAction") => self.call(Server::actions, params),
            (_, "workspace/executeCommand") => self.call(Server::execute, params),
            _ => refuse(ErrorCode::MethodNotFound, "wb does not serve this"),
        }
    }

    fn call<P: DeserializeOwned, R: Serialize>(
        &mut self,
        handler: fn(&mut Server, P) -> Answer<R>,
        params: Value,
    ) -> Answer<Value> {
        Ok(json!(handler(self, parse(params)?)?))
    }

    /// What is known of a document as it is now.
    fn analysed(&mut self, document: &TextDocumentIdentifier) -> Answer<(Rc<Index>, Rc<Checked>)> {
        let checked = self.workspace.checked(self.client.file(&document.uri))?;
        Ok((checked.index.clone().ok_or(Failure::Nothing)?, checked))
    }

    fn cursor(&mut self, at: &TextDocumentPositionParams) -> Answer<(Rc<Index>, usize)> {
        let (index, _) = self.analysed(&at.text_document)?;
        let offset = self.with_lines(index.file, |lines| lines.offset(at.position));
        Ok((index, offset))
    }

    /// An editor that sends all its messages at once still gets its diagnostics.
    fn shut_down(&mut self, (): ()) -> Answer<()> {
        // The leaving counts as an edit that never comes, which bounds the wait.
        self.workspace.engines.canceller.announce_edit();
        while self.workspace.next_stale().is_some_and(|file| self.workspace.diagnose(file).is_ok())
        {
        }
        self.publish();
        self.state = State::ShutDown;
        Ok(())
    }

    fn colours(&mut self, params: lsp::SemanticTokensParams) -> Answer<lsp::SemanticTokens> {
        let (index, checked) = self.analysed(&params.text_document)?;
        let stretches = self.workspace.colours(&index, &checked.reading);
        Ok(self.with_lines(index.file, |lines| presentation::semantic_tokens(&stretches, lines)))
    }

    fn definition(&mut self, at: TextDocumentPositionParams) -> Answer<Option<lsp::Location>> {
        let (index, offset) = self.cursor(&at)?;
        Ok(self.locations(self.workspace.definition(&index, offset).as_slice()).pop())
    }

    fn references(&mut self, params: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
        let (index, offset) = self.cursor(&params.text_document_position_params)?;
        let found =
            self.workspace.references(&index, offset, params.context.include_declaration)?;
        Ok(self.locations(&found))
    }

    fn highlights(
        &mut self,
        at: TextDocumentPositionParams,
    ) -> Answer<Vec<lsp::DocumentHighlight>> {
        use lsp::DocumentHighlightKind::{Read, Write};
        let (index, offset) = self.cursor(&at)?;
        let name = index.occurrence_at(offset).ok_or(Failure::Nothing)?;
        Ok(self.with_lines(index.file, |lines| {
            let found = self.workspace.occurrences_in(&index, (&index, name));
            let kind = |kind| Some(if kind == OccurrenceKind::Binder { Write } else { Read });
            found
                .map(|it| lsp::DocumentHighlight {
                    range: lines.range(&it.range),
                    kind: kind(it.kind),
                })
                .collect()
        }))
    }

    fn prepare_rename(&mut self, at: TextDocumentPositionParams) -> Answer<lsp::Range> {
        let (index, offset) = self.cursor(&at)?;
        let range = self.workspace.renamable(&index, offset)?;
        Ok(self.with_lines(index.file, |lines| lines.range(&range)))
    }

    fn rename(&mut self, params: lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
        let (index, offset) = self.cursor(&params.text_document_position_params)?;
        let mut changes = HashMap::new();
        for edit in self.workspace.rename(&index, offset, &params.new_name)? {
            let edits = self.with_lines(edit.file, |lines| {
                let changes = edit.changes.into_iter();
                changes
                    .map(|(range, new_text)| lsp::TextEdit { range: lines.range(&range), new_text })
                    .collect()
            });
            changes.insert(self.client.uri(edit.file), edits);
        }
        Ok(lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }

    fn completion(&mut self, at: TextDocumentPositionParams) -> Answer<lsp::CompletionList> {
        let (index, offset) = self.cursor(&at)?;
        let completions = self.workspace.complete(&index, offset)?;
        let typed = self.with_lines(index.file, |lines| lines.range(&completions.typed));
        Ok(self.completion_list(&completions.names, typed))
    }

    fn hover(&mut self, at: TextDocumentPositionParams) -> Answer<lsp::Hover> {
        let (index, offset) = self.cursor(&at)?;
        let (range, description) = self.workspace.hover(&index, offset).ok_or(Failure::Nothing)?;
        let range = Some(self.with_lines(index.file, |lines| lines.range(&range)));
        Ok(lsp::Hover { contents: presentation::markdown(&description).into(), range })
    }

    fn symbols(&mut self, params: lsp::DocumentSymbolParams) -> Answer<Value> {
        let (index, _) = self.analysed(&params.text_document)?;
        let headings = self.workspace.headings(&index);
        Ok(match self.client.abilities.nests_symbols {
            true => {
                json!(self.with_lines(index.file, |lines| presentation::symbols(
                    &index, &headings, lines
                )))
            }
            false => json!(self.flat_symbols(&index, &headings)),
        })
    }

    /// A short query would have every file analysed, so it gets only the open documents.
    fn workspace_symbols(
        &mut self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Answer<Vec<lsp::SymbolInformation>> {
        let query = params.query.to_lowercase();
        let mut files: Vec<_> = self.client.documents.keys().copied().collect();
        if query.chars().count() > 2 {
            files.extend(self.workspace.programs_with(|text| text.to_lowercase().contains(&query)));
        }
        files.sort_by_key(|file| file.path());
        files.dedup();
        let mut symbols = Vec::new();
        for file in files {
            let Some(index) = self.workspace.checked(file)?.index.clone() else { continue };
            symbols.extend(self.flat_symbols(&index, &self.workspace.headings(&index)));
            self.workspace.engines.tidy();
        }
        symbols.retain(|it| abbreviates(&query, &it.base_symbol_information.name));
        Ok(symbols)
    }

    fn folding(&mut self, params: lsp::FoldingRangeParams) -> Answer<Vec<lsp::FoldingRange>> {
        let (index, checked) = self.analysed(&params.text_document)?;
        Ok(self.with_lines(index.file, |lines| {
            presentation::folding_ranges(&folds(&index, &checked.reading), lines)
        }))
    }

    fn actions(&mut self, params: lsp::CodeActionParams) -> Answer<Vec<lsp::CodeAction>> {
        let title = "Expand this macro".to_owned();
        let at = json!({ "textDocument": params.text_document, "position": params.range.start });
        let command = lsp::Command {
            title: title.clone(),
            command: EXPAND_MACRO.into(),
            arguments: Some(vec![at]),
            tooltip: None,
        };
        let is_wanted = |kind: &lsp::CodeActionKind| {
            json!(kind).as_str().is_some_and(|it| EXPAND_MACRO_ACTION.starts_with(it))
        };
        let kind = Some(lsp::CodeActionKind::Custom(EXPAND_MACRO_ACTION.into()));
        let action = lsp::CodeAction { title, kind, command: Some(command), ..Default::default() };
        Ok(params
            .context
            .only
            .is_none_or(|only| only.iter().any(is_wanted))
            .then_some(action)
            .into_iter()
            .collect())
    }

    /// Shows an expansion in whatever way the editor allows, and also gives it as the result.
    fn execute(&mut self, params: lsp::ExecuteCommandParams) -> Answer<Option<String>> {
        if params.command != EXPAND_MACRO {
            return Err(Failure::Error(
                ErrorCode::InvalidParams,
                format!("there is no command `{}`", params.command),
            ));
        }
        let (index, offset) = self
            .cursor(&parse(params.arguments.and_then(|mut all| all.pop()).unwrap_or_default())?)?;
        let expansion = self.workspace.expansion(&index, offset)?;
        let shown = expansion.as_ref().filter(|_| self.client.abilities.shows_documents);
        match shown.and_then(|text| self.scratch_file(text)) {
            Some(uri) => self
                .client
                .ask::<lsp::ShowDocumentRequest>(json!({ "uri": uri, "takeFocus": true })),
            None => {
                let message = expansion.clone().unwrap_or_else(|| "No macro is used here.".into());
                self.client.notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams {
                    kind: lsp::MessageType::Info,
                    message,
                });
            }
        }
        Ok(expansion)
    }

    /// A new file each time, since an editor that has one open would not read it again.
    fn scratch_file(&mut self, text: &str) -> Option<lsp::Uri> {
        let directory = self.client.scratch.take().or_else(|| tempfile::tempdir().ok())?;
        let directory = self.client.scratch.insert(directory).path();
        let path =
            directory.join(format!("expansion-{}.txt", fs::read_dir(directory).ok()?.count() + 1));
        fs::write(&path, format!("{text}\n")).ok().map(|()| uri_of(&path))
    }
}

fn parse<P: DeserializeOwned>(params: Value) -> Answer<P> {
    serde_json::from_value(params)
        .map_err(|error| Failure::Error(ErrorCode::InvalidParams, error.to_string()))
}
