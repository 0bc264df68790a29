//! How soon `wb lsp` answers an edit, and whether its memory grows.
//!
//! A line in the middle of a file is edited. Half of the edits leave it half typed, with a syntax
//! error or an unbound name, and half leave it whole, so that the whole file is expanded. The
//! colours are fetched after each, as an editor would.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::report::{print_row, rounded};
use super::stopwatch::measure;
use crate::project;

pub const NAME: &str = "editor";

const LINES: usize = 2_000;
const EDITS: usize = 300;
/// The share of Racket's start-up that an edit may take, at the 95th percentile.
const MOST_SHARE: f64 = 0.25;
/// The memory is watched over this many edits, in turn to a short file in each language.
const LONG_RUN: usize = 10_000;
const SHORT_LINES: usize = 200;
/// The peak over the last fifth of them may be this many times that over the second.
const MOST_GROWTH: f64 = 1.1;

/// Measures every language, and returns how many targets were missed.
pub fn run(wb: &Path) -> Result<usize> {
    let directory = project::root().join("xtask/bench/editor");
    let mut templates: Vec<_> =
        fs::read_dir(directory)?.map(|it| Ok(it?.path())).collect::<Result<_>>()?;
    templates.sort();
    let scratch = tempdir()?;
    fs::write(scratch.path().join("one.rkt"), "#lang racket/base\n(displayln 1)\n")?;
    project::succeed(Command::new("raco").args(["make", "one.rkt"]).current_dir(scratch.path()))?;
    let words = ["racket".into(), "one.rkt".into()];
    let start = |_| Ok(measure(&words, scratch.path(), scratch.path())?.0.seconds);
    let racket =
        (0..5).map(start).collect::<Result<Vec<_>>>()?.into_iter().fold(f64::MAX, f64::min) * 1e3;

    println!(
        "\n{NAME}: from an edit to its diagnostics in {LINES} lines; Racket runs one compiled line in {} ms\n",
        rounded(racket)
    );
    print_row("Language", ["Open ms", "Median ms", "95% ms", "Most ms", "95% / Racket", "wb MB"]);
    println!("|{}|{}", "-".repeat(20), "------------:|".repeat(6));
    let mut worst = 0_f64;
    for template in &templates {
        let mut server = Server::start(wb)?;
        let (mut document, opening) = server.open(template, LINES)?;
        let mut times =
            (0..EDITS).map(|_| server.type_into(&mut document)).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let [median, slow, most] = [EDITS / 2, EDITS * 95 / 100, EDITS - 1].map(|rank| times[rank]);
        let name = template.file_stem().unwrap_or_default().to_string_lossy();
        print_row(
            &name,
            [opening, median, slow, most, slow / racket, server.megabytes()?].map(rounded),
        );
        worst = worst.max(slow / racket);
    }

    let mut server = Server::start(wb)?;
    let mut documents = templates
        .iter()
        .map(|it| Ok(server.open(it, SHORT_LINES)?.0))
        .collect::<Result<Vec<_>>>()?;
    let mut peaks = [0_f64; 5];
    for edit in 0..LONG_RUN {
        server.type_into(&mut documents[edit % templates.len()])?;
        let peak = &mut peaks[edit * 5 / LONG_RUN];
        *peak = peak.max(server.megabytes()?);
    }
    println!("\nPeak MB in each fifth of {LONG_RUN} edits: {}\n", peaks.map(rounded).join(", "));

    let targets = [
        ("most time over Racket's start-up", worst, MOST_SHARE),
        ("growth of memory", peaks[4] / peaks[1], MOST_GROWTH),
    ];
    for (name, figure, bar) in targets {
        let verdict = if figure <= bar { "met" } else { "MISSED" };
        println!("- {name}: {} (target at most {bar}: {verdict})", rounded(figure));
    }
    Ok(targets.iter().filter(|(_, figure, bar)| figure > bar).count())
}

struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    folder: TempDir,
}

/// An open file.
struct Document {
    uri: String,
    version: usize,
    /// The line that is typed on.
    line: usize,
    /// What is typed, with `§n` for a number that makes its names new each time.
    phrase: String,
}

impl Server {
    fn start(wb: &Path) -> Result<Server> {
        let (folder, roots) = (tempdir()?, project::root().join("examples/infix"));
        let mut command = Command::new(wb);
        let mut process = command
            .args(["lsp", "-S"])
            .arg(roots)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let mut server = Server { process, input, output: BufReader::new(output), folder };
        server.request("initialize", json!({ "capabilities": {} }))?;
        Ok(server)
    }

    /// Opens a file made from a template, and gives the milliseconds until its diagnostics.
    ///
    /// A template has a header, a section and a phrase to type, with `---` between. In a section,
    /// `§n` is its number and `§p` that of the one before. In the header, `§last` is the last number.
    fn open(&mut self, template: &Path, lines: usize) -> Result<(Document, f64)> {
        let parts = fs::read_to_string(template)?;
        let [header, section, phrase] =
            parts.split("---\n").collect::<Vec<_>>().try_into().ok().context("a bad template")?;
        let count = lines.div_ceil(section.lines().count());
        let numbered =
            |n: usize| section.replace("§n", &n.to_string()).replace("§p", &(n - 1).to_string());
        let header = header.replace("§last", &count.to_string());
        let first_half = header + &(1..count / 2).map(numbered).collect::<String>();
        let text =
            format!("{first_half}\n{}", (count / 2..=count).map(numbered).collect::<String>());

        let name = template.with_extension("rkt");
        let uri = format!(
            "file://{}",
            self.folder.path().join(name.file_name().unwrap_or_default()).display()
        );
        let item = json!({ "uri": uri, "languageId": "wb", "version": 0, "text": text });
        let (milliseconds, diagnostics) =
            self.time("textDocument/didOpen", json!({ "textDocument": item }))?;
        ensure!(diagnostics == json!([]), "{} has errors: {diagnostics}", template.display());
        let (line, phrase) = (first_half.lines().count(), phrase.trim_end().to_owned());
        Ok((Document { uri, version: 0, line, phrase }, milliseconds))
    }

    /// Makes the next edit, and gives the milliseconds until the diagnostics.
    fn type_into(&mut self, document: &mut Document) -> Result<f64> {
        document.version += 1;
        let phrase = document.phrase.replace("§n", &document.version.to_string());
        let typed = match document.version % 2 {
            0 => &phrase[..],
            _ => &phrase[..document.version / 2 % phrase.len()],
        };
        let [start, end] =
            [document.line, document.line + 1].map(|line| json!({ "line": line, "character": 0 }));
        let identifier = json!({ "uri": document.uri, "version": document.version });
        let changes =
            json!([{ "range": { "start": start, "end": end }, "text": format!("{typed}\n") }]);
        let (milliseconds, _) = self.time(
            "textDocument/didChange",
            json!({ "textDocument": identifier, "contentChanges": changes }),
        )?;
        self.request("textDocument/semanticTokens/full", json!({ "textDocument": identifier }))?;
        Ok(milliseconds)
    }

    /// Sends a notification, and gives the milliseconds until diagnostics come, with those.
    fn time(&mut self, method: &str, params: Value) -> Result<(f64, Value)> {
        let start = Instant::now();
        Message::from(Notification::new(method.into(), params)).write(&mut self.input)?;
        loop {
            if let Message::Notification(mut published) = self.receive()? {
                return Ok((
                    start.elapsed().as_secs_f64() * 1e3,
                    published.params["diagnostics"].take(),
                ));
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<()> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.input)?;
        while !matches!(self.receive()?, Message::Response(_)) {}
        Ok(())
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has ended")
    }

    fn megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let resident =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        Ok(resident.context("the system does not tell the memory")?.trim().parse::<f64>()? * 1024.0
            / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
