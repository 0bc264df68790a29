//! The editor's side of a conversation with `wb lsp`.

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::WB;
use crate::shell::Shell;

pub struct Client {
    pub shell: Shell,
    /// The text of each open document.
    pub buffers: BTreeMap<String, String>,
    /// The diagnostics that have come and not been taken, by file.
    pub diagnostics: BTreeMap<String, Value>,
    /// The server's other notifications and its requests.
    pub others: Vec<(String, Value)>,
    pub capabilities: Value,
    server: Child,
    pub input: ChildStdin,
    output: BufReader<ChildStdout>,
    serial: i32,
}

impl Client {
    /// Starts a server whose one folder has these files.
    pub fn new(files: &[(&str, &str)], abilities: Value, options: &[&str]) -> Client {
        let shell = Shell::new();
        files.iter().for_each(|(path, text)| shell.write(path, text));
        let mut command = Command::new(WB);
        command.arg("lsp").args(options).env_clear().current_dir(shell.home());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (buffers, diagnostics, others, capabilities) = Default::default();
        let mut client = Client {
            shell,
            buffers,
            diagnostics,
            others,
            capabilities,
            server,
            input,
            output,
            serial: 0,
        };
        let params = json!({ "rootUri": client.uri(""), "capabilities": abilities });
        client.capabilities = client.request("initialize", params).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.serial += 1;
        let request = Request::new(self.serial.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            if let Some(result) = self.receive() {
                return result;
            }
        }
    }

    /// Waits for one message, and gives it if it is a response.
    pub fn receive(&mut self) -> Option<Result<Value, ResponseError>> {
        match Message::read(&mut self.output).unwrap().expect("the server is running") {
            Message::Response(response) => return Some(response.response_result),
            Message::Notification(mut it) if it.method == "textDocument/publishDiagnostics" => {
                self.diagnostics
                    .insert(self.file(&it.params["uri"]), it.params["diagnostics"].take());
            }
            Message::Notification(Notification { method, params })
            | Message::Request(Request { method, params, .. }) => {
                self.others.push((method, params))
            }
        }
        None
    }

    /// Waits until the diagnostics of every open document are up to date.
    pub fn settle(&mut self) {
        for file in self.buffers.clone().keys() {
            self.request(
                "textDocument/foldingRange",
                json!({ "textDocument": self.document(file) }),
            )
            .unwrap();
        }
        self.request("unknown", Value::Null).unwrap_err();
    }

    pub fn open(&mut self, file: &str, text: String) {
        let document =
            json!({ "uri": self.uri(file), "languageId": "wb", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.buffers.insert(file.into(), text);
    }

    /// Replaces the first `old` of an open document.
    pub fn edit(&mut self, file: &str, old: &str, new: &str) {
        let text = self.text(file);
        let start = text.find(old).unwrap_or_else(|| panic!("{file} has no `{old}`"));
        let range = json!({ "start": self.position(&text, start), "end": self.position(&text, start + old.len()) });
        self.serial += 1;
        let document = json!({ "uri": self.uri(file), "version": self.serial });
        let changes = json!([{ "range": range, "text": new }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        self.buffers.insert(file.into(), text.replacen(old, new, 1));
    }

    /// Sends `exit`, and gives the server's status.
    pub fn exit(&mut self) -> i32 {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code().unwrap()
    }

    pub fn text(&self, file: &str) -> String {
        let saved = || fs::read_to_string(self.shell.home().join(file)).unwrap();
        self.buffers.get(file).cloned().unwrap_or_else(saved)
    }

    pub fn document(&self, file: &str) -> Value {
        json!({ "uri": self.uri(file) })
    }

    pub fn uri(&self, file: &str) -> String {
        match file.starts_with("untitled:") {
            true => file.into(),
            false => format!("file://{}/{}", self.shell.home().display(), file.replace(' ', "%20")),
        }
    }

    pub fn file(&self, uri: &Value) -> String {
        uri.as_str().unwrap().replace(&self.uri(""), "").replace("%20", " ")
    }

    pub fn position(&self, text: &str, offset: usize) -> Value {
        let line = text[..offset].rsplit('\n').next().unwrap();
        json!({ "line": text[..offset].matches('\n').count(), "character": self.width(line) })
    }

    pub fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let mut ends = (start..=text.len()).filter(|&end| text.is_char_boundary(end));
        ends.find(|&end| self.width(&text[start..end]) == column).unwrap()
    }

    fn width(&self, text: &str) -> usize {
        if self.capabilities["positionEncoding"] == "utf-8" {
            text.len()
        } else {
            text.encode_utf16().count()
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
