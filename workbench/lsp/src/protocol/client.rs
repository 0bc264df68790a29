//! The editor at the other end: what it can do, what it has open, and how to tell it things.

use std::io::{self, Write};
use std::path::PathBuf;

use gen_lsp_types::{
    LogMessageNotification, LogMessageParams, MessageType, Notification, Request, Uri,
};
use lsp_server::Message;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tempfile::TempDir;

use super::capabilities::Abilities;
use super::places::{name_for, path_of, uri_of};
use crate::index::FileId;

pub struct Client {
    pub abilities: Abilities,
    pub documents: FxHashMap<FileId, Document>,
    /// Where documents that are in no file are taken to be.
    pub home: PathBuf,
    /// Holds the files that the editor is asked to show.
    pub scratch: Option<TempDir>,
    output: Box<dyn Write>,
    outbox: Vec<Message>,
    requests: i32,
}

/// An open document, as the editor knows it.
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// The version whose diagnostics it has been sent.
    pub published: Option<i32>,
}

impl Client {
    pub fn new(output: Box<dyn Write>) -> Client {
        let (abilities, documents, scratch, outbox) = Default::default();
        let home = std::env::current_dir().unwrap_or_else(|_| "/".into());
        Client { abilities, documents, home, scratch, output, outbox, requests: 0 }
    }

    pub fn file(&self, uri: &Uri) -> FileId {
        FileId::new(&path_of(&uri.0).unwrap_or_else(|| self.home.join(name_for(&uri.0))))
    }

    /// An open document keeps the editor's own spelling.
    pub fn uri(&self, file: FileId) -> Uri {
        self.documents.get(&file).map_or_else(|| uri_of(file.path()), |open| open.uri.clone())
    }

    pub fn notify<N: Notification>(&mut self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.to_string(), params));
    }

    /// Writes to the editor's log.
    pub fn complain(&mut self, message: String) {
        self.notify::<LogMessageNotification>(LogMessageParams {
            kind: MessageType::Error,
            message,
        });
    }

    /// Makes a request whose answer does not matter.
    pub fn ask<R: Request>(&mut self, params: impl Serialize) {
        self.requests += 1;
        self.send(lsp_server::Request::new(self.requests.into(), R::METHOD.to_string(), params));
    }

    pub fn send(&mut self, message: impl Into<Message>) {
        self.outbox.push(message.into());
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.outbox.drain(..).try_for_each(|message| message.write(&mut self.output))
    }
}
