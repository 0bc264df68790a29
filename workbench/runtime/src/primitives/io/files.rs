//! Files and directories, all reached through the host.

use std::io::{self, ErrorKind, Write};
use std::time::{Duration, SystemTime};

use super::choose;
use crate::host::{Change, FileKind, Metadata, WriteMode};
use crate::path::Path;
use crate::port::{Input, Output, Sink, Supply, system_error};
use crate::{Arity, Cx, Error, Exn, OrFalse, Param, Result, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// Whether a path leads to something other than a directory.
    fn "file-exists?"(cx, path: Complete) -> bool {
        cx.host().kind(path.0.as_std()) == Some(FileKind::File)
    }

    /// Whether a path leads to a directory.
    fn "directory-exists?"(cx, path: Complete) -> bool {
        cx.host().kind(path.0.as_std()) == Some(FileKind::Directory)
    }

    /// Whether a path is a symbolic link.
    fn "link-exists?"(cx, path: Complete) -> bool {
        matches!(path.own_kind(cx), Some(FileKind::Link(_)))
    }

    /// `'file`, `'directory` or `'link`, or else `#f` unless the path `must_exist`.
    fn "file-or-directory-type"(
        cx,
        path: Complete,
        must_exist: Option<bool>,
    ) -> Result<Value<'v>> {
        Ok(cx
            .symbol(match path.own_kind(cx) {
                Some(FileKind::File) => "file",
                Some(FileKind::Directory) => "directory",
                Some(FileKind::Link(_)) => "link",
                None if must_exist == Some(true) => {
                    return path.inspect(cx, "access failed").map(|_| Value::FALSE);
                }
                None => return Ok(Value::FALSE),
            })
            .value())
    }

    /// The target of a link, or else the path itself.
    fn "resolve-path"(cx, path: Path) -> Path {
        match Complete(path.clone().complete(cx)).own_kind(cx) {
            Some(FileKind::Link(target)) => target.into(),
            _ => path,
        }
    }

    /// The length of a file in bytes.
    fn "file-size"(cx, path: Complete) -> Result<usize> {
        match path.inspect(cx, "cannot get size")? {
            Metadata { kind: FileKind::Directory, .. } => {
                Err(path.failure(cx, "cannot get size", ErrorKind::IsADirectory.into()))
            }
            metadata => Ok(metadata.size as usize),
        }
    }

    /// Deletes a file or a link.
    fn "delete-file"(cx, path: Complete) -> Result<()> {
        path.change(cx, Change::RemoveFile, "cannot delete file")
    }

    /// Deletes an empty directory.
    fn "delete-directory"(cx, path: Complete) -> Result<()> {
        path.change(cx, Change::RemoveDirectory, "cannot delete directory")
    }

    /// Makes a directory, whose parent must exist.
    fn "make-directory"(cx, path: Complete, _permissions: Option<usize>) -> Result<()> {
        path.change(cx, Change::MakeDirectory, "cannot make directory")
    }

    /// Makes a symbolic link to `target`.
    fn "make-file-or-directory-link"(cx, target: Path, path: Complete) -> Result<()> {
        path.change(cx, Change::MakeLink(target.as_std()), "cannot make link")
    }

    /// Moves a file or a directory, over another only if that is `allowed`.
    fn "rename-file-or-directory"(
        cx,
        from: Complete,
        to: Complete,
        allowed: Option<bool>,
    ) -> Result<()> {
        let paths = format!("\n  source path: {}\n  dest path: {}", from.0, to.0);
        let problem = "cannot rename file or directory";
        if allowed != Some(true) && to.own_kind(cx).is_some() {
            let message = format!("{problem};\n the destination path already exists{paths}");
            return Err(Error::new(Exn::FileExists, message));
        }
        let moved = cx.host().change(from.0.as_std(), Change::MoveTo(to.0.as_std()));
        moved.map_err(|error| system_error(cx, format!("{problem}{paths}"), &error))
    }

    /// Copies a file, over another only if that is `allowed`.
    fn "copy-file"(cx, from: Complete, to: Complete, allowed: Option<bool>) -> Result<()> {
        let paths = format!("\n  source path: {}\n  destination path: {}", from.0, to.0);
        let failure = |problem: &str, error: io::Error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Error::new(Exn::FileExists, format!("destination exists{paths}"))
            }
            _ => system_error(cx, format!("{problem}{paths}"), &error),
        };
        let content = cx.host().read(from.0.as_std());
        let content = content.map_err(|error| failure("cannot open source file", error))?;
        let mode = if allowed == Some(true) { WriteMode::Truncate } else { WriteMode::New };
        let written =
            cx.host().create(to.0.as_std(), mode).and_then(|mut it| it.write_all(&content));
        written.map_err(|error| failure("cannot open destination file", error))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Opens a file for reading.
    fn "%open-input-file"(cx, path: Complete) -> Result<Input<'v>> {
        let file = cx.host().open(path.0.as_std());
        let file = file.map_err(|error| path.failure(cx, "cannot open input file", error))?;
        Ok(Input::new(cx, cx.value(path.0), Supply::File(file)))
    }

    /// Opens a file for writing, as the `#:exists` argument of `open-output-file` says.
    fn "%open-output-file"(cx, path: Complete, exists: Value<'v>) -> Result<Output<'v>> {
        const MODES: [(&str, (WriteMode, bool)); 8] = [
            ("error", (WriteMode::New, false)),
            ("append", (WriteMode::Append, false)),
            ("update", (WriteMode::Update, true)),
            ("can-update", (WriteMode::Update, false)),
            ("replace", (WriteMode::Truncate, false)),
            ("truncate", (WriteMode::Truncate, false)),
            ("must-truncate", (WriteMode::Truncate, true)),
            ("truncate/replace", (WriteMode::Truncate, false)),
        ];
        let (mode, must_exist) = choose(cx, exists, &MODES)?;
        if must_exist {
            path.inspect(cx, "error opening file")?;
        }
        let file = cx.host().create(path.0.as_std(), mode).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Error::new(Exn::FileExists, "file exists").field("path", &path.0)
            }
            _ => path.failure(cx, "error opening file", error),
        })?;
        Ok(Output::new(cx, cx.value(path.0), Sink::File(file)))
    }

    /// The names in a directory, sorted.
    fn "%directory-list"(cx, path: Complete) -> Result<Vec<Path>> {
        let names = cx.host().list(path.0.as_std());
        let names = names.map_err(|error| path.failure(cx, "could not open directory", error))?;
        Ok(names.into_iter().map(|name| std::path::PathBuf::from(name).into()).collect())
    }

    /// Gives or sets the time of a file's last write, in seconds since 1970.
    fn "%file-or-directory-modify-seconds"(
        cx,
        path: Complete,
        seconds: OrFalse<usize>,
    ) -> Result<Value<'v>> {
        let Some(seconds) = seconds.0 else {
            let modified = path.inspect(cx, "error getting file/directory time")?.modified;
            let age = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            return Ok(cx.value(age.as_secs() as usize));
        };
        let time = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds as u64));
        let time = time.ok_or_else(|| Error::contract("integer value is out-of-range"))?;
        path.change(cx, Change::Modified(time), "error setting file/directory time")
            .map(|()| Value::VOID)
    }

    /// Gives or sets a file's permission bits.
    fn "%file-or-directory-permissions"(
        cx,
        path: Complete,
        bits: OrFalse<usize>,
    ) -> Result<Value<'v>> {
        match bits.0 {
            Some(bits) => path
                .change(cx, Change::Permissions(bits as u32), "update failed")
                .map(|()| Value::VOID),
            None => Ok(cx.value(path.inspect(cx, "access failed")?.permissions)),
        }
    }
}

/// A path argument, made complete.
struct Complete(Path);

impl<'v> Param<'v> for Complete {
    const ARITY: Arity = Arity::exactly(1);

    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        Ok(Complete(Path::take(cx, args)?.complete(cx)))
    }
}

impl Complete {
    fn failure(&self, cx: Cx<'_>, problem: &str, error: io::Error) -> Error {
        if error.kind() == ErrorKind::AlreadyExists {
            let message = format!("{problem};\n the path already exists");
            return Error::new(Exn::FileExists, message).field("path", &self.0);
        }
        system_error(cx, format!("{problem}\n  path: {}", self.0), &error)
    }

    fn own_kind(&self, cx: Cx<'_>) -> Option<FileKind> {
        cx.host().inspect(self.0.as_std(), false).ok().map(|metadata| metadata.kind)
    }

    fn inspect(&self, cx: Cx<'_>, problem: &str) -> Result<Metadata> {
        cx.host().inspect(self.0.as_std(), true).map_err(|error| self.failure(cx, problem, error))
    }

    fn change(&self, cx: Cx<'_>, change: Change<'_>, problem: &str) -> Result<()> {
        cx.host().change(self.0.as_std(), change).map_err(|error| self.failure(cx, problem, error))
    }
}
