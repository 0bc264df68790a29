//! The old generation's memory: regions of small objects, and large objects on their own.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;

use crate::value::Word;
use crate::value::layout::Header;

/// The least address space that a region asks for. Only what is used is ever touched.
const REGION_WORDS: usize = 32 << 20;

/// Words from the system allocator, which does not touch the pages of a big block.
pub(crate) struct Block {
    start: NonNull<Word>,
    words: usize,
}

impl Block {
    /// Uninitialised words.
    pub fn new(words: usize) -> Block {
        Block::uninitialised(words)
            .unwrap_or_else(|| alloc::handle_alloc_error(Block::layout(words)))
    }

    fn uninitialised(words: usize) -> Option<Block> {
        // SAFETY: the layout is never empty.
        Block::own(unsafe { alloc::alloc(Block::layout(words)) }, words)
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

/// Small objects, one after another in the order of their arrival.
pub(super) struct Region {
    block: Block,
    /// Where the objects end.
    pub top: *mut Word,
    /// Where those begin that no collection has seen.
    scanned: *mut Word,
    /// The most words that it has held.
    touched: usize,
}

impl Region {
    /// An empty region with room for `words`, and for more if the system allows.
    pub fn new(words: usize) -> Region {
        let sizes = (0..8).map(|halvings| (3 * words).max(REGION_WORDS) >> halvings);
        let block = sizes.filter(|&size| size > words).find_map(Block::uninitialised);
        let block = block.unwrap_or_else(|| Block::new(words));
        Region { top: block.start(), scanned: block.start(), touched: 0, block }
    }

    #[inline(always)]
    pub fn start(&self) -> *mut Word {
        self.block.start()
    }

    /// The words in use.
    pub fn len(&self) -> usize {
        (self.top.addr() - self.start().addr()) / size_of::<Word>()
    }

    /// Whether it can hold `words`, without keeping far more memory than those need.
    pub fn suits(&self, words: usize) -> bool {
        const NEGLIGIBLE: usize = 8 << 20;
        words <= self.block.words && self.touched.max(self.len()) <= NEGLIGIBLE + 8 * words
    }

    /// Ends the objects at `top`, after a collection that has seen them all.
    pub fn settle(&mut self, top: *mut Word) {
        self.touched = self.touched.max(self.len());
        (self.top, self.scanned) = (top, top);
    }
}

/// The old generation. It has one region, unless it has just outgrown that.
#[derive(Default)]
pub(super) struct Space {
    pub regions: Vec<Region>,
    pub large: Vec<Block>,
    large_words: usize,
    /// How many of the large objects a collection has seen.
    scanned_large: usize,
}

impl Space {
    /// The region to allocate in, which has room for `words`.
    #[inline]
    pub fn room_for(&mut self, words: usize) -> &mut Region {
        if self.regions.last().is_none_or(|last| last.len() + words > last.block.words) {
            self.regions.push(Region::new(words));
        }
        self.regions.last_mut().expect("there is a region")
    }

    #[inline]
    pub fn allocate(&mut self, words: usize) -> *mut Word {
        let region = self.room_for(words);
        let top = region.top.wrapping_add(words);
        std::mem::replace(&mut region.top, top)
    }

    /// The runs of objects that were made here since this was last asked.
    pub fn take_unscanned(&mut self) -> Vec<Range<*mut Word>> {
        let first = std::mem::replace(&mut self.scanned_large, self.large.len());
        let large = self.large[first..].iter().map(|block| block.start()..block.end());
        let small = self.regions.iter_mut().filter(|region| region.scanned < region.top);
        small.map(|it| std::mem::replace(&mut it.scanned, it.top)..it.top).chain(large).collect()
    }

    /// A zeroed object with this header.
    pub fn allocate_large(&mut self, header: Header) -> *mut Word {
        let block = Block::zeroed(header.words())
            .unwrap_or_else(|| alloc::handle_alloc_error(Block::layout(header.words())));
        let object = block.start();
        // SAFETY: the block has at least one word.
        unsafe { *object = header.0 | Header::LARGE };
        self.large_words += block.words;
        self.large.push(block);
        object
    }

    /// Frees the large objects that are not marked, and unmarks the others.
    pub fn sweep_large(&mut self) {
        self.large.retain(|block| {
            // SAFETY: the block starts with a header, to which there is no reference.
            let header = unsafe { &mut *block.start() };
            std::mem::replace(header, *header & !Header::MARKED) & Header::MARKED != 0
        });
        self.large_words = self.large.iter().map(|block| block.words).sum();
        self.scanned_large = self.large.len();
    }

    pub fn bytes(&self) -> usize {
        (self.regions.iter().map(Region::len).sum::<usize>() + self.large_words) * size_of::<Word>()
    }

    /// The bytes of the small objects that no collection has seen.
    pub fn unscanned_bytes(&self) -> usize {
        self.regions.iter().map(|region| region.top.addr() - region.scanned.addr()).sum()
    }
}
