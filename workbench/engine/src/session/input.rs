//! The text of a session that has not been evaluated yet.

use wb_syntax::Source;

use crate::driver::Core;
use crate::loader::lang_line;

/// A `#lang` line, and then the input from the first line that is not done with. Earlier lines
/// are only counted, so a long session costs no more for each entry than a short one.
pub(super) struct Input {
    name: &'static str,
    text: String,
    header: usize,
    /// The offset of what has not been evaluated.
    done: usize,
    lines_dropped: usize,
    /// Whether no more will be added to what is pending.
    pub is_final: bool,
}

impl Input {
    pub fn new(name: &'static str, text: String) -> Input {
        let header = text.len();
        Input { name, text, header, done: header, lines_dropped: 0, is_final: false }
    }

    pub fn push(&mut self, lines: &str) {
        let is_first = self.lines_dropped == 0 && self.text.len() == self.header;
        let lines = if is_first { lines.trim_start_matches('\u{feff}') } else { lines };
        let has_begun = !self.pending().trim().is_empty();
        self.text.push_str(lines);
        self.is_final = false;
        let starts_as_file = lines.starts_with("#lang") || lines.starts_with("#!");
        if starts_as_file && !has_begun {
            let start = self.text.len() - lines.len();
            let name = lang_line::find(lines).map(|line| line.name.end);
            self.consume_to(start + name.unwrap_or_else(|| lang_line::body_start(lines)));
        }
    }

    pub fn pending(&self) -> &str {
        &self.text[self.done..]
    }

    /// The text as a file in the language, whose body starts at what is pending.
    pub fn source(&self, core: &Core) -> Source {
        self.source_with(core, "")
    }

    /// The same, as it would be after pushing `more`.
    pub fn source_with(&self, core: &Core, more: &str) -> Source {
        let text = [&self.text, more].concat();
        core.sources.add_excerpt(self.name, text, self.lines_dropped).starting_at(self.done)
    }

    /// `source` for a language's reader, which must see any more of the `#lang` line, as in
    /// `#lang at-exp racket`.
    pub fn as_file(&self, source: &Source) -> Source {
        source.starting_at(if source.start() == self.header { 0 } else { source.start() })
    }

    /// The source, with only `length` bytes of what is pending.
    pub fn take(&mut self, core: &Core, length: usize) -> Source {
        let (text, start) = (self.text[..self.done + length].to_owned(), self.done);
        let source = core.sources.add_excerpt(self.name, text, self.lines_dropped);
        self.consume_to(start + length);
        source.starting_at(start)
    }

    pub fn consume_all(&mut self) {
        self.consume_to(self.text.len());
    }

    pub fn consume_to(&mut self, offset: usize) {
        let offset = self.text.ceil_char_boundary(offset);
        let line_start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1).max(self.header);
        self.lines_dropped +=
            self.text.drain(self.header..line_start).filter(|&c| c == '\n').count();
        self.done = offset - (line_start - self.header);
    }
}
