//! Reading, writing and computing with numbers.

use expect_test::{Expect, expect};
use wb_datum::{Number, Rounding};

#[track_caller]
fn check(literals: &str, expect: Expect) {
    let read = |text| match Number::parse(text, 10) {
        Ok(number) => number.to_string(),
        Err(error) => format!("{error:?}"),
    };
    expect.assert_eq(&literals.split(' ').map(read).collect::<Vec<_>>().join(" "));
}

#[test]
fn prefixes_choose_radix_and_exactness() {
    check("#x1e2 #x1.8 #b1e10 #e1.5 #i3/4 #x#e10 #i-0", expect!["482 1.5 4.0 3/2 0.75 16 -0.0"]);
}

#[test]
fn hashes_are_unknown_digits() {
    check("1# 1#.# 1/2# #e1# 1#1", expect!["10.0 10.0 0.05 10 NotANumber"]);
}

#[test]
fn floats_take_an_exponent_when_it_saves_zeros() {
    check(
        "1e13 1e14 1e-4 1e-5 1.23456789012e14 -INF.0 1e99999999999",
        expect!["10000000000000.0 1e+14 0.0001 1e-5 123456789012000.0 -inf.0 +inf.0"],
    );
}

#[test]
fn faults_are_told_from_symbols() {
    check("+ ... 1+ 1e 1i", expect!["NotANumber NotANumber NotANumber NotANumber NotANumber"]);
    check(
        "1/0 #xg #e+inf.0 1+2i 1+0i 1t2 #e1e1000000000",
        expect!["DivisionByZero Malformed NoExactValue Complex 1 Extflonum TooLarge"],
    );
}

#[test]
fn every_finite_float_reads_back_and_survives_being_made_exact() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let float = Number::Float(f64::from_bits(random.u64(1..) >> (random.u32(..3) * 6)));
        if let Some(exact) = float.to_exact() {
            assert_eq!(Number::parse(&float.to_string(), 10).as_ref(), Ok(&float));
            assert_eq!(exact.exact_if(false), float);
        }
    }
}

#[test]
fn a_fraction_rounds_to_the_float_that_its_decimal_reads_as() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let decimal = format!("{}e{}", random.i128(..) >> random.u32(..120), random.i32(-370..310));
        let exact = Number::parse_with(&decimal, 10, true).unwrap();
        assert_eq!(exact.to_f64(), decimal.parse::<f64>().unwrap(), "{decimal}");
    }
}

#[test]
fn integer_operations_agree_on_both_sides_of_the_machine_word() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let [x, y] = [(); 2].map(|()| random.i128(..) >> random.u32(1..127));
        let (a, b) = (Number::from(x), Number::from(y));
        let count = random.u32(..100);
        assert_eq!(&a + &b, (x + y).into());
        assert_eq!(&a & &b, (x & y).into());
        assert_eq!(&a ^ &!&b, (x ^ !y).into());
        assert_eq!(a.shift(-i64::from(count)), Ok((x >> count).into()));
        assert_eq!(a.bit(count as usize), x >> count & 1 == 1);
        assert_eq!(a.compare(&b), Some(x.cmp(&y)));
        assert_eq!(a.to_f64(), x as f64);
        if y != 0 {
            assert_eq!(a.quotient(&b), Ok((x / y).into()));
            let floor = a.divide(&b).unwrap().round(Rounding::Floor);
            assert_eq!(&(&floor * &b) + &a.modulo(&b).unwrap(), a);
        }
    }
}
