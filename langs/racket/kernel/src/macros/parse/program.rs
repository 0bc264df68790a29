//! The instructions that `syntax-parse` patterns compile to.
//!
//! `(_ name:id)` is `Enter Restore Enter Test(id) Bind(0) Restore End`. There is always a
//! cursor, which points at a term or at a tail of one. A single-term pattern may leave it
//! anywhere, a head pattern leaves it after what it took, and an action leaves it alone.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use workbench::pattern::Class;
use workbench::{Shape, Syntax};

/// The index of a variable, a counter or a callback in the running program's frame.
pub type Slot = usize;

/// A jump, counted from the next instruction.
pub type Offset = isize;

/// The clauses of a `syntax-parse`, or the variants of a class. The first slots of a class
/// are its attributes.
#[derive(Serialize, Deserialize)]
pub struct Program {
    pub code: Vec<Op>,
    pub slots: usize,
    /// Where the values that the program is started with go.
    pub operands: Vec<Slot>,
    pub callbacks: Vec<Callback>,
    /// The literals and data of the patterns.
    #[serde(skip)]
    pub constants: Vec<Syntax>,
}

/// A procedure that holds an expression of the user's.
///
/// It takes the captures that are new since the callback around it. It gives the expression's
/// value, and then the operands that are in its scope, such as the callbacks inside it.
#[derive(Default, Serialize, Deserialize)]
pub struct Callback {
    pub procedure: Slot,
    /// Whether the term that the class is matching comes before the captures.
    pub takes_subject: bool,
    pub captures: Vec<Slot>,
    pub operands: Vec<Slot>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Op {
    /// Pushes the cursor.
    Save,
    /// Pops the cursor.
    Restore,
    /// Goes back to the saved cursor, and saves in its place how far the match has got.
    Rejoin,
    /// Points at a list of the terms from the cursor up to the saved one.
    Take,
    /// Ranks what fails from here on, without moving.
    Rank(Rank),
    /// Saves the tail of a pair and points at its head, which this may describe.
    Enter(Option<Rc<str>>),
    /// Points at a list of the items of a vector, box or prefab structure.
    Open(Shape),
    /// Requires `()`.
    End,
    Test(Builtin, Option<Text>),
    /// Requires an identifier with the binding of this constant.
    Literal(usize),
    Datum(usize),
    /// Matches a class, and copies its attributes.
    Invoke {
        class: Slot,
        role: Option<Text>,
        attributes: Vec<Slot>,
    },
    Return,

    Bind(Slot),
    /// Moves a capture from the first slot to the second.
    Move(Slot, Slot),
    /// Starts an empty sequence.
    Start(Slot),
    /// Moves a capture from the first slot to the end of the sequence in the second.
    Collect(Slot, Slot),
    /// If all the remaining terms pass `test`, binds them at once and skips their loop.
    Rest {
        test: Option<Builtin>,
        at_least: usize,
        slot: Slot,
        skip: Offset,
    },
    /// Pops the cursor that a repetition began at, which must be behind.
    Advanced,
    /// Adds to a count, which must not exceed the limit.
    Count(Limit),
    /// Requires a count to have reached the limit. The text describes what is counted.
    Enough(Limit, Option<Rc<str>>),

    /// Goes on, but jumps if that fails.
    Choice(Offset),
    Jump(Offset),
    JumpAtEnd(Offset),
    JumpIfCounted(Slot, Offset),
    Fail,
    /// Forgets the choices made, and their failures, since the last `Delimit`.
    Cut,
    Delimit,
    EndDelimit,
    /// Names what is being matched, for errors.
    Describe {
        text: Text,
        role: Option<Text>,
        opaque: bool,
    },
    EndDescribe,

    /// Runs a callback, and puts its value in a slot.
    Call(usize, Slot),
    /// Fails unless the slot holds `#f`. Otherwise it holds a culprit and a message.
    Refuse(Slot),
    /// Points at the value in a slot, as syntax.
    Parse(Slot),
    /// Runs a clause's body. The second index is that of its pattern among the constants.
    Finish(usize, usize),
}

/// A step of progress that consumes no input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Rank {
    /// The conjunct with this index, among those of one group. A later one got further.
    Conjunct { group: usize, index: usize },
    /// A side condition, which got further than any part of the pattern.
    Post,
}

/// Words for an error.
#[derive(Clone, Serialize, Deserialize)]
pub enum Text {
    Fixed(Rc<str>),
    /// A string, or `#f` for no words.
    Computed(Slot),
}

/// A bound on how often an alternative may occur.
#[derive(Clone, Serialize, Deserialize)]
pub struct Limit {
    pub counter: Slot,
    pub bound: usize,
    /// The two parts of the message for breaking it.
    pub complaint: Option<(String, Text)>,
}

/// A class that needs no program.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Builtin(pub Class);

impl Builtin {
    /// Each class with its description, and the names that it is exported under.
    pub const ALL: [(Class, &str, &[&str]); 11] = [
        (Class::Expression, "expression", &["expr"]),
        (Class::Identifier, "identifier", &["id", "identifier"]),
        (Class::Keyword, "keyword", &["keyword"]),
        (Class::String, "string", &["str"]),
        (Class::Char, "character", &["char", "character"]),
        (Class::Boolean, "boolean", &["boolean"]),
        (Class::Number, "number", &["number"]),
        (Class::Whole, "integer", &["integer"]),
        (Class::Integer, "exact-integer", &["exact-integer"]),
        (Class::Natural, "exact-nonnegative-integer", &["nat", "exact-nonnegative-integer"]),
        (Class::Positive, "exact-positive-integer", &["exact-positive-integer"]),
    ];

    pub fn description(self) -> &'static str {
        Builtin::ALL.iter().find(|known| known.0 == self.0).map_or("any term", |known| known.1)
    }
}
