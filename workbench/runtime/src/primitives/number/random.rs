//! Pseudo-random numbers, by L'Ecuyer's MRG32k3a. A seed gives the same sequence as in Racket.

use std::cell::Cell;

use smallvec::SmallVec;
use wb_datum::Number;

use super::ExactInteger;
use crate::{Cx, Error, FromValue, Handle, Native, Parameter, Result, Value, Vector};
use crate::{primitives, printer};

/// The moduli of the two recurrences, each of which keeps its last three values.
const MODULI: [i64; 2] = [4_294_967_087, 4_294_944_443];

/// A source of pseudo-random numbers.
pub(super) struct Generator(Cell<[i64; 6]>);

impl Native for Generator {
    fn expected() -> &'static str {
        "pseudo-random-generator?"
    }

    fn type_name(&self) -> &'static str {
        "pseudo-random-generator"
    }
}

impl Generator {
    fn seeded(seed: u32) -> Generator {
        let mut state = [1062452522, 2961816100, 342112271, 2854655037, 3321940838, 3542344109];
        for mut carry in [seed & 0xFFFF, seed >> 16] {
            // Marsaglia's multiply-with-carry spreads each half of the seed over the state.
            let mut sixteen_bits = || {
                let low = carry & 0xFFFF;
                carry = 30903 * low + (carry >> 16);
                low
            };
            for (index, word) in state.iter_mut().enumerate() {
                // Keeping the first word of each recurrence above zero keeps it from sticking.
                let least = u32::from(index % 3 == 0);
                let modulus = MODULI[index / 3] as u32 - least;
                let noise = (sixteen_bits() << 16 | sixteen_bits()) % modulus;
                *word = least + noise.wrapping_add(*word) % modulus;
            }
        }
        Generator(Cell::new(state.map(i64::from)))
    }

    fn from_vector(vector: Value<'_>) -> Option<Generator> {
        let words: Option<Vec<_>> =
            vector.as_vector()?.slots().iter().map(Value::as_fixnum).collect();
        let state: [i64; 6] = words?.try_into().ok()?;
        let is_valid = |(half, modulus): (&[i64], i64)| {
            half != [0; 3] && half.iter().all(|word| (0..modulus).contains(word))
        };
        state.chunks(3).zip(MODULI).all(is_valid).then_some(Generator(Cell::new(state)))
    }

    /// A number below the first modulus.
    fn step(&self) -> i64 {
        let [x0, x1, x2, y0, y1, y2] = self.0.get();
        let x = (1_403_580 * x1 - 810_728 * x2).rem_euclid(MODULI[0]);
        let y = (527_612 * y0 - 1_370_589 * y2).rem_euclid(MODULI[1]);
        self.0.set([x, x0, x1, y, y0, y1]);
        (x - y).rem_euclid(MODULI[0])
    }

    /// A float strictly between 0 and 1.
    pub(super) fn fraction(&self) -> f64 {
        (self.step() + 1) as f64 * (1.0 / (MODULI[0] + 1) as f64)
    }

    fn below(&self, limit: i64) -> i64 {
        let share = MODULI[0] / limit;
        loop {
            let number = self.step() / share;
            if number < limit {
                return number;
            }
        }
    }
}

static CURRENT: Parameter =
    Parameter::new("current-pseudo-random-generator", fresh, |cx, value| {
        cx.expect::<Handle<'_, Generator>>(value).map(Handle::value)
    });

fn fresh(cx: Cx<'_>) -> Value<'_> {
    cx.native(Generator::seeded(cx.host().seed() as u32), &[]).value()
}

fn current(cx: Cx<'_>) -> Result<Handle<'_, Generator>> {
    cx.expect(CURRENT.get(cx))
}

primitives! {
    pub static BASE in "#%base";

    /// A random float between 0 and 1, an integer below a limit, or an integer in a range.
    fn "random"(
        cx, first: Option<Value<'v>>, second: Option<Value<'v>>, third: Option<Value<'v>>
    ) -> Result<Number> {
        let args: SmallVec<[Value<'v>; 3]> = [first, second, third].into_iter().flatten().collect();
        let given = args.last().and_then(|last| last.downcast::<Generator>());
        let generator = given.map_or_else(|| current(cx), Ok)?;
        match args[..args.len() - usize::from(given.is_some())] {
            [] => Ok(generator.fraction().into()),
            [limit] => match limit.as_fixnum() {
                Some(limit) if is_limit(limit) => Ok(generator.below(limit).into()),
                _ => Err(cx.wrong_type(LIMIT, limit)),
            },
            [_, _] => between(cx, &generator, &args),
            _ => Err(cx.wrong_argument(Generator::expected(), 2, &args)),
        }
    }

    /// Puts the current generator in the state that a seed stands for.
    fn "random-seed"(cx, seed: Value<'v>) -> Result<()> {
        let Some(seed @ ..0x8000_0000) = seed.as_index() else {
            return Err(cx.wrong_type("(integer-in 0 (sub1 (expt 2 31)))", seed));
        };
        current(cx)?.0.swap(&Generator::seeded(seed as u32).0);
        Ok(())
    }

    /// The generator that `random` uses.
    const "current-pseudo-random-generator" = CURRENT;

    /// A new generator in an unpredictable state.
    fn "make-pseudo-random-generator"(cx) -> Value<'v> {
        fresh(cx)
    }

    /// Whether a value is a generator of pseudo-random numbers.
    fn "pseudo-random-generator?"(_, value: Value<'v>) -> bool {
        value.downcast::<Generator>().is_some()
    }

    /// The state of a generator, as six integers.
    fn "pseudo-random-generator->vector"(cx, generator: Handle<'v, Generator>) -> Vector<'v> {
        cx.vector(&generator.0.get().map(|word| cx.integer(word)))
    }

    /// Whether a value is a vector that holds the state of a generator.
    fn "pseudo-random-generator-vector?"(_, value: Value<'v>) -> bool {
        Generator::from_vector(value).is_some()
    }

    /// A new generator in the state that a vector holds.
    fn "vector->pseudo-random-generator"(cx, state: Value<'v>) -> Result<Handle<'v, Generator>> {
        Ok(cx.native(restored(cx, state)?, &[]))
    }

    /// Puts a generator in the state that a vector holds.
    fn "vector->pseudo-random-generator!"(
        cx, generator: Handle<'v, Generator>, state: Value<'v>
    ) -> Result<()> {
        generator.0.swap(&restored(cx, state)?.0);
        Ok(())
    }
}

const LIMIT: &str = "(or/c (integer-in 1 4294967087) pseudo-random-generator?)";

fn is_limit(limit: i64) -> bool {
    (1..=MODULI[0]).contains(&limit)
}

fn between<'v>(cx: Cx<'v>, generator: &Generator, args: &[Value<'v>]) -> Result<Number> {
    let bound = |position: usize, expected: &str| {
        let bound = ExactInteger::from_value(args[position]).map(Number::from);
        bound.ok_or_else(|| cx.wrong_argument(expected, position, args))
    };
    let min = bound(0, "exact-integer?")?;
    let max = bound(1, "(or/c exact-integer? pseudo-random-generator?)")?;
    match &max - &min {
        Number::Int(width) if is_limit(width) => Ok(&min + &generator.below(width).into()),
        width if !width.is_positive() => Err(cx.wrong_argument(&format!("(>/c {min})"), 1, args)),
        _ => Err(Error::contract("difference between arguments is greater than 4294967087")
            .field("min", min)
            .field("max", max)),
    }
}

fn restored<'v>(cx: Cx<'v>, state: Value<'v>) -> Result<Generator> {
    Generator::from_vector(state).ok_or_else(|| {
        let state = printer::error_text(cx, state);
        Error::contract(format!("not a valid pseudo-random generator state vector {state}"))
    })
}
