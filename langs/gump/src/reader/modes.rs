//! Works out which modes have which rules.

use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use workbench::{Diagnostic, Symbol, Syntax};

/// The modes of one scanner. A mode is known by its index, and `INITIAL` is the first.
pub struct Modes {
    pub names: Vec<Syntax>,
    /// An edge leads from a mode to one that inherits its rules.
    heirs: DiGraphMap<usize, ()>,
    /// Each name after a `from`, with the mode that it was written for.
    parents: Vec<(Syntax, usize)>,
}

impl Modes {
    pub fn new() -> Modes {
        let mut modes = Modes { names: Vec::new(), heirs: DiGraphMap::new(), parents: Vec::new() };
        modes.declare(Syntax::identifier("INITIAL"));
        modes
    }

    fn find(&self, name: &Syntax) -> Option<usize> {
        self.names.iter().position(|known| known.symbol() == name.symbol())
    }

    /// The mode called `name`, which is new unless an earlier block had that name.
    pub fn declare(&mut self, name: Syntax) -> usize {
        self.find(&name).unwrap_or_else(|| {
            self.names.push(name);
            self.heirs.add_node(self.names.len() - 1)
        })
    }

    pub fn nest(&mut self, inner: usize, outer: usize) {
        self.heirs.add_edge(outer, inner, ());
    }

    pub fn inherit(&mut self, mode: usize, parent: Syntax) {
        self.parents.push((parent, mode));
    }

    /// Looks up the names after `from`, once every mode is declared, and gives what is wrong.
    pub fn link(&mut self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for (name, mode) in std::mem::take(&mut self.parents) {
            match self.find(&name) {
                None => faults.push(Diagnostic::error(&name, format!("unknown mode `{name}`"))),
                Some(parent) if has_path_connecting(&self.heirs, mode, parent, None) => {
                    let heir = &self.names[mode];
                    let message = format!("inheritance cycle: `{name}` has the rules of `{heir}`");
                    faults.push(Diagnostic::error(&name, message));
                }
                Some(parent) => self.nest(mode, parent),
            }
        }
        faults
    }

    /// The modes that have the rules written in `mode`.
    pub fn sharing(&self, mode: usize) -> Vec<Symbol> {
        let heirs = Dfs::new(&self.heirs, mode).iter(&self.heirs);
        heirs.filter_map(|heir| self.names[heir].symbol()).collect()
    }
}
