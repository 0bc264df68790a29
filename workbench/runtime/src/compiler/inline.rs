//! The primitives that have instructions of their own.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use smallvec::SmallVec;
use wb_ir::{Id, Node};

use super::{Compiler, Dest, Label, To};
use crate::code::{Binary, Branch, Comparison, Domain, Op, Reg, Unary, Update};
use crate::value::layout::{Header, Immediate, Kind, tag};
use crate::{Primitive, Value};

/// Makes an arithmetic instruction.
type Arithmetic = fn(Domain, Binary) -> Op;

#[derive(Clone, Copy)]
enum Inline {
    /// Two or more numbers, with a second form for when the right one is a small constant.
    Fold(Arithmetic, Option<Arithmetic>, Domain),
    /// One number, and 1.
    Step(Arithmetic),
    Unary(fn(Unary) -> Op),
    Binary(fn(Binary) -> Op),
    Update(fn(Update) -> Op),
    Test(Test),
    Not,
    Values,
    Void,
}

#[derive(Clone, Copy)]
enum Test {
    /// Whether two numbers are in this order, or if the flag is set in another.
    Compare(Ordering, bool, Domain),
    /// Compares one number with 0.
    Sign(Ordering),
    /// One operand, and the instruction's own.
    Bits(fn(bool, Branch) -> Op, u32),
    Eq,
    /// An equality that is `eq?` when one operand is an immediate.
    Equal,
}

fn classify(primitive: &Primitive, count: usize) -> Option<Inline> {
    let (domain, name) = match primitive.group {
        "#%base" => (Domain::Numbers, primitive.name),
        "#%fixnum" => (Domain::Fixnums, primitive.name.strip_prefix("fx")?),
        "#%int63" => (Domain::Fixnums, primitive.name.strip_prefix("int63")?),
        "#%flonum" => (Domain::Flonums, primitive.name.strip_prefix("fl")?),
        _ => return None,
    };
    let compare = |order, opposite| Inline::Test(Test::Compare(order, opposite, domain));
    let bits = |op, bits| Inline::Test(Test::Bits(op, bits));
    let is = |value: Value| bits(Op::IfWord, value.word() as u32);
    let has_tag = |tag: u64| bits(Op::IfTag, 7 << 8 | tag as u32);
    let is_immediate = |kind: Immediate| bits(Op::IfTag, 0xff << 8 | kind.word(0) as u32);
    let is_object = |kind| bits(Op::IfKind, Header::low_byte(kind).into());
    Some(match (domain, name, count) {
        (_, "+", 2..) => Inline::Fold(Op::Add, Some(Op::AddFixnum), domain),
        (_, "-", 2..) => Inline::Fold(Op::Subtract, Some(Op::SubtractFixnum), domain),
        (_, "*", 2..) => Inline::Fold(Op::Multiply, None, domain),
        (_, "min", 2..) => Inline::Fold(Op::Min, None, domain),
        (_, "max", 2..) => Inline::Fold(Op::Max, None, domain),
        (_, "/", 2) => Inline::Fold(Op::Divide, None, domain),
        (_, "<", 2) => compare(Less, false),
        (_, "<=", 2) => compare(Greater, true),
        (_, "=", 2) => compare(Equal, false),
        (_, ">=", 2) => compare(Less, true),
        (_, ">", 2) => compare(Greater, false),
        (Domain::Flonums, "vector-ref", 2) => Inline::Binary(Op::FlVectorRef),
        (Domain::Flonums, "vector-set!", 3) => Inline::Update(Op::FlVectorSet),
        (Domain::Flonums, ..) => return None,
        (_, "quotient", 2) => Inline::Binary(Op::Quotient),
        (_, "remainder", 2) => Inline::Binary(Op::Remainder),
        (_, "modulo", 2) => Inline::Binary(Op::Modulo),
        (_, "bitwise-and" | "and", 2) => Inline::Binary(Op::And),
        (_, "bitwise-ior" | "ior", 2) => Inline::Binary(Op::Or),
        (_, "bitwise-xor" | "xor", 2) => Inline::Binary(Op::Xor),
        (Domain::Fixnums, ..) => return None,
        (_, "add1", 1) => Inline::Step(Op::AddFixnum),
        (_, "sub1", 1) => Inline::Step(Op::SubtractFixnum),
        (_, "zero?", 1) => Inline::Test(Test::Sign(Equal)),
        (_, "positive?", 1) => Inline::Test(Test::Sign(Greater)),
        (_, "negative?", 1) => Inline::Test(Test::Sign(Less)),
        (_, "arithmetic-shift", 2) => Inline::Binary(Op::Shift),
        (_, "cons", 2) => Inline::Binary(Op::Cons),
        (_, "car", 1) => Inline::Unary(Op::Car),
        (_, "cdr", 1) => Inline::Unary(Op::Cdr),
        (_, "unbox", 1) => Inline::Unary(Op::Unbox),
        (_, "vector-length", 1) => Inline::Unary(Op::VectorLength),
        (_, "vector-ref", 2) => Inline::Binary(Op::VectorRef),
        (_, "string-ref", 2) => Inline::Binary(Op::StringRef),
        (_, "bytes-ref", 2) => Inline::Binary(Op::BytesRef),
        (_, "vector-set!", 3) => Inline::Update(Op::VectorSet),
        (_, "null?", 1) => is(Value::NULL),
        (_, "void?", 1) => is(Value::VOID),
        (_, "eof-object?", 1) => is(Value::EOF),
        (_, "pair?", 1) => has_tag(tag::PAIR),
        (_, "fixnum?", 1) => has_tag(tag::FIXNUM),
        (_, "flonum?", 1) => has_tag(tag::FLOAT),
        (_, "symbol?", 1) => is_immediate(Immediate::Symbol),
        (_, "char?", 1) => is_immediate(Immediate::Char),
        (_, "boolean?", 1) => is_immediate(Immediate::Boolean),
        (_, "string?", 1) => is_object(Kind::String),
        (_, "vector?", 1) => is_object(Kind::Vector),
        (_, "box?", 1) => is_object(Kind::Box),
        (_, "eq?", 2) => Inline::Test(Test::Eq),
        (_, "eqv?" | "equal?", 2) => Inline::Test(Test::Equal),
        (_, "not", 1) => Inline::Not,
        (_, "values", _) => Inline::Values,
        (_, "void", 0) => Inline::Void,
        _ => return None,
    })
}

fn comparing(order: Ordering, with_fixnum: bool) -> fn(Comparison, Branch) -> Op {
    match (order, with_fixnum) {
        (Less, false) => Op::IfLess,
        (Equal, false) => Op::IfEqual,
        (Greater, false) => Op::IfGreater,
        (Less, true) => Op::IfLessFixnum,
        (Equal, true) => Op::IfEqualFixnum,
        (Greater, true) => Op::IfGreaterFixnum,
    }
}

impl Compiler<'_, '_> {
    /// Compiles a call without making one, if it can.
    pub(super) fn inline(
        &mut self,
        primitive: &'static Primitive,
        args: &[Id<Node>],
        dest: Dest,
    ) -> bool {
        let Some(inline) = classify(primitive, args.len()) else { return false };
        let site = Some(primitive);
        match inline {
            Inline::Fold(op, with_constant, domain) => {
                let (&last, others) = args.split_last().expect("two operands");
                let constant = with_constant.zip(self.small_fixnum(last));
                let others = self.operands(others);
                let (last_op, b) = constant.unwrap_or_else(|| (op, self.operand(last)));
                let a = others.into_iter().reduce(|a, b| {
                    let dst = self.scratch();
                    self.code.emit_for(site, op(domain, Binary { dst, a, b }));
                    dst
                });
                let a = a.expect("two operands");
                self.compute(site, dest, |dst| last_op(domain, Binary { dst, a, b }));
            }
            Inline::Step(op) => {
                let (a, b) = (self.operand(args[0]), Value::from(1).word() as Reg);
                self.compute(site, dest, |dst| op(Domain::Numbers, Binary { dst, a, b }));
            }
            Inline::Unary(op) => {
                let src = self.operand(args[0]);
                self.compute(site, dest, |dst| op(Unary { dst, src }));
            }
            Inline::Binary(op) => {
                let (a, b) = (self.operand(args[0]), self.operand(args[1]));
                self.compute(site, dest, |dst| op(Binary { dst, a, b }));
            }
            Inline::Update(op) => {
                let [array, index, value] = [0, 1, 2].map(|at| self.operand(args[at]));
                self.code.emit_for(site, op(Update { array, index, value }));
                self.constant(Value::VOID, dest);
            }
            Inline::Test(Test::Equal) if args.iter().all(|&it| self.immediate(it).is_none()) => {
                return false;
            }
            Inline::Test(test) => {
                self.predicate(dest, |this, sense, to| this.test(primitive, test, args, sense, to));
            }
            Inline::Not => self.predicate(dest, |this, sense, label| {
                this.expression(args[0], To::Branch(!sense, label).into());
            }),
            Inline::Values => return self.values(args, dest),
            Inline::Void => self.constant(Value::VOID, dest),
        }
        true
    }

    fn compute(
        &mut self,
        site: Option<&'static Primitive>,
        dest: Dest,
        op: impl FnOnce(Reg) -> Op,
    ) {
        self.produce(dest, |this, dst| this.code.emit_for(site, op(dst)));
    }

    fn operands(&mut self, nodes: &[Id<Node>]) -> SmallVec<[Reg; 4]> {
        nodes.iter().map(|&node| self.operand(node)).collect()
    }

    /// The word of a constant that fits an operand, when that is sign-extended.
    fn small_word(&self, node: Id<Node>) -> Option<Reg> {
        i32::try_from(self.immediate(node)?.word() as i64).ok().map(|word| word as Reg)
    }

    fn small_fixnum(&self, node: Id<Node>) -> Option<Reg> {
        self.small_word(node).filter(|&word| u64::from(word) & 7 == tag::FIXNUM)
    }

    /// Compiles a boolean, given a way to jump on it.
    fn predicate(&mut self, dest: Dest, branch: impl FnOnce(&mut Self, bool, Label)) {
        if let To::Branch(sense, label) = dest.to {
            return branch(self, sense, label);
        }
        let (if_false, end) = (self.code.new_label(), self.code.new_label());
        branch(self, false, if_false);
        self.constant(Value::TRUE, dest);
        self.code.jump(end);
        self.code.place(if_false);
        self.constant(Value::FALSE, dest);
        self.close(end, dest);
    }

    fn test(
        &mut self,
        primitive: &'static Primitive,
        test: Test,
        args: &[Id<Node>],
        sense: bool,
        label: Label,
    ) {
        let a = self.operand(args[0]);
        let against = |b| Branch { a, b, offset: label.0 };
        let op = match test {
            Test::Bits(op, bits) => op(sense, against(bits)),
            Test::Sign(order) => {
                let comparison = Comparison { sense, opposite: false, domain: Domain::Numbers };
                comparing(order, true)(comparison, against(0))
            }
            Test::Compare(order, opposite, domain) => {
                let constant = self.small_fixnum(args[1]);
                let b = constant.unwrap_or_else(|| self.operand(args[1]));
                let comparison = Comparison { sense: sense != opposite, opposite, domain };
                comparing(order, constant.is_some())(comparison, against(b))
            }
            Test::Eq | Test::Equal => match self.small_word(args[1]) {
                Some(word) => Op::IfWord(sense, against(word)),
                None => Op::IfSame(sense, against(self.operand(args[1]))),
            },
        };
        self.code.emit_for(Some(primitive), op);
    }

    fn values(&mut self, args: &[Id<Node>], dest: Dest) -> bool {
        let count = args.len() as u32;
        match (args, dest.to) {
            (&[only], To::Register(_)) => self.expression(only, dest.to.into()),
            (&[only], _) => {
                let src = self.operand(only);
                self.deliver(src, dest);
            }
            (_, To::Caller) => {
                let first = self.push_all(args);
                self.code.emit(Op::ReturnValues { first, count });
            }
            (_, To::Registers { first, count: wanted, .. }) if wanted == count => {
                let computed = self.push_all(args);
                (0..count)
                    .for_each(|at| self.deliver(computed + at, To::Register(first + at).into()));
            }
            (_, To::Nowhere) => drop(self.operands(args)),
            _ => return false,
        }
        true
    }
}
