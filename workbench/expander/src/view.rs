//! Views: texts about a module, such as its types, that only its language's macros can write.

use crate::{Expander, ModuleName};

/// A view that a tool is waiting for.
pub(crate) struct Request {
    module: ModuleName,
    name: &'static str,
    text: Option<String>,
}

impl Expander {
    /// Whether the view `name` is wanted of the module that is being expanded.
    pub fn wants_view(&self, name: &str) -> bool {
        self.view.as_ref().is_some_and(|it| it.name == name && it.module == self.current_module())
    }

    /// Supplies the view `name` of the module that is being expanded. `text` runs only if it
    /// is wanted.
    pub fn offer_view(&mut self, name: &str, text: impl FnOnce() -> String) {
        if let (true, Some(request)) = (self.wants_view(name), &mut self.view) {
            request.text = Some(text());
        }
    }

    /// Does `work`, and gives what macros offered meanwhile as the view `name` of `module`.
    pub fn viewing<T>(
        &mut self,
        module: ModuleName,
        name: &'static str,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> (T, Option<String>) {
        self.view = Some(Request { module, name, text: None });
        (work(self), self.view.take().and_then(|request| request.text))
    }
}
