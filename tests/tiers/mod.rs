//! Native code does what the interpreter does, and the optimiser does what it says.
//!
//! `tests/conformance/native` has the cases that Racket can answer for.

mod generator;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod graphs;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod memory;
mod random;
mod traces;
