//! Paths as values: the bytes of a Unix path, kept exactly as they were given.

use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustc_hash::FxBuildHasher;

use crate::{Cx, FromValue, IntoValue, Native, Parameter, Slots, Value};

/// `current-directory`.
pub static CURRENT_DIRECTORY: Parameter = Parameter::new(
    "current-directory",
    |cx| cx.value(Path::from(cx.host().directory()).into_directory()),
    |cx, path| Ok(cx.value(cx.expect::<Path>(path)?.complete(cx).simplified().into_directory())),
);

/// A path. As a primitive's parameter, it also takes a string.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(Vec<u8>);

impl Path {
    /// The path with these bytes, unless there are none or one is zero.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Option<Path> {
        Some(Path(bytes.into())).filter(|path| !path.0.is_empty() && !path.0.contains(&0))
    }

    /// The bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The same path, for a [`Host`](crate::host::Host).
    pub fn as_std(&self) -> &std::path::Path {
        OsStr::from_bytes(&self.0).as_ref()
    }

    /// Whether it starts at the root.
    pub fn is_absolute(&self) -> bool {
        self.0.starts_with(b"/")
    }

    /// The path that this is in the current directory.
    pub fn complete(self, cx: Cx<'_>) -> Path {
        match CURRENT_DIRECTORY.get(cx).downcast::<Path>() {
            Some(directory) if !self.is_absolute() => directory.data().clone().join(&self.0),
            _ => self,
        }
    }

    /// This path, a separator if it has none at its end, and `relative`.
    pub(crate) fn join(self, relative: &[u8]) -> Path {
        let mut joined = self.into_directory();
        joined.0.extend_from_slice(relative);
        joined
    }

    /// The same path with a separator at its end.
    pub fn into_directory(mut self) -> Path {
        if !self.0.ends_with(b"/") {
            self.0.push(b'/');
        }
        self
    }

    /// What lies between separators.
    pub(crate) fn elements(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.0.split(|&byte| byte == b'/').filter(|element| !element.is_empty())
    }

    /// Whether it can only name a directory.
    pub(crate) fn is_directory(&self) -> bool {
        self.0.ends_with(b"/") || matches!(self.elements().next_back(), Some(b"." | b".."))
    }

    /// A path of `elements` that is absolute if this one is.
    pub(crate) fn rebuilt(&self, elements: &[&[u8]], is_directory: bool) -> Path {
        let root: &[u8] = if self.is_absolute() { b"/" } else { b"" };
        let path = Path::new([root, &elements.join(&b'/')].concat()).unwrap_or(Path(b".".into()));
        if is_directory { path.into_directory() } else { path }
    }

    /// The same path without `.`, and without `..` where the text alone can resolve it.
    pub fn simplified(&self) -> Path {
        let mut kept: Vec<&[u8]> = Vec::new();
        for element in self.elements().filter(|&element| element != b".") {
            if element != b".."
                || kept.pop_if(|last| *last != b"..").is_none() && !self.is_absolute()
            {
                kept.push(element);
            }
        }
        self.rebuilt(&kept, self.is_directory())
    }
}

/// An empty path becomes `.`.
impl From<PathBuf> for Path {
    fn from(path: PathBuf) -> Path {
        Path::new(path.into_os_string().into_encoded_bytes()).unwrap_or(Path(b".".into()))
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_std().display().fmt(f)
    }
}

impl Native for Path {
    fn expected() -> &'static str {
        "path?"
    }

    fn type_name(&self) -> &'static str {
        "path"
    }

    fn print<'v>(&self, _: Cx<'v>, _: Slots<'v>, out: &mut String) {
        out.push_str(&format!("#<path:{self}>"));
    }

    fn equal(&self, other: &dyn Native) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn equal_hash(&self) -> Option<u64> {
        Some(FxBuildHasher.hash_one(&self.0))
    }

    fn owned_bytes(&self) -> usize {
        self.0.capacity()
    }
}

impl<'v> FromValue<'v> for Path {
    const EXPECTED: &'static str = "path-string?";

    fn from_value(value: Value<'v>) -> Option<Path> {
        match value.downcast::<Path>() {
            Some(path) => Some(path.data().clone()),
            None => Path::new(String::from_value(value)?),
        }
    }
}

impl<'v> IntoValue<'v> for Path {
    fn into_value(self, cx: Cx<'v>) -> Value<'v> {
        cx.native(self, &[]).value()
    }
}
