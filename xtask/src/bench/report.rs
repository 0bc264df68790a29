//! Prints a suite's figures as a Markdown table, row by row, and judges its targets.

use anyhow::Result;

use super::suites::{Suite, Target};
use super::trial::Figures;

pub struct Table<'a> {
    suite: &'a Suite,
    rows: Vec<Figures>,
}

impl Table<'_> {
    pub fn start(suite: &Suite) -> Table<'_> {
        let peer = suite.peer.name();
        let ratio = match suite.peer.is_faster() {
            true => format!("wb / {peer}"),
            false => format!("{peer} / wb"),
        };
        println!("\n{}: {}\n", suite.name, suite.about);
        let (time, memory) = (format!("{peer} ms"), format!("{peer} MB"));
        print_row("Workload", ["wb ms", &time, &ratio, "wb MB", &memory, "10x size"]);
        println!("|{}|{}", "-".repeat(20), "------------:|".repeat(6));
        Table { suite, rows: Vec::new() }
    }

    pub fn add(&mut self, name: &str, figures: Result<Figures>) {
        let row = match figures {
            Ok(row) => row,
            Err(error) => return println!("| {name:18} | failed: {error:#}"),
        };
        let ratio = match self.suite.peer.is_faster() {
            true => speed_up(&row).map(f64::recip),
            false => speed_up(&row),
        };
        let cells = [
            Some(row.wb.seconds * 1e3),
            row.peer.map(|peer| peer.seconds * 1e3),
            ratio,
            Some(row.wb.megabytes),
            row.peer.map(|peer| peer.megabytes),
            row.growth,
        ];
        print_row(name, cells.map(|cell| cell.map_or("-".to_owned(), rounded)));
        self.rows.push(row);
    }

    /// Prints each target that was measured, and returns how many were missed.
    pub fn finish(self) -> usize {
        println!();
        self.suite.targets.iter().filter(|target| self.judge(**target) == Some(false)).count()
    }

    fn judge(&self, target: Target) -> Option<bool> {
        let speed_ups = || self.rows.iter().filter_map(speed_up);
        let largest = |figure: fn(&Figures) -> Option<f64>| {
            self.rows.iter().filter_map(figure).reduce(f64::max)
        };
        let at_least = |name, figure: f64, bar| (name, figure, "at least", bar, figure >= bar);
        let at_most = |name, figure: f64, bar| (name, figure, "at most", bar, figure <= bar);
        let (name, figure, relation, bar, met) = match target {
            Target::MeanSpeedUp(bar) => {
                at_least("speed-up, geometric mean", geometric_mean(speed_ups().collect())?, bar)
            }
            Target::SpeedUp(bar) => at_least("least speed-up", speed_ups().reduce(f64::min)?, bar),
            Target::SlowDown(bar) => {
                at_most("time over the peer's", largest(|row| Some(speed_up(row)?.recip()))?, bar)
            }
            Target::MemoryRatio(bar) => {
                let ratio = largest(|row| Some(row.wb.megabytes / row.peer?.megabytes))?;
                at_most("most memory over the peer's", ratio, bar)
            }
            Target::Megabytes(bar) => {
                at_most("most MB", largest(|row| Some(row.wb.megabytes))?, bar)
            }
            Target::Growth(bar) => {
                at_most("most growth at 10x size", largest(|row| row.growth)?, bar)
            }
        };
        let verdict = if met { "met" } else { "MISSED" };
        println!("- {name}: {} (target {relation} {bar}: {verdict})", rounded(figure));
        Some(met)
    }
}

fn speed_up(row: &Figures) -> Option<f64> {
    Some(row.peer?.seconds / row.wb.seconds)
}

fn geometric_mean(ratios: Vec<f64>) -> Option<f64> {
    let logarithms = ratios.iter().map(|ratio| ratio.ln()).reduce(|a, b| a + b)?;
    Some((logarithms / ratios.len() as f64).exp())
}

/// About three significant digits, which is all that a timing has.
pub fn rounded(figure: f64) -> String {
    let decimals = usize::from(figure < 100.0) + usize::from(figure < 10.0);
    format!("{figure:.decimals$}")
}

pub fn print_row(name: &str, cells: [impl AsRef<str>; 6]) {
    println!("| {name:18} |{}", cells.map(|cell| format!(" {:>11} |", cell.as_ref())).concat());
}
