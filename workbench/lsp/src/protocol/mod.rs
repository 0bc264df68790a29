//! The server's main loop.
//!
//! One thread only reads messages, so that an edit can stop the analysis that is running. The
//! other answers them in order, and analyses stale documents when no message is waiting.

mod capabilities;
mod client;
mod notifications;
mod places;
mod presentation;
mod requests;

use std::io::{self, BufRead, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use client::Client;
use lsp_server::Message;
use workbench::{Language, Options};

use crate::workspace::{Canceller, Engines, Superseded, Workspace};

/// How the editor took its leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It asked the server to shut down first.
    Orderly,
    /// It did not.
    Abrupt,
}

/// Speaks the Language Server Protocol until the editor leaves.
///
/// Whatever `options` grant, compile-time code cannot write, reads only beneath the editor's
/// folders and the collection roots, and has no standard streams.
pub fn serve(
    languages: Vec<Language>,
    options: Options,
    input: impl BufRead + Send + 'static,
    output: impl Write + 'static,
) -> io::Result<Ending> {
    let canceller = Canceller::default();
    let inbox = listen(input, canceller.clone());
    let workspace = Workspace::new(Engines::new(languages, options, canceller));
    Server { workspace, client: Client::new(Box::new(output)), state: State::Starting }.run(&inbox)
}

struct Server {
    workspace: Workspace,
    client: Client,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Starting,
    Running,
    ShutDown,
}

impl Server {
    fn run(mut self, inbox: &Receiver<io::Result<Message>>) -> io::Result<Ending> {
        loop {
            let message = match (inbox.try_recv(), self.workspace.next_stale()) {
                (Err(TryRecvError::Empty), Some(file)) if self.state == State::Running => {
                    self.workspace.engines.canceller.start_background(self.client.uri(file).0);
                    let outcome = self.workspace.diagnose(file);
                    self.end_task()?;
                    match outcome {
                        Ok(()) => continue,
                        Err(Superseded) => inbox.recv().ok(),
                    }
                }
                (Err(TryRecvError::Empty), _) => inbox.recv().ok(),
                (message, _) => message.ok(),
            };
            let message = match message {
                Some(Err(error)) if error.kind() == ErrorKind::InvalidData => {
                    self.client.complain(format!("a message was ignored: {error}"));
                    self.end_task()?;
                    continue;
                }
                Some(message) => message?,
                None => break,
            };
            if supersedes(&message) {
                self.workspace.engines.canceller.accept_edit();
            }
            match message {
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) => self.take_notice(notification),
                Message::Request(request) => {
                    self.workspace.engines.canceller.start_request();
                    let response = self.answer(request);
                    self.client.send(response);
                }
                Message::Response(_) => {}
            }
            self.end_task()?;
        }
        Ok(if self.state == State::ShutDown { Ending::Orderly } else { Ending::Abrupt })
    }

    fn end_task(&mut self) -> io::Result<()> {
        self.publish();
        self.client.flush()?;
        self.workspace.engines.tidy();
        Ok(())
    }
}

/// Starts the thread that reads messages.
fn listen(
    mut input: impl BufRead + Send + 'static,
    canceller: Canceller,
) -> Receiver<io::Result<Message>> {
    let (sender, inbox) = mpsc::channel();
    thread::spawn(move || {
        while let Some(message) = Message::read(&mut input).transpose() {
            match &message {
                Ok(message) if supersedes(message) => canceller.announce_edit(),
                Ok(Message::Request(request)) => {
                    let document = request.params["textDocument"]["uri"].as_str();
                    document.into_iter().for_each(|uri| canceller.announce_request(uri));
                }
                _ => {}
            }
            let is_last =
                message.as_ref().is_err_and(|error| error.kind() != ErrorKind::InvalidData);
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
        // Nobody is left to want an analysis.
        canceller.announce_edit();
    });
    inbox
}

/// Whether an analysis that began before `message` is not worth finishing.
fn supersedes(message: &Message) -> bool {
    match message {
        Message::Notification(it) => {
            matches!(&*it.method, "textDocument/didChange" | "textDocument/didClose" | "exit")
        }
        Message::Request(it) => it.method == "shutdown",
        Message::Response(_) => false,
    }
}
