//! The part of a port that one `read` has looked at.
//!
//! The reader wants a text that only grows, but a reader macro takes whatever it likes from
//! the port. So the window copies what it peeks, and after a macro it starts afresh behind one
//! blank, which stands for all that the macro took.

use wb_runtime::port::{Input, Location};
use wb_runtime::{Cx, Result};

/// The least that is copied at a time, and the distance between landmarks.
const STRIDE: usize = 64;

pub(super) struct Window {
    pub text: Vec<u8>,
    /// How much of the text the port has let go of.
    taken: usize,
    /// Places that are known, in order.
    landmarks: Vec<Place>,
}

/// An offset in the window, with what it is to the port.
#[derive(Clone, Copy)]
pub(super) struct Place {
    offset: usize,
    pub port_offset: usize,
    pub location: Location,
}

impl Window {
    /// A window on what is next in `port`, behind a character that was `taken` from it.
    pub fn new(port: Input<'_>, taken: Option<char>) -> Window {
        let text = taken.map(String::from).unwrap_or_default().into_bytes();
        let mut window = Window { taken: text.len(), text, landmarks: Vec::new() };
        if taken.is_some() {
            let (mut location, back) = (port.location(), |count: usize| count.saturating_sub(1));
            (location.column, location.position) =
                (location.column.map(back), location.position.map(back));
            let port_offset = (port.offset() as usize).saturating_sub(window.taken);
            window.landmarks.push(Place { offset: 0, port_offset, location });
        }
        window.mark(port);
        window
    }

    fn mark(&mut self, port: Input<'_>) {
        let (port_offset, location) = (port.offset() as usize, port.location());
        self.landmarks.push(Place { offset: self.taken, port_offset, location });
    }

    /// How many bytes have been copied and not taken.
    pub fn peeked(&self) -> usize {
        self.text.len() - self.taken
    }

    /// Copies more of what the port has at hand, and says whether there was any. There is no
    /// answer if the port would have to wait.
    pub fn widen<'v>(&mut self, cx: Cx<'v>, port: Input<'v>) -> Result<Option<bool>> {
        port.peek(cx, |bytes, ended| {
            let more = bytes.get(self.peeked()..).unwrap_or_default();
            self.text.extend(&more[..more.len().min(self.peeked().max(STRIDE))]);
            Some((ended || !more.is_empty()).then_some(!more.is_empty()))
        })
    }

    /// Takes the text up to `end` from the port, and forgets the rest.
    pub fn take(&mut self, port: Input<'_>, end: usize) {
        port.consume(end.saturating_sub(self.taken));
        self.taken = end;
        self.text.truncate(end);
        self.landmarks.truncate(self.landmarks.partition_point(|it| it.offset <= end));
    }

    /// Goes on from wherever the port is now, and gives the offset of that.
    pub fn resume(&mut self, port: Input<'_>) -> usize {
        self.place(self.taken);
        self.text.push(b' ');
        self.taken += 1;
        self.mark(port);
        self.taken
    }

    pub fn place(&mut self, offset: usize) -> Place {
        while let Some(&last) = self.landmarks.last().filter(|last| last.offset + STRIDE <= offset)
        {
            self.landmarks.push(self.advance(last, last.offset + STRIDE));
        }
        let before = self.landmarks.partition_point(|it| it.offset <= offset) - 1;
        self.advance(self.landmarks[before], offset)
    }

    fn advance(&self, mut place: Place, offset: usize) -> Place {
        place.location.advance(&self.text[place.offset..offset]);
        Place { offset, port_offset: place.port_offset + offset - place.offset, ..place }
    }
}
