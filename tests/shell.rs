//! A scratch directory in which shell commands can run `wb`.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::WB;

pub struct Shell {
    scratch: TempDir,
}

impl Shell {
    pub fn new() -> Shell {
        let shell = Shell { scratch: tempfile::tempdir().unwrap() };
        for directory in ["bin", "home"] {
            fs::create_dir(shell.scratch.path().join(directory)).unwrap();
        }
        symlink(WB, shell.scratch.path().join("bin/wb")).unwrap();
        shell
    }

    /// The working directory.
    pub fn home(&self) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join("home")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.home().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// What `command` prints on both streams, with `~` for the working directory, and its status.
    pub fn run(&self, command: &str) -> (String, i32) {
        let output = self.command(command).output().unwrap();
        let text =
            String::from_utf8_lossy(&output.stdout).replace(self.home().to_str().unwrap(), "~");
        (text, output.status.code().unwrap_or(-1))
    }

    /// The process for `command`, with both of its streams as one.
    pub fn command(&self, command: &str) -> Command {
        let path = format!("{}/bin:{}", self.scratch.path().display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1\n{command}")])
            .current_dir(self.home())
            .env_clear()
            .env("PATH", path)
            .env("WB_CACHE_DIR", self.scratch.path().join("cache"))
            .stdin(Stdio::null());
        shell
    }
}
