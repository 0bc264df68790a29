//! Sessions with `wb lsp`, written as scripts.
//!
//! A line of a script is `VERB FILE`, `VERB FILE: TEXT` or `VERB FILE: TEXT => NEW`. Where a
//! verb needs a cursor, `‸` marks it in a piece of the file's text. `\n` is a line break.

mod client;
mod languages;
mod names;
mod session;

use client::Client;
use expect_test::Expect;
use serde_json::{Value, json};

/// Runs `script` in a folder of `files`, and compares the transcript.
#[track_caller]
fn check(files: &[(&str, &str)], script: &str, expect: Expect) {
    let abilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    expect.assert_eq(&Client::new(files, abilities, &[]).run(script));
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

impl Client {
    /// Each line of `script`, with its answer and any diagnostics that it led to.
    fn run(&mut self, script: &str) -> String {
        let mut transcript = String::new();
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let unescaped = line.replace("\\n", "\n");
            let (verb, rest) = unescaped.split_once(' ').unwrap();
            let (file, rest) = rest.split_once(": ").unwrap_or((rest, ""));
            let (old, new) = rest.split_once(" =>").unwrap_or((rest, ""));
            let mut lines = self
                .perform(verb, file, old, new.trim_start())
                .unwrap_or_else(|it| vec![format!("refused: {}", it.message)]);
            self.settle();
            for (file, diagnostics) in std::mem::take(&mut self.diagnostics) {
                lines.extend(items(&diagnostics).map(|it| self.diagnostic(&file, it)));
                lines.extend(
                    items(&diagnostics).next().is_none().then(|| format!("{file} is fine")),
                );
            }
            transcript += &format!("> {line}\n");
            transcript.extend(
                lines
                    .iter()
                    .flat_map(|it| it.lines())
                    .map(|it| format!("  {it}").trim_end().to_owned() + "\n"),
            );
        }
        transcript
    }

    fn perform(
        &mut self,
        verb: &str,
        file: &str,
        old: &str,
        new: &str,
    ) -> Result<Vec<String>, lsp_server::ResponseError> {
        let mut params = json!({ "textDocument": self.document(file) });
        if let Some(cursor) = old.find('‸') {
            let text = self.text(file);
            let start = text
                .find(&old.replacen('‸', "", 1))
                .unwrap_or_else(|| panic!("{file} has no `{old}`"));
            params["position"] = self.position(&text, start + cursor);
        }
        Ok(match verb {
            "open" | "edit" | "close" => {
                match verb {
                    "open" => {
                        self.open(file, if old.is_empty() { self.text(file) } else { old.into() })
                    }
                    "edit" => self.edit(file, old, new),
                    _ => self
                        .buffers
                        .remove(file)
                        .map(|_| self.notify("textDocument/didClose", params))
                        .unwrap(),
                }
                Vec::new()
            }
            "colours" => {
                let tokens = self.request("textDocument/semanticTokens/full", params)?;
                vec![self.coloured(file, &tokens["data"])]
            }
            "definition" => {
                let found = self.request("textDocument/definition", params)?;
                vec![if found.is_null() { "none".into() } else { self.location(&found) }]
            }
            "references" => {
                params["context"] = json!({ "includeDeclaration": true });
                items(&self.request("textDocument/references", params)?)
                    .map(|it| self.location(it))
                    .collect()
            }
            "highlights" => {
                let found = self.request("textDocument/documentHighlight", params)?;
                items(&found).map(|it| self.place(file, &it["range"])).collect()
            }
            "rename" => {
                self.request("textDocument/prepareRename", params.clone())?;
                params["newName"] = new.into();
                let edit = self.request("textDocument/rename", params)?;
                edit["changes"]
                    .as_object()
                    .unwrap()
                    .iter()
                    .flat_map(|(uri, edits)| self.changed_lines(uri, edits))
                    .collect()
            }
            "complete" => {
                let list = self.request("textDocument/completion", params)?;
                let labels: Vec<_> =
                    items(&list["items"]).take(8).map(|it| text(&it["label"])).collect();
                let typed = items(&list["items"])
                    .next()
                    .map(|it| self.place(file, &it["textEdit"]["range"]));
                typed.into_iter().chain([format!("[{}]", labels.join(" "))]).collect()
            }
            "hover" => {
                let hover = self.request("textDocument/hover", params)?;
                vec![hover["contents"]["value"].as_str().unwrap_or("none").into()]
            }
            "symbols" => {
                vec![self.request("textDocument/documentSymbol", params).map(|it| outline(&it))?]
            }
            "search" => {
                let found = self.request("workspace/symbol", json!({ "query": file }))?;
                items(&found)
                    .map(|it| {
                        format!("{} in {}", text(&it["name"]), self.file(&it["location"]["uri"]))
                    })
                    .collect()
            }
            "folds" => {
                let line = |it: &Value| it.as_u64().unwrap() + 1;
                let fold = |it: &Value| {
                    format!(
                        "{}-{} {}",
                        line(&it["startLine"]),
                        line(&it["endLine"]),
                        it["kind"].as_str().unwrap_or("")
                    )
                };
                items(&self.request("textDocument/foldingRange", params)?).map(fold).collect()
            }
            "expand" => {
                params["range"] = json!({ "start": params["position"], "end": params["position"] });
                params["context"] = json!({ "diagnostics": [] });
                let command = self.request("textDocument/codeAction", params)?[0]["command"].take();
                vec![
                    self.request("workspace/executeCommand", command)?
                        .as_str()
                        .unwrap_or("none")
                        .into(),
                ]
            }
            _ => panic!("there is no verb `{verb}`"),
        })
    }

    fn bytes(&self, text: &str, range: &Value) -> std::ops::Range<usize> {
        self.offset(text, &range["start"])..self.offset(text, &range["end"])
    }

    /// The line on which a range starts, with the range marked.
    fn place(&self, file: &str, range: &Value) -> String {
        let (mut text, line) = (self.text(file), range["start"]["line"].as_u64().unwrap() as usize);
        let bytes = self.bytes(&text, range);
        text.insert(bytes.end, '»');
        text.insert(bytes.start, '«');
        format!("{file}:{}: {}", line + 1, text.lines().nth(line).unwrap().trim())
    }

    fn location(&self, location: &Value) -> String {
        self.place(&self.file(&location["uri"]), &location["range"])
    }

    fn diagnostic(&self, file: &str, diagnostic: &Value) -> String {
        let severity = if diagnostic["severity"] == 1 { "error" } else { "warning" };
        let message = text(&diagnostic["message"]).replace('\n', "\n  ");
        let related = items(&diagnostic["relatedInformation"]);
        let related: String = related
            .map(|it| format!("\n  {}: {}", text(&it["message"]), self.location(&it["location"])))
            .collect();
        format!("{}\n  {severity}: {message}{related}", self.place(file, &diagnostic["range"]))
    }

    fn changed_lines(&self, uri: &str, edits: &Value) -> Vec<String> {
        let file = self.file(&uri.into());
        let (old, mut new) = (self.text(&file), self.text(&file));
        for edit in edits.as_array().unwrap().iter().rev() {
            new.replace_range(self.bytes(&old, &edit["range"]), text(&edit["newText"]));
        }
        let changed = old.lines().zip(new.lines()).zip(1..).filter(|((old, new), _)| old != new);
        changed.map(|((_, new), number)| format!("{file}:{number}: {}", new.trim())).collect()
    }

    /// The file with `‹TYPE TEXT›` for each token, where a type has its first three letters.
    fn coloured(&self, file: &str, data: &Value) -> String {
        let (source, numbers) =
            (self.text(file), Vec::from_iter(items(data).map(|it| it.as_u64().unwrap())));
        let (mut result, mut done, mut line, mut column) = (String::new(), 0, 0, 0);
        for token in numbers.chunks(5) {
            (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
            let [start, end] = [0, token[2]]
                .map(|it| self.offset(&source, &json!({ "line": line, "character": column + it })));
            let kind = &self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
                [token[3] as usize];
            result +=
                &format!("{}‹{} {}›", &source[done..start], &text(kind)[..3], &source[start..end]);
            done = end;
        }
        result + &source[done..]
    }
}

/// Each symbol with its lines, and its children in braces.
fn outline(symbols: &Value) -> String {
    let symbol = |it: &Value| {
        let [first, last] =
            ["start", "end"].map(|end| it["range"][end]["line"].as_u64().unwrap() + 1);
        let children = Some(outline(&it["children"])).filter(|it| !it.is_empty());
        format!(
            "{} {first}-{last}{}",
            text(&it["name"]),
            children.map(|it| format!(" {{{it}}}")).unwrap_or_default()
        )
    };
    items(symbols).map(symbol).collect::<Vec<_>>().join(", ")
}
