//! The forms of a definition context that its first pass has yet to see.

use smallvec::{SmallVec, smallvec};
use wb_syntax::{Span, Syntax};

use super::Parameters;
use crate::core_form::CoreForm;
use crate::errors::operands;
use crate::{Expander, Result};

/// A stack of sequences, since a `begin` splices its forms in front of the rest.
pub(crate) struct Worklist(SmallVec<[Sequence; 2]>);

struct Sequence {
    /// Last first.
    forms: SmallVec<[Syntax; 2]>,
    place: Span,
    parameters: Parameters,
}

impl Sequence {
    fn new(form: &Syntax, start: usize, place: Span, parameters: Parameters) -> Sequence {
        let mut forms: SmallVec<_> = form.items().skip(start).collect();
        forms.reverse();
        Sequence { forms, place, parameters }
    }
}

impl Worklist {
    /// The items of `form` from index `start`.
    pub fn new(form: Syntax, start: usize, expander: &Expander) -> Worklist {
        let frame = &expander.frame;
        let sequence = Sequence::new(&form, start, frame.place, frame.parameters.clone());
        Worklist(Some(sequence).into_iter().filter(|it| !it.forms.is_empty()).collect())
    }

    /// One form that stands in no other.
    pub fn detached(form: Syntax) -> Worklist {
        Worklist(smallvec![Sequence {
            forms: smallvec![form],
            place: Span::NONE,
            parameters: Parameters::default()
        }])
    }

    /// The next form. The expander returns to the place and the parameters that it was under.
    pub fn next(&mut self, expander: &mut Expander) -> Option<Syntax> {
        let sequence = self.0.last_mut().filter(|_| !expander.frame.halted)?;
        expander.frame.place = sequence.place;
        expander.frame.parameters.clone_from(&sequence.parameters);
        let form = sequence.forms.pop();
        if sequence.forms.is_empty() {
            self.0.pop();
        }
        form
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the body of a `begin` or a `#%with-syntax-parameters` next.
    pub fn splice(&mut self, core: CoreForm, form: &Syntax, expander: &mut Expander) -> Result<()> {
        operands(form, 0)?;
        expander.count_step(form)?;
        let (start, parameters) = match core {
            CoreForm::WithParameters => (2, expander.adjusted_parameters(form)?),
            _ => (1, expander.frame.parameters.clone()),
        };
        if form.len() > start {
            self.0.push(Sequence::new(form, start, expander.frame.place, parameters));
        }
        Ok(())
    }
}
