//! The code that unwinds a frame, and the descriptions that the machine rebuilds it from.
//!
//! Each cause has a block that names its [`Exit`]. All the exits to one frame share a block that
//! hands over the frame's values, and all of those share the call to the machine.

use cranelift_codegen::ir::{self as cl, InstBuilder};
use rustc_hash::FxHashMap;
use wb_runtime::tier::layout::Header;
use wb_runtime::tier::{Activation, Cause, Deferred, Entry, Exit, MOST_SPILLED, Recipe, State};

use super::Lowerer;
use crate::ir::{Graph, Id, Op};

/// What code points to. Nothing in it moves.
#[derive(Default)]
pub struct Store {
    states: Vec<Box<[State]>>,
    exits: Vec<Box<[Exit]>>,
}

/// The exits of the function in hand, by frame, in order of first use.
#[derive(Default)]
pub struct Pending {
    frames: Vec<(Id, Vec<(Cause, cl::Block)>)>,
    indices: FxHashMap<Id, usize>,
}

/// Works out a [`State`].
struct Describer<'a> {
    graph: &'a Graph,
    placed: &'a [Option<cl::Value>],
    recipes: FxHashMap<Id, Recipe>,
    objects: Vec<Deferred>,
    spilled: Vec<Id>,
}

impl Lowerer<'_> {
    /// A block that unwinds to the last checkpoint.
    pub(super) fn exit(&mut self, cause: Cause) -> cl::Block {
        self.exit_from(self.checkpoint.expect("a checkpoint precedes every exit"), cause)
    }

    pub(super) fn exit_from(&mut self, frame: Id, cause: Cause) -> cl::Block {
        let Pending { frames, indices } = &mut self.exits;
        let index = *indices.entry(frame).or_insert_with(|| {
            frames.push((frame, Vec::new()));
            frames.len() - 1
        });
        let causes = &mut frames[index].1;
        causes.iter().find(|it| it.0 == cause).map(|it| it.1).unwrap_or_else(|| {
            let block = self.out.new_block();
            causes.push((cause, block));
            block
        })
    }

    /// Writes the blocks that have been handed out. `None` if a frame has too many values.
    pub(super) fn finish_exits(&mut self, entry: &Entry, store: &mut Store) -> Option<()> {
        let frames = std::mem::take(&mut self.exits.frames);
        let (states, spills): (Vec<_>, Vec<_>) =
            frames.iter().map(|it| self.describe(it.0, entry)).unzip();
        let states = Box::<[State]>::from(states);
        let exits = frames.iter().zip(&states).flat_map(|((_, causes), state)| {
            causes.iter().map(move |&(cause, _)| Exit { state, cause })
        });
        let exits: Box<[Exit]> = exits.collect();
        let mut addresses = exits.iter().map(|exit| std::ptr::from_ref(exit) as usize);

        self.out.is_cold = true;
        let (suspend, exit) = self.out.new_join();
        for ((_, causes), spilled) in frames.iter().zip(spills) {
            if spilled.len() > MOST_SPILLED {
                return None;
            }
            let mut shared = (causes.len() > 1).then(|| self.out.new_join());
            let mut named = Vec::new();
            for &(_, block) in causes {
                self.out.switch_to(block);
                named = vec![addresses.next()?];
                if let Some((shared, _)) = shared {
                    let exit = self.out.word(named[0]);
                    self.out.jump(shared, &[exit]);
                }
            }
            shared.iter().for_each(|it| self.out.switch_to(it.0));
            self.shared.clear();
            let values = self.values(&spilled);
            self.out.fill(self.out.addresses.spilled, &values);
            let exit = shared.take().map_or_else(|| self.out.word(named[0]), |it| it.1);
            self.out.jump(suspend, &[exit]);
        }
        if !frames.is_empty() {
            self.out.switch_to(suspend);
            let result = self.out.call_machine(self.out.addresses.suspend, &[exit]);
            self.out.cursor().ins().return_(&[result]);
        }
        store.states.push(states);
        store.exits.push(exits);
        Some(())
    }

    /// The state of a frame and its callers, with the nodes whose values it needs.
    fn describe(&self, frame: Id, entry: &Entry) -> (State, Vec<Id>) {
        let graph = self.graph;
        let (recipes, objects, spilled) = Default::default();
        let mut describer = Describer { graph, placed: &self.values, recipes, objects, spilled };
        let mut activations = Vec::new();
        let mut next = Some(frame);
        while let Some((Op::Frame(index), args)) = next.map(|it| (graph[it].op, &graph[it].args)) {
            let shape = &graph.frames[index as usize];
            let registers =
                shape.registers.iter().zip(args).map(|(&it, &id)| (it, describer.recipe(id)));
            activations.push(Activation { op: shape.op, registers: registers.collect() });
            next = args.get(shape.registers.len()).copied();
        }
        activations.reverse();
        let Describer { objects, spilled, .. } = describer;
        let (activations, objects) = (activations.into(), objects.into());
        (State { entry, activations, objects, spilled: spilled.len() }, spilled)
    }
}

impl Describer<'_> {
    fn recipe(&mut self, id: Id) -> Recipe {
        if let Some(&recipe) = self.recipes.get(&id) {
            return recipe;
        }
        let node = &self.graph[id];
        let recipe = match node.op {
            Op::Word(word) => Recipe::Word(word),
            Op::Root(address, _) => Recipe::Root(address as *const _),
            Op::Box => Recipe::Float(self.spill(node.args[0])),
            Op::Integer => Recipe::Integer(self.spill(node.args[0])),
            Op::Allocate(shape) if self.placed[id.index()].is_none() => {
                let slots = node.args.iter().map(|&slot| self.recipe(slot)).collect();
                self.objects.push((shape.header.map(Header), slots));
                Recipe::Object(self.objects.len() as u32 - 1)
            }
            _ => Recipe::Spilled(self.spill(id)),
        };
        self.recipes.insert(id, recipe);
        recipe
    }

    fn spill(&mut self, id: Id) -> u32 {
        self.spilled.push(id);
        self.spilled.len() as u32 - 1
    }
}
