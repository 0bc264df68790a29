//! Constructors, predicates, accessors and mutators.

use smallvec::SmallVec;

use super::{AUTOMATIC, GUARD, Instance, StructType};
use crate::machine::wrong_result_count;
use crate::value::layout::{Kind, address};
use crate::{Arity, Cx, Error, Exn, Result, Step, Sym, Value};

/// What an [`Operation`] does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    /// Makes an instance whose fields are its arguments.
    Construct,
    Test,
    Get,
    Set,
    /// Makes an instance of a type with a guard or an automatic field.
    Elaborate,
    /// Takes the index of a field as an argument.
    GetAny,
    SetAny,
}

const ACTIONS: [Action; 7] = {
    use Action::*;
    [Construct, Test, Get, Set, Elaborate, GetAny, SetAny]
};

/// A procedure on the instances of one type: an action, the type, a number and a name. The
/// number is the index of a field in the instance, or how many arguments a constructor takes.
#[derive(Clone, Copy)]
pub(crate) struct Operation<'v>(Value<'v>);

impl<'v> Operation<'v> {
    pub fn new(
        cx: Cx<'v>,
        action: Action,
        owner: StructType<'v>,
        number: usize,
        name: Sym<'v>,
    ) -> Self {
        let slots = [Value::index(action as usize), owner.0, Value::index(number), name.value()];
        Operation(cx.object_of(Kind::StructProcedure, &slots))
    }

    pub fn constructor(cx: Cx<'v>, owner: StructType<'v>, name: Sym<'v>) -> Self {
        let layout = owner.layout();
        let action = if layout.elaborate { Action::Elaborate } else { Action::Construct };
        Operation::new(cx, action, owner, layout.arguments, name)
    }

    pub fn predicate(cx: Cx<'v>, owner: StructType<'v>) -> Self {
        Operation::new(cx, Action::Test, owner, 0, cx.symbol(&format!("{}?", owner.name())))
    }

    #[inline(always)]
    pub fn of(value: Value<'v>) -> Option<Self> {
        if value.is(Kind::StructProcedure) { Some(Operation(value)) } else { None }
    }

    pub fn value(self) -> Value<'v> {
        self.0
    }

    #[inline(always)]
    fn slot(self, index: usize) -> Value<'v> {
        // SAFETY: every caller asks for one of the four slots.
        unsafe { Value::from_word(*address(self.0.word()).add(1 + index)) }
    }

    pub fn action(self) -> Action {
        ACTIONS[(self.slot(0).word() >> 3) as usize]
    }

    #[inline(always)]
    pub fn owner(self) -> StructType<'v> {
        StructType(self.slot(1))
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.slot(2).word() >> 3) as usize
    }

    pub fn name(self) -> Value<'v> {
        self.slot(3)
    }

    pub fn arity(self) -> Arity {
        Arity::exactly(match self.action() {
            Action::Construct | Action::Elaborate => self.number() as u32,
            Action::Test | Action::Get => 1,
            Action::Set | Action::GetAny => 2,
            Action::SetAny => 3,
        })
    }

    #[inline(always)]
    fn instance(self, value: Value<'v>) -> Option<Instance<'v>> {
        match value.as_instance() {
            Some(instance) if instance.is_a(self.owner()) => Some(instance),
            _ => None,
        }
    }

    /// The result of a call, if `callee` is an operation and nothing is out of the ordinary.
    #[inline(always)]
    pub fn quick(cx: Cx<'v>, callee: Value<'v>, args: &[Value<'v>]) -> Option<Value<'v>> {
        let this = Operation::of(callee)?;
        let does = |action: Action| this.slot(0).word() == (action as u64) << 3;
        match *args {
            [value] if does(Action::Get) => {
                Some(this.instance(value)?.slots().at(1 + this.number()))
            }
            [value] if does(Action::Test) => Some(this.instance(value).is_some().into()),
            [value, item] if does(Action::Set) => {
                this.instance(value)?.slots().set(cx, 1 + this.number(), item);
                Some(Value::VOID)
            }
            _ if does(Action::Construct) && args.len() == this.number() => {
                Some(this.owner().instance_of(cx, args).0)
            }
            _ => None,
        }
    }

    /// Calls it with a number of arguments that it takes.
    pub fn call(self, cx: Cx<'v>, args: &[Value<'v>]) -> Result<Step<'v>> {
        if let Some(result) = Operation::quick(cx, self.0, args) {
            return Ok(result.into());
        }
        let owner = self.owner();
        if self.action() == Action::Elaborate {
            return Ok(guard(cx, owner, Some(owner), args));
        }
        let expected = || cx.wrong_type(&format!("{}?", owner.name()), args[0]);
        let instance = self.instance(args[0]).ok_or_else(expected)?;
        let field = owner.own_field(cx, args[1])?;
        let Some(&item) = args.get(2) else { return Ok(instance.fields().at(field).into()) };
        if !owner.is_mutable(field) {
            return Err(Error::contract("cannot modify value of immutable field in structure")
                .value(cx, "structure", instance)
                .value(cx, "field index", args[1]));
        }
        instance.fields().set(cx, field, item);
        Ok(Value::VOID.into())
    }
}

impl<'v> StructType<'v> {
    /// Where an instance has the own field of this index.
    pub(crate) fn own_field(self, cx: Cx<'v>, index: Value<'v>) -> Result<usize> {
        self.own_fields().nth(cx.expect(index)?).ok_or_else(|| {
            Error::contract("index too large")
                .value(cx, "index", index)
                .field("maximum allowed index", self.own_fields().len() as isize - 1)
                .value(cx, "structure type", self)
        })
    }

    /// Whether an own field, given by its place in an instance, can be changed.
    pub(crate) fn is_mutable(self, field: usize) -> bool {
        let layout = self.layout();
        layout.immutable.get(field - layout.inherited) != Some(&true)
    }

    /// A new instance from the arguments of the constructor. No guard runs.
    pub fn construct(self, cx: Cx<'v>, mut args: &[Value<'v>]) -> Instance<'v> {
        let mut fields = SmallVec::<[_; 8]>::new();
        for level in self.lineage() {
            let (own, rest) = args.split_at(level.layout().initialised);
            fields.extend_from_slice(own);
            fields.resize(level.field_count(), level.slots().at(AUTOMATIC));
            args = rest;
        }
        self.instantiate(cx, &fields)
    }
}

/// Passes `args` through the guards from `level` up to the root, and makes an instance.
fn guard<'v>(
    cx: Cx<'v>,
    made: StructType<'v>,
    level: Option<StructType<'v>>,
    args: &[Value<'v>],
) -> Step<'v> {
    let mut levels = std::iter::successors(level, |level| level.parent());
    let Some(level) = levels.find(|level| level.slots().at(GUARD).is_true()) else {
        return made.construct(cx, args).0.into();
    };
    let (checked, others) = args.split_at(level.layout().arguments);
    let checked = [checked, &[made.name().value()]].concat();
    let state = [&[made.0, level.0], others].concat();
    cx.call_for_values_then(level.slots().at(GUARD), &checked, &state, |cx, state, results| {
        let (made, level) = (StructType(state[0]), StructType(state[1]));
        if results.len() != level.layout().arguments {
            let mismatch = wrong_result_count(level.layout().arguments, results.len());
            let error = Error::new(Exn::Arity, mismatch.to_string()).who("calling guard procedure");
            return Err(error.values(cx, "arguments", results));
        }
        Ok(guard(cx, made, level.parent(), &[results, &state[2..]].concat()))
    })
}
