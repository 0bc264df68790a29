//! Places in the syntax that is being parsed, each of which knows how it was reached.

use workbench::{Kind, Shape, Syntax};

use crate::macros::parse::program::Rank;

/// A term, or what remains of it after some items.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Cursor {
    pub place: usize,
    pub skip: usize,
}

/// One step of a match's progress. A greater one goes further.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Progress {
    /// Into a term that an expression computed.
    Computed,
    /// Into the head of a pair.
    Head,
    /// Past this many items.
    Tail(usize),
    Ranked(Rank),
}

pub struct Input(Vec<Place>);

struct Place {
    term: Syntax,
    /// Where it was reached from, and how, unless it is only another view of that.
    from: Cursor,
    step: Option<Progress>,
    /// The items that were already behind.
    skipped: usize,
    /// A recent tail and its index. Indexing a long chain of shared tails afresh is slow.
    near: Option<(usize, Syntax)>,
}

impl Input {
    pub fn new(term: Syntax) -> Input {
        let mut input = Input(Vec::with_capacity(16));
        input.visit(Cursor::default(), None, term);
        input
    }

    /// The syntax that is being parsed.
    pub fn subject(&self) -> &Syntax {
        &self.0[0].term
    }

    /// A cursor at `term`, which is one `step` on from `from`.
    pub fn visit(&mut self, from: Cursor, step: Option<Progress>, term: Syntax) -> Cursor {
        self.0.push(Place { term, from, step, skipped: 0, near: None });
        Cursor { place: self.0.len() - 1, skip: 0 }
    }

    /// A cursor at the same syntax, that has got further.
    pub fn rank(&mut self, from: Cursor, rank: Rank) -> Cursor {
        let Place { term, near, .. } = &self.0[from.place];
        let step = Some(Progress::Ranked(rank));
        self.0.push(Place {
            term: term.clone(),
            from,
            step,
            skipped: from.skip,
            near: near.clone(),
        });
        Cursor { place: self.0.len() - 1, ..from }
    }

    /// The whole term that `cursor` is in.
    pub fn whole(&self, cursor: Cursor) -> &Syntax {
        &self.0[cursor.place].term
    }

    /// The syntax at `cursor`.
    pub fn term(&self, cursor: Cursor) -> Syntax {
        match cursor.skip {
            0 => self.whole(cursor).clone(),
            skip => self.whole(cursor).skip(skip),
        }
    }

    pub fn is_end(&self, cursor: Cursor) -> bool {
        let whole = self.whole(cursor);
        whole.is_list() && whole.len() == cursor.skip
    }

    /// The head of the pair at `cursor`.
    pub fn head(&mut self, cursor: Cursor) -> Option<Syntax> {
        const FAR: usize = 16;
        let Place { term, near, .. } = &mut self.0[cursor.place];
        if !matches!(term.kind(), Kind::Compound(Shape::List | Shape::Dotted)) {
            return None;
        }
        let recent = near.as_ref().filter(|(start, _)| *start <= cursor.skip);
        let (start, list) = recent.map_or((0, &*term), |(start, list)| (*start, list));
        let head = list.get(cursor.skip - start)?;
        if cursor.skip - start > FAR {
            *near = Some((cursor.skip, list.skip(cursor.skip - start)));
        }
        Some(head)
    }

    /// A list of the items from `start` up to `end`.
    pub fn between(&mut self, start: Cursor, end: Cursor) -> Syntax {
        let items = (start.skip..end.skip).filter_map(|skip| self.head(start.moved_to(skip)));
        let list = Syntax::list(items);
        list.in_context_of(self.whole(start)).at(self.whole(start).span())
    }

    /// For each place but the first: where it was reached from, how, and the items behind.
    pub fn arrivals(&self) -> impl Iterator<Item = (Cursor, Option<Progress>, usize)> {
        self.0[1..].iter().map(|place| (place.from, place.step, place.skipped))
    }
}

impl Cursor {
    pub fn moved_to(self, skip: usize) -> Cursor {
        Cursor { skip, ..self }
    }
}
