//! Native code does what the interpreter does.

mod generator;
mod random;
