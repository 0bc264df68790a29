//! The operating system as a host.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Change, File, FileKind, Host, Metadata, Stream, WriteMode};

/// The real files, streams and clock of this process.
pub struct SystemHost {
    started: Instant,
}

impl Default for SystemHost {
    fn default() -> SystemHost {
        SystemHost { started: Instant::now() }
    }
}

impl Host for SystemHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn File>> {
        let file = fs::File::open(path)?;
        if file.metadata()?.is_dir() {
            Err(ErrorKind::IsADirectory.into())
        } else {
            Ok(Box::new(file))
        }
    }

    fn inspect(&self, path: &Path, follow: bool) -> io::Result<Metadata> {
        let found = if follow { fs::metadata(path) } else { fs::symlink_metadata(path) }?;
        let kind = match found.file_type() {
            it if it.is_symlink() => FileKind::Link(fs::read_link(path)?),
            it if it.is_dir() => FileKind::Directory,
            _ => FileKind::File,
        };
        let permissions = found.permissions().mode() & 0o7777;
        Ok(Metadata { kind, size: found.len(), modified: found.modified()?, permissions })
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    fn create(&self, path: &Path, mode: WriteMode) -> io::Result<Box<dyn File>> {
        let file = fs::File::options()
            .write(true)
            .create(true)
            .create_new(mode == WriteMode::New)
            .truncate(mode == WriteMode::Truncate)
            .append(mode == WriteMode::Append)
            .open(path)?;
        Ok(Box::new(file))
    }

    fn change(&self, path: &Path, change: Change<'_>) -> io::Result<()> {
        match change {
            Change::MakeDirectory => fs::create_dir(path),
            Change::MakeLink(target) => symlink(target, path),
            Change::RemoveFile => fs::remove_file(path),
            Change::RemoveDirectory => fs::remove_dir(path),
            Change::MoveTo(target) => fs::rename(path, target),
            Change::Permissions(bits) => {
                fs::set_permissions(path, fs::Permissions::from_mode(bits))
            }
            Change::Modified(time) => fs::File::open(path)?.set_modified(time),
        }
    }

    fn input(&self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Input => io::stdin().is_terminal(),
            Stream::Output => io::stdout().is_terminal(),
            Stream::Error => io::stderr().is_terminal(),
        }
    }

    fn directory(&self) -> PathBuf {
        std::env::current_dir().unwrap_or_else(|_| "/".into())
    }

    fn variables(&self) -> Vec<(OsString, OsString)> {
        std::env::vars_os().collect()
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}
