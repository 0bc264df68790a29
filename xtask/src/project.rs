//! Where the project is, and how to build `wb`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

/// Cargo, at the top of the repository.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    // `cargo run` describes xtask in these, and some build scripts rerun when they change.
    let inherited = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    for name in inherited.filter(|name| name.starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    cargo.env_remove("CARGO_MANIFEST_DIR").current_dir(root());
    cargo
}

/// The name of this machine's platform.
pub fn host_triple() -> Result<String> {
    let output = Command::new("rustc").args(["--print", "host-tuple"]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Rewrites what the product's tests that match `filter` expect.
pub fn update_snapshots(filter: &str) -> Result<()> {
    let arguments = ["test", "--profile", "dev", "--package", "wb-tests", filter];
    succeed(cargo().args(arguments).env("UPDATE_EXPECT", "1"))
}

/// Builds `wb` and returns its path.
pub fn build_wb(release: bool) -> Result<PathBuf> {
    succeed(cargo().args(["build", "--package", "wb"]).args(release.then_some("--release")))?;
    executable(release, "wb")
}

/// Builds an optimised example of a package, and returns its path.
pub fn build_example(package: &str, name: &str) -> Result<PathBuf> {
    succeed(cargo().args(["build", "--release", "--package", package, "--example", name]))?;
    executable(true, &format!("examples/{name}"))
}

fn executable(release: bool, name: &str) -> Result<PathBuf> {
    // This program is `TARGET/debug/xtask`, wherever the target directory is.
    let mut path = env::current_exe()?;
    path.pop();
    path.set_file_name(if release { "release" } else { "debug" });
    Ok(path.join(name).with_extension(env::consts::EXE_EXTENSION))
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
