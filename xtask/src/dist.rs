//! `cargo xtask dist`: an archive of `wb` with its manual, tested where it is unpacked.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use wb_conformance::{Case, Runner};

use crate::project::{self, succeed};

const FROM_THE_REPOSITORY: [&str; 4] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "docs"];

#[derive(clap::Args)]
pub struct Options {
    /// Pack this executable instead of building `wb`
    #[arg(long, value_name = "PATH")]
    wb: Option<PathBuf>,
    /// Where to put the archive [default: target/dist]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let wb = match &options.wb {
        Some(executable) => path::absolute(executable)?,
        None => project::build_wb(true)?,
    };
    let name = format!("wb-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let directory = options.into.clone().unwrap_or_else(|| project::root().join("target/dist"));
    let archive = path::absolute(directory.join(format!("{name}.tar.gz")))?;
    fs::create_dir_all(&directory)?;

    let (staged, unpacked) = (tempfile::tempdir()?, tempfile::tempdir()?);
    stage(&wb, &staged.path().join(&name))?;
    succeed(Command::new("tar").arg("-czhf").arg(&archive).arg(&name).current_dir(&staged))?;
    succeed(Command::new("tar").arg("-xzf").arg(&archive).current_dir(&unpacked))?;
    let home = unpacked.path().join(&name);
    let mut cases = Case::find(&home.join("examples"))?;
    cases.retain(|case| !case.is_new());
    let summary = Runner::workbench(home.join("wb")).run(&cases);
    println!("{summary}");
    if !summary.failures.is_empty() {
        fs::remove_file(&archive)?;
        bail!("the packed `wb` cannot run the examples");
    }
    println!("{}", archive.display());
    Ok(())
}

/// Fills `directory` with links to what the archive holds. Examples that are crates need the source.
fn stage(wb: &Path, directory: &Path) -> Result<()> {
    fs::create_dir_all(directory.join("examples"))?;
    symlink(wb, directory.join("wb"))?;
    for name in FROM_THE_REPOSITORY {
        symlink(project::root().join(name), directory.join(name))?;
    }
    for example in fs::read_dir(project::root().join("examples"))? {
        let example = example?;
        if !example.path().join("Cargo.toml").exists() {
            symlink(example.path(), directory.join("examples").join(example.file_name()))?;
        }
    }
    Ok(())
}
