//! Runaways end in a located error, and the engine goes on. No test here measures time.

mod accidents;
mod saved;
mod stops;
