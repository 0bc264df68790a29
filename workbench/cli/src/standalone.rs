//! Executables that hold a program: a copy of this one, then a bundle, its length and a mark.

use std::env;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;

use workbench::{Bundle, Engine, Language, Options};

use crate::commands::Outcome;
use crate::settings::{Purpose, Settings};

const MARK: [u8; 8] = *b"\0wb-prog";
const TRAILER: u64 = 16;

/// Writes the executable for `bundle`. One that is there, even running, is replaced whole.
pub fn write(path: &Path, bundle: &Bundle) -> io::Result<()> {
    let directory = path.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    let mut file = builder.permissions(Permissions::from_mode(0o777)).tempfile_in(directory)?;
    io::copy(&mut File::open(env::current_exe()?)?, file.as_file_mut())?;
    let bytes = bundle.to_bytes();
    file.write_all(&[&bytes[..], &(bytes.len() as u64).to_le_bytes(), &MARK].concat())?;
    fs::rename(file.into_temp_path(), path)
}

/// The bytes of the program that this executable holds, if it holds one.
pub fn held() -> Option<Vec<u8>> {
    let file = File::open(env::current_exe().ok()?).ok()?;
    let (end, mut trailer) =
        (file.metadata().ok()?.len().checked_sub(TRAILER)?, [0; TRAILER as usize]);
    file.read_exact_at(&mut trailer, end).ok()?;
    let length = u64::from_le_bytes(trailer.strip_suffix(&MARK)?.try_into().ok()?).min(end);
    let mut bytes = vec![0; usize::try_from(length).ok()?];
    file.read_exact_at(&mut bytes, end - length).ok()?;
    Some(bytes)
}

/// Runs that program. The whole command line is its own.
pub fn run(bytes: &[u8], languages: Vec<Language>) -> Outcome {
    let damaged = || io::Error::other("this executable has been damaged");
    let bundle = Bundle::from_bytes(bytes).ok_or_else(damaged)?;
    let arguments =
        env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let usual = Settings::default().options(Purpose::Run);
    let options = Options { arguments, cache: None, roots: Vec::new(), ..usual };
    let mut engine = ManuallyDrop::new(Engine::new(languages, options));
    let module = engine.load_bundle(bundle)?;
    Ok(engine.run_module(module)?)
}
