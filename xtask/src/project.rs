//! Where the project is, and how to build `wb`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

/// Builds `wb` and returns its path.
pub fn build_wb(release: bool) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["build", "--package", "wb"]);
    // `cargo run` describes xtask in these, and some build scripts rerun when they change.
    let inherited = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    for name in inherited.filter(|name| name.starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    succeed(cargo.env_remove("CARGO_MANIFEST_DIR").args(release.then_some("--release")))?;

    // This program is `TARGET/debug/xtask`, wherever the target directory is.
    let mut path = env::current_exe()?;
    path.pop();
    path.set_file_name(if release { "release" } else { "debug" });
    Ok(path.join("wb").with_extension(env::consts::EXE_EXTENSION))
}

/// Runs `command`, which must succeed.
pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Whether `name` contains one of `filters`, or there are none.
pub fn is_selected(name: &str, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}
