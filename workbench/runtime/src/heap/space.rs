//! The old generation's memory: chunks of small objects, and large objects on their own.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use crate::value::Word;
use crate::value::layout::Header;

const CHUNK_WORDS: usize = 128 << 10;

/// Words from the system allocator, which does not touch the pages of a big block.
pub(crate) struct Block {
    start: NonNull<Word>,
    words: usize,
}

impl Block {
    /// Uninitialised words.
    pub fn new(words: usize) -> Block {
        // SAFETY: the layout is never empty.
        let start = unsafe { alloc::alloc(Block::layout(words)) };
        Block::own(start, words).unwrap_or_else(|| alloc::handle_alloc_error(Block::layout(words)))
    }

    /// Zeros, unless the system refuses.
    pub fn zeroed(words: usize) -> Option<Block> {
        // SAFETY: the layout is never empty.
        Block::own(unsafe { alloc::alloc_zeroed(Block::layout(words)) }, words)
    }

    fn own(start: *mut u8, words: usize) -> Option<Block> {
        Some(Block { start: NonNull::new(start.cast())?, words })
    }

    fn layout(words: usize) -> Layout {
        Layout::array::<Word>(words.max(1)).expect("a block is smaller than the address space")
    }

    #[inline(always)]
    pub fn start(&self) -> *mut Word {
        self.start.as_ptr()
    }

    #[inline(always)]
    pub fn end(&self) -> *mut Word {
        self.start().wrapping_add(self.words)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the block was allocated with this layout.
        unsafe { alloc::dealloc(self.start().cast(), Block::layout(self.words)) }
    }
}

/// Objects in the order of their arrival, so that a collection can scan the newest.
#[derive(Default)]
pub(super) struct Space {
    /// Each chunk, and where its objects end. For the last, `top` says that instead.
    chunks: Vec<(Block, *mut Word)>,
    top: *mut Word,
    end: *mut Word,
    pub large: Vec<Block>,
    large_words: usize,
    /// How far a collection has scanned the chunks, and how many large objects.
    pub scanned: Cursor,
    pub scanned_large: usize,
}

/// A place in a space. Chunks are counted from one.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub chunk: usize,
    pub at: *mut Word,
}

impl Space {
    #[inline(always)]
    pub fn allocate(&mut self, words: usize) -> *mut Word {
        if self.top.wrapping_add(words) > self.end {
            self.add_chunk();
        }
        let object = self.top;
        self.top = object.wrapping_add(words);
        object
    }

    #[cold]
    fn add_chunk(&mut self) {
        if let Some((_, end)) = self.chunks.last_mut() {
            *end = self.top;
        }
        let chunk = Block::new(CHUNK_WORDS);
        (self.top, self.end) = (chunk.start(), chunk.end());
        self.chunks.push((chunk, self.top));
    }

    pub fn start_of(&self, chunk: usize) -> Option<*mut Word> {
        Some(self.chunks.get(chunk - 1)?.0.start())
    }

    /// Where the objects in a chunk end.
    #[inline(always)]
    pub fn end_of(&self, chunk: usize) -> *mut Word {
        match chunk {
            _ if chunk == self.chunks.len() => self.top,
            0 => std::ptr::null_mut(),
            _ => self.chunks[chunk - 1].1,
        }
    }

    /// A zeroed object with this header.
    pub fn allocate_large(&mut self, header: Header) -> *mut Word {
        let block = Block::zeroed(header.words())
            .unwrap_or_else(|| alloc::handle_alloc_error(Block::layout(header.words())));
        let object = block.start();
        // SAFETY: the block has at least one word.
        unsafe { *object = header.0 | Header::LARGE };
        self.adopt(block);
        object
    }

    pub fn adopt(&mut self, large: Block) {
        self.large_words += large.words;
        self.large.push(large);
    }

    pub fn bytes(&self) -> usize {
        let unused = self.end as usize - self.top as usize;
        (self.chunks.len() * CHUNK_WORDS + self.large_words) * size_of::<Word>() - unused
    }
}
