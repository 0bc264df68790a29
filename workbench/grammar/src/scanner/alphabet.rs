//! Sorts all characters into the few groups that a lexicon can tell apart.
//!
//! With the classes `[a-z]` and `[x]` there are three: `x`, the other letters, and the rest.
//! An automaton has one column for each, however large the classes are.

use rustc_hash::FxHashMap;

use super::derivative::Ranges;

/// A partition of the characters.
pub struct Alphabet {
    /// The first character of each run of characters that belong together, in order.
    starts: Vec<char>,
    /// The group of each run.
    groups: Vec<u32>,
    /// One character from each group.
    pub samples: Vec<char>,
}

impl Alphabet {
    /// The coarsest partition in which each class is a union of groups.
    pub fn new<'a>(classes: impl Iterator<Item = &'a Ranges> + Clone) -> Alphabet {
        let edges = classes.clone().flatten().flat_map(|&(low, high)| [low, high + 1]);
        let starts = edges.chain([0]).filter_map(|edge| (edge..=0x10FFFF).find_map(char::from_u32));
        let mut starts: Vec<char> = starts.collect();
        // A stable sort merges the classes, each of which is in order already.
        starts.sort();
        starts.dedup();

        // Each class splits every group that it meets into the part inside it and the rest.
        let mut groups = vec![0; starts.len()];
        let mut inside = FxHashMap::default();
        let mut count = 0;
        for class in classes {
            inside.clear();
            for &(low, high) in class {
                let first = starts.partition_point(|&start| (start as u32) < low);
                let runs = starts[first..].iter().take_while(|&&start| start as u32 <= high);
                for (group, _) in groups[first..].iter_mut().zip(runs) {
                    *group = *inside.entry(*group).or_insert_with(|| {
                        count += 1;
                        count
                    });
                }
            }
        }

        let mut samples = Vec::new();
        inside.clear();
        for (group, &start) in groups.iter_mut().zip(&starts) {
            *group = *inside.entry(*group).or_insert_with(|| {
                samples.push(start);
                samples.len() as u32 - 1
            });
        }
        Alphabet { starts, groups, samples }
    }

    /// The index in `samples` of the group that holds `c`.
    pub fn group(&self, c: char) -> usize {
        self.groups[self.starts.partition_point(|&start| start <= c) - 1] as usize
    }
}
