//! The constructors, predicates, accessors and mutators of structures.

use wb_runtime::tier::layout::tag;
use wb_runtime::tier::{Ancestry, Kinds, StructOperation};
use wb_runtime::{StructType, Value};

use super::Builder;
use crate::ir::{Access, Id, Op, Order, Region, Type};

const TYPE: Access = Access::word(tag::OBJECT, 1, Region::Fixed);
const MOST_FIELDS: usize = 32;

fn field(index: usize, is_mutable: bool) -> Access {
    Access::word(tag::OBJECT, 2 + index, if is_mutable { Region::Field } else { Region::Fixed })
}

impl<'v> Builder<'v> {
    /// The fast path of `callee`, if it is an operation on structures. Says whether a call is
    /// needed besides.
    pub(in crate::build) fn struct_operation(&mut self, callee: Value<'v>, args: &[Id]) -> bool {
        let Some((operation, owner)) = callee.as_struct_operation() else { return true };
        let is_sure = self.may_guess_here();
        let path = |this: &mut Self| match (operation, args) {
            (StructOperation::Construct(count), _)
                if count == args.len() && count <= MOST_FIELDS =>
            {
                let owner = this.constant(owner.value());
                Some(this.allocate(Kinds::INSTANCE, &[&[owner], args].concat()))
            }
            (StructOperation::Test, &[value]) => {
                let is_instance = this.is(value, Kinds::INSTANCE);
                match is_sure && this.expected(0, value) == (Kinds::INSTANCE, true) {
                    true => this.require(is_instance)?,
                    false => this.answer_unless(is_instance, Value::FALSE)?,
                }
                let test = this.has_type(value, owner);
                Some(this.truth(test))
            }
            (StructOperation::Get(index, is_mutable), &[value]) => {
                this.require_instance(value, owner)?;
                Some(this.load(value, field(index, is_mutable), Type::ANY))
            }
            (StructOperation::Set(index), &[value, item]) => {
                this.require_instance(value, owner)?;
                Some(this.store(Op::Write(field(index, true)), value, item))
            }
            _ => this.give_up(),
        };
        self.attempt(!is_sure, |this| path(this).map(|result| this.deliver(result)))
    }

    fn require_instance(&mut self, value: Id, owner: StructType<'v>) -> Option<()> {
        self.require_kind(value, Kinds::INSTANCE)?;
        let test = self.has_type(value, owner);
        self.require(test)
    }

    /// Tests whether an instance is of a type or of one that extends it.
    fn has_type(&mut self, instance: Id, owner: StructType<'v>) -> Id {
        let (own, expected) = (self.load(instance, TYPE, Type::ANY), self.constant(owner.value()));
        match owner.ancestry() {
            Ancestry::Final => self.compare(Order::Equal, own, expected),
            Ancestry::InSlot(slot) => {
                self.place(Op::Extends(slot as u32), &[own, expected], Type::None)
            }
        }
    }
}
