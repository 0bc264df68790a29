//! What `wb test` and the process that it starts for a `test` submodule agree on.

/// What came of a program's `test` submodule, as that process's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submodule {
    /// It ran, and no check failed.
    Passed = 0,
    /// A check failed, or it raised an error.
    Failed = 1,
    /// There is none.
    Absent = 77,
    /// The program has compile-time errors.
    NotCompiled = 78,
}

impl Submodule {
    /// The words that ask for it.
    pub(crate) const COMMAND: [&str; 2] = ["test", "--submodule"];

    pub(crate) fn from_status(status: Option<i32>) -> Submodule {
        let known = [Submodule::Passed, Submodule::Absent, Submodule::NotCompiled];
        known.into_iter().find(|&it| Some(it as i32) == status).unwrap_or(Submodule::Failed)
    }
}
