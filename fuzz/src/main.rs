//! Every fuzz target in one executable: `WB_FUZZ_TARGET` names the one to run.
//!
//! Any panic is a fault, and so is a broken property. Programs run with nothing granted.

#![no_main]

mod cache;
mod mutate;
mod reader;
mod regexp;
mod world;

use std::sync::LazyLock;

use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target};

use crate::world::World;

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| {
    match std::env::var("WB_FUZZ_TARGET").expect("WB_FUZZ_TARGET names a target").as_str() {
        "expander" => |text| _ = World::new(None).run("racket", text),
        "sexp" => reader::s_expressions,
        "regexp" => regexp::check,
        "cache" => cache::check,
        "ml" => |text| reader::in_rust("ml", wb_lang_ml::reader::read_syntax, text),
        "minic" => |text| reader::in_rust("minic", wb_lang_minic::reader::read_syntax, text),
        "brag" => |text| reader::in_rust("brag", wb_lang_brag::reader::read_syntax, text),
        "gump" => |text| reader::in_rust("gump", wb_lang_gump::reader::read_syntax, text),
        "lambda" => |text| reader::in_rust("lambda", wb_lang_lambda::reader::read_syntax, text),
        "minic" => |text| reader::in_rust("minic", wb_lang_minic::reader::read_syntax, text),
        "at-exp" => |text| reader::in_source("at-exp racket/base", text),
        "quotations" => |text| reader::in_source("quotations racket/base", text),
        other => panic!("there is no target called {other}"),
    }
});

fuzz_target!(|bytes: &[u8]| -> Corpus {
    str::from_utf8(bytes).map(*TARGET).map_or(Corpus::Reject, |()| Corpus::Keep)
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    match rng.bool() {
        true => libfuzzer_sys::fuzzer_mutate(data, size, most),
        false => {
            let mutant = mutate::graft(&data[..size], &data[..size], &mut rng);
            mutate::copy(&mutant, &mut data[..most])
        }
    }
});

fuzz_crossover!(|stock: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
    mutate::copy(&mutate::graft(stock, donor, &mut fastrand::Rng::with_seed(seed.into())), out)
});
