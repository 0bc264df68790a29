//! A program does the same from its source, from its entry, and when that entry is damaged.
//!
//! The decoder only ever sees bytes whose checksum holds. So the input is a program, which
//! leads the encoder and the decoder through their cases, and it also seeds the damage.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use crate::world::{World, is_limit};

pub fn check(text: &str) {
    let directory = tempfile::tempdir().expect("a temporary directory can be made");
    let run = || World::new(Some(directory.path().to_owned())).run("racket", text);
    let cold = run();
    let Some(entry) = fs::read_dir(&directory).unwrap().flatten().next() else { return };
    let warm = run();
    fs::write(entry.path(), damaged(fs::read(entry.path()).unwrap(), text)).unwrap();
    let results = [cold, warm, run()];
    if !results.iter().any(|result| result.as_ref().is_err_and(|error| is_limit(error))) {
        // Generated names and identity hashes are numbered in order of making.
        let [cold, warm, mended] =
            results.map(|it| format!("{it:?}").replace(char::is_numeric, ""));
        assert_eq!(warm, cold);
        assert_eq!(mended, cold);
    }
}

fn damaged(mut bytes: Vec<u8>, text: &str) -> Vec<u8> {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let mut rng = Rng::with_seed(hasher.finish());
    let at = rng.usize(..bytes.len());
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] ^= 1 << rng.u8(..8),
        2 => bytes[at..].fill(0),
        _ => _ = bytes.splice(at.., text.bytes()),
    }
    bytes
}
