//! Integers, fractions and floats.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

/// A real number. An exact one is always in the first variant that can hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    /// An integer that fits a machine word.
    Int(i64),
    /// Any other integer.
    Big(Rc<IBig>),
    /// An exact fraction that is not an integer.
    Ratio(Rc<RBig>),
    /// An inexact number.
    Float(f64),
}
