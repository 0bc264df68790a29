//! Calls: finds out what is called, and makes the call if it is not inlined.

use wb_runtime::tier::{
    ARGUMENTS, Addresses, Call, Callee, Kinds, MOST_ARGUMENTS, Profile, Reg, Target,
};
use wb_runtime::{Primitive, Value};

use super::Builder;
use super::instruction::CODE;
use super::walk::Wanted;
use crate::ir::{Access, Args, Id, Op, Order, Region, Results, Type, Via, Width};

impl<'v> Builder<'v> {
    pub(super) fn call(&mut self, call: Call) -> Option<()> {
        let args: Args = call.arguments().map(|register| self.get(register)).collect();
        let callee = match call.callee {
            _ if args.len() >= MOST_ARGUMENTS => {
                self.leave_to_interpreter();
                return None;
            }
            Callee::Register(register) => self.get(register),
            // SAFETY: a variable lasts as long as the machine.
            Callee::Global(global) => self.global(unsafe { &*global })?,
            Callee::Primitive(primitive) => self.constant(primitive.value(self.cx)),
        };
        if let Some(&value) = self.values.get(&callee) {
            self.call_constant(value, &args);
        } else if let Some(&profile) = self.closures.get(&callee) {
            self.call_closure(profile, callee, &args);
        } else if self.guess_callee(callee, &args) {
            self.call_unknown(callee, &args);
        }
        None
    }

    /// Tries each procedure that has been called here, and says whether any other is allowed for.
    fn guess_callee(&mut self, callee: Id, args: &[Id]) -> bool {
        let feedback = self.frame.profile.feedback(self.frame.at).clone();
        let mut targets = if feedback.is_varied { &[] } else { &feedback.targets[..] };
        // SAFETY: profiles last as long as native code.
        let profile = |profile: *const Profile| unsafe { &*profile };
        let is_inlined = |target: &Target| match *target {
            Target::Closure(it) => self.may_inline(profile(it), args),
            Target::Value(_) => true,
        };
        if !targets.iter().any(is_inlined) {
            targets = &[];
        }
        let is_sure = self.may_guess_here();
        targets.iter().enumerate().all(|(index, target)| {
            self.attempt(index + 1 < targets.len() || !is_sure, |this| {
                match target {
                    &Target::Closure(target) => {
                        this.require_kind(callee, Kinds::CLOSURE)?;
                        let code = this.load(callee, CODE, Type::Raw);
                        let expected = this.word(std::ptr::from_ref(profile(target).code()) as i64);
                        this.require_order(Order::Equal, code, expected)?;
                        this.call_closure(profile(target), callee, args);
                    }
                    Target::Value(root) => {
                        let expected = this.constant(root.get(this.cx));
                        this.require_order(Order::Equal, callee, expected)?;
                        this.call_constant(root.get(this.cx), args);
                    }
                }
                None
            })
        })
    }

    /// The code of a value, if it is known to be a closure of that.
    pub(super) fn known_code(&self, closure: Id) -> Option<&'v Profile> {
        let profile = self.closures.get(&closure).copied();
        profile.or_else(|| self.cx.profile_of(*self.values.get(&closure)?))
    }

    /// The call that `apply` makes, of which the feedback says nothing.
    pub(super) fn call_spread(&mut self, callee: Id, args: &[Id]) {
        let (slots, fallback) = (self.frame.slots.clone(), self.frame.fallback.take());
        match self.known_code(callee).filter(|code| code.clause(args.len()).is_some()) {
            Some(profile) => self.call_closure(profile, callee, args),
            None => self.call_unknown(callee, args),
        }
        (self.frame.slots, self.frame.fallback, self.frame.is_dirty) = (slots, fallback, false);
    }

    fn call_constant(&mut self, callee: Value<'v>, args: &[Id]) {
        let id = self.constant(callee);
        if let Some(primitive) = callee.as_primitive().filter(|it| it.takes(args.len())) {
            self.primitive(primitive, args);
        } else if let Some(profile) = self.cx.profile_of(callee) {
            self.call_closure(profile, id, args);
        } else if self.struct_operation(callee, args) {
            self.call_out(Via::Unknown, id, args, true);
        }
    }

    fn call_closure(&mut self, profile: &'v Profile, closure: Id, args: &[Id]) {
        let Some((entry, has_rest)) = profile.clause(args.len()) else {
            return self.leave_to_interpreter();
        };
        let is_traced = profile.hides_caller(args.len());
        let is_inlined = self.may_inline(profile, args);
        // Until it is compiled, its callers come to the machine with plain arguments.
        if has_rest && !is_inlined && !entry.is_compiled() {
            return self.call_out(Via::Unknown, closure, args, is_traced);
        }
        let mut parameters = Args::from(args);
        if let (true, Some(count)) = (has_rest, entry.parameters) {
            parameters.truncate(count - 1);
            parameters.push(self.list(&args[count - 1..]));
        }
        if is_inlined {
            return self.inline(entry, closure, &parameters, is_traced);
        }
        if entry.is_declined() && !entry.is_compiled() {
            self.left += u64::from(self.frame.profile.feedback(self.frame.at).count);
        }
        let closure = profile.stand_in().map_or(closure, |it| self.constant(it.get(self.cx)));
        self.call_out(Via::Entry(entry), closure, &parameters, is_traced);
    }

    fn call_unknown(&mut self, callee: Id, args: &[Id]) {
        let is_users_tail_call =
            self.is_native_tail_call(false) && !self.frame.profile.is_library();
        let is_needed = !is_users_tail_call
            || self.attempt(true, |this| {
                this.require_kind(callee, Kinds::CLOSURE)?;
                let code = this.load(callee, CODE, Type::Raw);
                let access = Access::new(Addresses::TAIL_COUNT as i32, Width::U32, Region::Items);
                let (takes, count) =
                    (this.load(code, access, Type::Raw), this.word(args.len() as i64));
                this.require_order(Order::Equal, takes, count)?;
                this.call_out(Via::Compiled, callee, args, false);
                None
            });
        if is_needed {
            self.call_out(Via::Unknown, callee, args, true);
        }
    }

    /// Whether the call in hand can replace the native frame. One that a trace must remember is made
    /// as an ordinary call: if those pile up they unwind, and leave no frames.
    fn is_native_tail_call(&self, is_traced: bool) -> bool {
        self.wanted() == Wanted::Unknown
            && self.frame.caller.is_none()
            && (!is_traced || self.frame.profile.is_library())
    }

    fn call_out(&mut self, via: Via, callee: Id, args: &[Id], is_traced: bool) {
        self.has_calls = true;
        if self.is_native_tail_call(is_traced) {
            self.place(Op::TailCall(via), &[&[callee], args].concat(), Type::None);
            return;
        }
        let frame = self.frame_during_call(is_traced).unwrap_or_else(|| self.tail_caller());
        self.finish_call(
            Op::Call(via, self.wanted() != Wanted::One),
            &[&[frame, callee], args].concat(),
        );
    }

    /// Calls a primitive as such, with no fast path.
    pub(super) fn call_primitive(&mut self, primitive: &'static Primitive, args: &[Id]) {
        if primitive.needs_frame {
            return self.leave_to_interpreter();
        }
        let results = match self.wanted() {
            Wanted::One => Results::One,
            Wanted::Any | Wanted::Exactly(_) => Results::Many,
            Wanted::Unknown => Results::Unknown,
        };
        let frame = self.frame_during_call(true).unwrap_or_else(|| self.tail_caller());
        self.finish_call(Op::CallPrimitive(primitive, results), &[&[frame], args].concat());
    }

    fn finish_call(&mut self, op: Op, args: &[Id]) {
        let kinds = if self.wanted() == Wanted::One { !Kinds::MARKER } else { Kinds::ANY };
        let result = self.place(op, args, Type::Value(kinds));
        // The primitive behind an operation has no effect, unless it is a store.
        let operation = self.op().as_operation();
        self.frame.is_dirty = operation.is_none_or(|it| it.operands.len() == 3);
        self.deliver(result);
    }

    /// How many results the instruction in hand takes.
    pub(super) fn wanted(&self) -> Wanted {
        let Some(call) = self.op().as_call() else { return Wanted::One };
        let Some(flags) = call.flags else { return self.frame.wanted };
        match self.frame.profile.ops()[self.frame.at + 1] {
            _ if !flags.takes_many() => Wanted::One,
            wb_runtime::tier::Op::Receive { count, src, .. } if src == call.base => {
                Wanted::Exactly(count as usize)
            }
            _ => Wanted::Any,
        }
    }

    /// The frames beneath the callee of the instruction in hand.
    pub(super) fn frame_during_call(&mut self, is_traced: bool) -> Option<Id> {
        let at = self.frame.at;
        match self.op().as_call() {
            None => Some(self.describe(at, at, Reg::MAX)),
            Some(call) if call.flags.is_some() => Some(self.describe(at, at + 1, call.base)),
            Some(_) if is_traced && !self.frame.profile.is_library() => Some(self.tail_caller()),
            Some(_) => self.frame.caller,
        }
    }

    /// A frame that is only remembered, since its callee replaces it.
    fn tail_caller(&mut self) -> Id {
        self.describe(self.frame.at, self.frame.at, ARGUMENTS)
    }
}
