//! Gets the text of a module, or says what to do about a file that has none.

use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use wb_expander::{ModuleName, Result};
use wb_limits::Stop;
use wb_syntax::{Diagnostic, Source, Span};

use super::MISSING_MODULE;
use crate::driver::Core;

/// Offsets are 32 bits wide, whatever the limit.
const LONGEST_SOURCE: usize = 2 << 30;

impl Core {
    /// Reads the text of the module `name`.
    pub fn source_of(&self, name: ModuleName) -> Result<Source> {
        let path = self.path_of(name);
        let shown = path.strip_prefix(&self.directory).unwrap_or(&path).display();
        let bytes =
            self.read_bytes(name).map_err(|error| unreadable(&shown.to_string(), &error))?;
        if bytes.len() > self.longest_source() {
            let mut error = Diagnostic::from(Stop::SourceSize(self.longest_source()));
            error.message = format!("{shown}: {}", error.message);
            return Err(error);
        }
        let add = |text| self.sources.add(&path.to_string_lossy(), text);
        if let Some((encoding, first_line)) = wide_encoding(&bytes) {
            return Err(
                not_utf8(add(first_line).span(0..0)).note(format!("it looks like {encoding}"))
            );
        }
        String::from_utf8(bytes).map(add).map_err(|error| {
            let (bytes, valid) = (error.as_bytes(), error.utf8_error().valid_up_to());
            let source = add(String::from_utf8_lossy(bytes).into_owned());
            let at = source.text().len() - String::from_utf8_lossy(&bytes[valid..]).len();
            let span = source.span(at..at + char::REPLACEMENT_CHARACTER.len_utf8());
            not_utf8(span).caption(format!("byte 0x{:02X} starts no character", bytes[valid]))
        })
    }

    /// The content of a module's file. If its lines end in CR alone, they now end in LF, since
    /// a reader would take its first comment to run to the end.
    pub(super) fn read_bytes(&self, name: ModuleName) -> io::Result<Vec<u8>> {
        let mut bytes = self.stored_bytes(name)?;
        if !bytes.contains(&b'\n') {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(bytes)
    }

    /// What the file holds, cut short just past the limit.
    fn stored_bytes(&self, name: ModuleName) -> io::Result<Vec<u8>> {
        let loader = self.loader.borrow();
        if let Some(text) = loader.unsaved.get(&name) {
            return Ok(text.clone());
        }
        // The host has named the program itself, wherever a link may take that.
        let imported = name.file().filter(|_| loader.entry != Some(name));
        imported.map_or(Ok(()), |file| self.confined.check_reach(file))?;
        let mut bytes = Vec::with_capacity(16 << 10);
        let file = self.host.open(&self.path_of(name))?;
        file.take(self.longest_source() as u64 + 1).read_to_end(&mut bytes)?;
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    fn longest_source(&self) -> usize {
        self.governor.limits.source_size.min(LONGEST_SOURCE)
    }

    fn path_of(&self, name: ModuleName) -> PathBuf {
        let library = self.loader.borrow().library_files.get(&name).cloned();
        library.unwrap_or_else(|| name.0.as_str().into())
    }
}

fn unreadable(shown: &str, error: &io::Error) -> Diagnostic {
    let reason = match error.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::IsADirectory => "it is a directory; name a file in it".to_owned(),
        ErrorKind::PermissionDenied if error.raw_os_error().is_some() => {
            "permission denied; give yourself the right to read it and its directories".to_owned()
        }
        _ => error.to_string(),
    };
    Diagnostic::error(Span::NONE, format!("{MISSING_MODULE} `{shown}`: {reason}"))
}

fn not_utf8(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this file is not UTF-8").help("save it with the UTF-8 encoding")
}

/// The name of the encoding and the first line, if a byte-order mark or the zeros around the
/// first characters show that each takes several bytes. Such text can pass for UTF-8.
fn wide_encoding(bytes: &[u8]) -> Option<(&'static str, String)> {
    let name = match (bytes, bytes.first_chunk::<4>()?.map(|byte| byte == 0)) {
        ([0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..], _) => "UTF-32",
        (_, [false, true, true, true] | [true, true, true, false]) => "UTF-32",
        ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..], _) => "UTF-16",
        (_, [false, true, false, true] | [true, false, true, false]) => "UTF-16",
        _ => return None,
    };
    let line = bytes.iter().take(400).take_while(|&&byte| byte != b'\n');
    Some((name, line.filter(|it| (b' '..=b'~').contains(it)).map(|&it| char::from(it)).collect()))
}
