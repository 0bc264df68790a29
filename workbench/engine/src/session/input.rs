//! The text of a session that has not been evaluated yet.

use wb_runtime::Root;
use wb_syntax::Source;

use crate::driver::Core;
use crate::loader::lang_line;

/// An unfinished entry of up to this many bytes is read again after every line.
const SMALL_ENTRY: usize = 4096;

/// A `#lang` line, and then the input from the first line that is not done with. Earlier lines
/// are only counted, so a long session costs no more for each entry than a short one.
#[derive(Default)]
pub(super) struct Input {
    name: &'static str,
    text: String,
    header: usize,
    /// The offset of what has not been evaluated.
    done: usize,
    lines_dropped: usize,
    /// The length at which the pending entry was last found unfinished, and how many more
    /// brackets it now opens than closes.
    unfinished: Option<(usize, isize)>,
    /// The text as a source, and a port that has read up to what is pending.
    pub port: Option<(Source, Root)>,
    /// Whether no more will be added to what is pending.
    pub is_final: bool,
}

impl Input {
    pub fn new(name: &'static str, text: String) -> Input {
        Input { name, header: text.len(), done: text.len(), text, ..Input::default() }
    }

    pub fn push(&mut self, lines: &str) {
        self.drop_finished_lines();
        let is_first = self.lines_dropped == 0 && self.text.len() == self.header;
        let lines = if is_first { lines.trim_start_matches('\u{feff}') } else { lines };
        let starts_as_file = lines.starts_with("#lang") || lines.starts_with("#!");
        if starts_as_file && self.pending().trim().is_empty() {
            let name = lang_line::find(lines).map(|line| line.name.end);
            self.done = self.text.len() + name.unwrap_or_else(|| lang_line::body_start(lines));
        }
        self.text.push_str(lines);
        self.unfinished.iter_mut().for_each(|(_, open)| *open += open_brackets(lines));
        (self.port, self.is_final) = (None, false);
    }

    fn drop_finished_lines(&mut self) {
        let end = self.text[..self.done].rfind('\n').map_or(0, |end| end + 1).max(self.header);
        self.lines_dropped += self.text[self.header..end].matches('\n').count();
        self.text.replace_range(self.header..end, "");
        self.done -= end - self.header;
    }

    pub fn pending(&self) -> &str {
        &self.text[self.done..]
    }

    pub fn note_unfinished(&mut self) {
        self.unfinished = Some((self.pending().len(), open_brackets(self.pending())));
    }

    /// Reading a long entry after each of its lines would take quadratic time. While its brackets
    /// look open, it is read only when it has doubled.
    pub fn may_be_whole(&self) -> bool {
        let is_hopeless =
            |(tried, open)| tried > SMALL_ENTRY && open > 0 && self.pending().len() < 2 * tried;
        self.is_final || !self.unfinished.is_some_and(is_hopeless)
    }

    /// The text and then `more`, as a file in the language whose body starts at what is pending.
    pub fn source(&self, core: &Core, more: &str) -> Source {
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
        self.consume_to(start + length);
        core.sources.add_excerpt(self.name, text, self.lines_dropped).starting_at(start)
    }

    pub fn consume_all(&mut self) {
        self.consume_to(self.text.len());
    }

    /// Notes that reading stopped at `offset`. A reader that took nothing is not asked again.
    pub fn consume_to(&mut self, offset: usize) {
        let offset = if offset > self.done { offset } else { self.text.len() };
        (self.done, self.unfinished) = (self.text.ceil_char_boundary(offset), None);
    }
}

fn open_brackets(text: &str) -> isize {
    let count = |brackets: [char; 3]| text.matches(brackets).count().cast_signed();
    count(['(', '[', '{']) - count([')', ']', '}'])
}
