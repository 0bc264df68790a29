//! Memory for code. It is writable or executable, and never both.

use memmap2::{Mmap, MmapMut};

const CHUNK_BYTES: usize = 256 << 10;
const ALIGNMENT: usize = 64;

/// Chunks of code, which are unmapped when this is dropped.
#[derive(Default)]
pub struct CodeMemory {
    chunks: Vec<Mmap>,
    /// How much of the last chunk is taken.
    used: usize,
}

impl CodeMemory {
    /// Copies `code` in, and gives its address. No code may be running, since the code beside
    /// it cannot be run meanwhile. `None` if the system will not let us run what we write.
    pub fn add(&mut self, code: &[u8]) -> Option<*const u8> {
        let end = self.used + code.len();
        let (mut chunk, start) = match self.chunks.pop_if(|chunk| end <= chunk.len()) {
            // Code points into this chunk, so there is no going on without it.
            Some(chunk) => (chunk.make_mut().expect("our own pages can be changed"), self.used),
            None => (MmapMut::map_anon(code.len().max(CHUNK_BYTES)).ok()?, 0),
        };
        chunk[start..][..code.len()].copy_from_slice(code);
        let chunk = chunk.make_exec();
        assert!(chunk.is_ok() || start == 0, "pages that were executable can be so again");
        self.chunks.push(chunk.ok()?);
        self.used = (start + code.len()).next_multiple_of(ALIGNMENT);
        self.chunks.last().map(|chunk| chunk[start..].as_ptr())
    }

    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }
}
