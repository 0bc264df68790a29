//! Which loaded module depends on which, so that an edit invalidates all that it affects.

use std::rc::Rc;

use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use petgraph::visit::Dfs;
use rustc_hash::{FxHashMap, FxHashSet};
use wb_expander::ModuleName;

use crate::cache::Dependency;

/// An edge runs from a module to one that imports it.
#[derive(Default)]
pub(super) struct Graph {
    graph: StableDiGraph<(ModuleName, Rc<[Dependency]>), ()>,
    nodes: FxHashMap<ModuleName, NodeIndex>,
}

impl Graph {
    /// Adds a module, after all that it imports.
    pub fn insert(&mut self, name: ModuleName, dependencies: Vec<Dependency>) {
        let dependencies: Rc<[Dependency]> = dependencies.into();
        let node = self.graph.add_node((name, Rc::clone(&dependencies)));
        for dependency in dependencies.iter() {
            if let Dependency::Module(import, _) = dependency
                && let Some(&import) = self.nodes.get(import)
            {
                self.graph.add_edge(import, node, ());
            }
        }
        self.nodes.insert(name, node);
    }

    pub fn modules(&self) -> impl Iterator<Item = (ModuleName, Rc<[Dependency]>)> {
        self.graph.node_weights().cloned()
    }

    /// Removes `changed` and whatever depends on them, and gives their names.
    pub fn remove_with_importers(&mut self, changed: &[ModuleName]) -> FxHashSet<ModuleName> {
        let mut walk = Dfs::empty(&self.graph);
        walk.stack.extend(changed.iter().filter_map(|name| self.nodes.get(name)));
        let reached: Vec<_> = std::iter::from_fn(|| walk.next(&self.graph)).collect();
        let removed: FxHashSet<_> =
            reached.into_iter().filter_map(|node| Some(self.graph.remove_node(node)?.0)).collect();
        self.nodes.retain(|name, _| !removed.contains(name));
        removed
    }
}
