//! The parser's main loop: plain LR for as long as there is only one thing to do.
//!
//! At a conflict it hands its stack to a [`Graph`], which follows every action at once, and
//! takes it back as soon as a single stack is left. So nondeterminism costs only where it is.

use super::TokenKind;
use super::ambiguity::Ambiguity;
use super::foresight::Foresight;
use super::graph::{Effort, Graph};
use super::table::{Action, State, Table};

/// One step of a bottom-up parse: the number of a production, or [`SHIFT`].
pub type Move = u32;

/// The move that takes a token.
pub const SHIFT: Move = Move::MAX;

/// A state, and how the parse stood on entering it.
#[derive(Clone, Copy)]
pub struct Frame {
    pub state: State,
    /// The number of tokens taken.
    pub taken: u32,
    /// The number of moves made.
    pub moves: u32,
}

/// A parse about which there is no doubt so far.
pub struct Stack {
    pub frames: Vec<Frame>,
    pub moves: Vec<Move>,
    pub ambiguities: Vec<Ambiguity>,
}

/// Why there is no parse.
pub enum Failure {
    /// The tokens are not a phrase.
    Rejected,
    /// By this token, there were too many readings to keep.
    Overwhelmed(usize),
}

impl Stack {
    pub fn new(start: State) -> Stack {
        let frames = vec![Frame { state: start, taken: 0, moves: 0 }];
        Stack { frames, moves: Vec::new(), ambiguities: Vec::new() }
    }

    /// Parses `tokens`, of which the last is [`TokenKind::END`].
    pub fn parse(
        &mut self,
        table: &mut Table,
        foresight: &mut Foresight,
        tokens: &[TokenKind],
    ) -> Result<(), Failure> {
        // Room that is never touched costs nothing, and growing would copy.
        self.moves.reserve(4 * tokens.len());
        let alone = !table.analysis.can_spin;
        let mut graph = Graph::default();
        let mut taken = 0;
        while taken < tokens.len() {
            if alone {
                taken = self.run(table, foresight, tokens)?;
                if taken == tokens.len() {
                    break;
                }
            }
            let mut tops = vec![graph.reset(self)];
            loop {
                graph.advance(table, foresight, self, &mut tops, &tokens[taken..], Effort::Every);
                if tops.is_empty() {
                    return Err(Failure::Rejected);
                } else if graph.is_overwhelmed() {
                    return Err(Failure::Overwhelmed(taken));
                }
                taken += 1;
                if let [top] = tops[..]
                    && (alone || taken == tokens.len())
                    && graph.settle(table, top, self)
                {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Parses up to the end or to a conflict, and returns the number of tokens taken by then.
    fn run(
        &mut self,
        table: &mut Table,
        foresight: &mut Foresight,
        tokens: &[TokenKind],
    ) -> Result<usize, Failure> {
        let Frame { mut state, mut taken, .. } = self.frames[self.frames.len() - 1];
        while let Some(&token) = tokens.get(taken as usize) {
            let mut action = table.action(state, token);
            if let Action::Conflict(conflict) = action {
                match foresight.viable(table, conflict, &tokens[taken as usize..])[..] {
                    [only] => action = only,
                    _ => break,
                }
            }
            match action {
                Action::Shift(next) => {
                    self.moves.push(SHIFT);
                    (state, taken) = (next, taken + 1);
                }
                Action::Reduce(index) => {
                    self.moves.push(index);
                    let production = table.bnf.productions[index as usize];
                    let height = self.frames.len() - production.length;
                    self.frames.truncate(height);
                    state = table.goto(self.frames[height - 1].state, production.nonterminal);
                }
                _ => return Err(Failure::Rejected),
            }
            self.frames.push(Frame { state, taken, moves: self.moves.len() as u32 });
        }
        Ok(taken as usize)
    }
}
