//! The directory of entries. Whatever goes wrong with it costs only time.

use std::cell::RefCell;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use bytes::Bytes;

use super::{Fingerprint, fingerprint};

/// The size at which the oldest entries are removed, down to half of it.
const MOST_BYTES: u64 = 256 << 20;
/// On average the size is checked once for this many bytes written.
const BYTES_PER_SWEEP: usize = 4 << 20;

pub(crate) struct Cache {
    directory: Directory,
    /// Tells this build of the executable from any other.
    pub build: &'static [u8],
    writer: RefCell<Option<Writer>>,
}

/// A thread that writes entries while the next module is being expanded.
type Writer = (Sender<(Fingerprint, Entry)>, JoinHandle<()>);

/// The content of a file, and its checksum.
pub(crate) struct Entry {
    pub bytes: Bytes,
    pub checksum: Fingerprint,
}

impl Entry {
    pub fn new(bytes: impl Into<Bytes>) -> Entry {
        let bytes = bytes.into();
        Entry { checksum: fingerprint(&bytes), bytes }
    }

    /// What its file starts with, which no entry for another key does.
    fn seal(&self, key: Fingerprint) -> Fingerprint {
        fingerprint(&[key, self.checksum].concat())
    }
}

impl Cache {
    /// There is no cache for an executable that its linker gave no identity.
    pub fn new(directory: PathBuf) -> Option<Cache> {
        Some(Cache {
            directory: Directory(directory),
            build: buildid::build_id()?,
            writer: RefCell::new(None),
        })
    }

    /// The entry for `key`, if it is there and intact.
    pub fn get(&self, key: Fingerprint) -> Option<Entry> {
        let mut bytes = Bytes::from(fs::read(self.directory.path(key)).ok()?);
        let seal = bytes.split_to(bytes.len().min(size_of::<Fingerprint>()));
        Some(Entry::new(bytes)).filter(|entry| seal[..] == entry.seal(key))
    }

    pub fn put(&self, key: Fingerprint, entry: &Entry) {
        _ = self.directory.write(key, entry);
    }

    /// As [`Cache::put`], but the entry may not be there until [`Cache::finish`] returns.
    pub fn put_later(&self, key: Fingerprint, entry: Entry) {
        let mut writer = self.writer.borrow_mut();
        if writer.is_none() {
            let (directory, (sender, entries)) = (self.directory.clone(), mpsc::channel());
            let write = move || {
                entries.into_iter().for_each(|(key, entry)| _ = directory.write(key, &entry))
            };
            *writer = thread::Builder::new().spawn(write).ok().map(|thread| (sender, thread));
        }
        _ = writer.as_ref().map(|(sender, _)| sender.send((key, entry)));
    }

    pub fn finish(&self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

#[derive(Clone)]
struct Directory(PathBuf);

impl Directory {
    fn path(&self, key: Fingerprint) -> PathBuf {
        self.0.join(format!("{:032x}.wb", u128::from_le_bytes(key)))
    }

    /// Readers see the old entry or the new, since it is renamed into place.
    fn write(&self, key: Fingerprint, entry: &Entry) -> io::Result<()> {
        let temporary = || tempfile::Builder::new().suffix(".wb").tempfile_in(&self.0);
        let mut file =
            temporary().or_else(|_| fs::create_dir_all(&self.0).and_then(|()| temporary()))?;
        file.write_all(&entry.seal(key))?;
        file.write_all(&entry.bytes)?;
        file.persist(self.path(key))?;
        // The checksum serves as a throw of the dice, so no count needs keeping.
        let throw = u128::from_le_bytes(entry.checksum) as usize % BYTES_PER_SWEEP;
        if throw < entry.bytes.len().max(4096) { self.sweep() } else { Ok(()) }
    }

    fn sweep(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.0)?.flatten() {
            if let (true, Ok(metadata)) =
                (entry.file_name().as_encoded_bytes().ends_with(b".wb"), entry.metadata())
            {
                entries.push((
                    metadata.modified()?,
                    metadata.len().next_multiple_of(4096),
                    entry.path(),
                ));
            }
        }
        let mut size: u64 = entries.iter().map(|entry| entry.1).sum();
        if size > MOST_BYTES {
            entries.sort_unstable();
            for (_, length, path) in entries {
                if size > MOST_BYTES / 2 && fs::remove_file(path).is_ok() {
                    size -= length;
                }
            }
        }
        Ok(())
    }
}
