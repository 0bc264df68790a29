//! The directory of entries. Whatever goes wrong with it costs only time.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use bytes::Bytes;

use super::{Fingerprint, fingerprint};

/// The size at which the oldest entries are removed, down to half of it.
const MOST_BYTES: u64 = 256 << 20;
/// On average the size is checked once for this many bytes written.
const BYTES_PER_SWEEP: usize = 4 << 20;

pub(crate) struct Cache {
    directory: PathBuf,
    /// Tells this build of the executable from any other.
    pub build: &'static [u8],
}

impl Cache {
    /// There is no cache for an executable that its linker gave no identity.
    pub fn new(directory: PathBuf) -> Option<Cache> {
        Some(Cache { directory, build: buildid::build_id()? })
    }

    fn path(&self, key: Fingerprint) -> PathBuf {
        self.directory.join(format!("{:032x}.wb", u128::from_le_bytes(key)))
    }

    /// The entry for `key`, if it is there and intact.
    pub fn get(&self, key: Fingerprint) -> Option<Bytes> {
        let mut bytes = Bytes::from(fs::read(self.path(key)).ok()?);
        let checksum = bytes.split_to(bytes.len().min(size_of::<Fingerprint>()));
        (checksum[..] == checksum_of(key, &bytes)).then_some(bytes)
    }

    /// Readers see the old entry or the new, since it is renamed into place.
    pub fn put(&self, key: Fingerprint, entry: &[u8]) -> io::Result<()> {
        let temporary = || tempfile::Builder::new().suffix(".wb").tempfile_in(&self.directory);
        let mut file = temporary()
            .or_else(|_| fs::create_dir_all(&self.directory).and_then(|()| temporary()))?;
        let checksum = checksum_of(key, entry);
        file.write_all(&[&checksum, entry].concat())?;
        file.persist(self.path(key))?;
        // The checksum serves as a throw of the dice, so no count needs keeping.
        let throw = u128::from_le_bytes(checksum) as usize % BYTES_PER_SWEEP;
        if throw < entry.len().max(4096) { self.sweep() } else { Ok(()) }
    }

    fn sweep(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.directory)?.flatten() {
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

fn checksum_of(key: Fingerprint, entry: &[u8]) -> Fingerprint {
    fingerprint(&[key, fingerprint(entry)].concat())
}
