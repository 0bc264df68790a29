//! Gives a scanner its meaning: a procedure that makes instances.

use workbench::{Module, rules};

use crate::primitives::GUMP;

/// Declares the language: `racket/base`, and the form that the reader makes of a scanner.
pub fn module_begin(module: &mut Module) {
    module.export_all_from("racket/base");
    module.import("gump/private/machine");
    module.define_primitives(GUMP);
    module.export_macro("#%scanner", rules! {
        "(_ Name lexicon (operation ...) skip (mode ...) ([attribute value] ...)
            ([method formals body ...] ...) (init ...) ([rule action ...] ...))" =>
        r#"(begin
             (provide Name)
             (define scanner (%load-lexicon lexicon))
             (define (Name . arguments)
               (define machine
                 (make-machine (λ (cursor current) (%scan-lexeme scanner cursor current))
                               %make-cursor))
               (define-values (operation ...) (operations machine '(mode ...) %next-char))
               (define (find-operation name)
                 (case name
                   [(operation) operation] ...
                   [else (raise-arguments-error 'Name "no such method" "name" name)]))
               (let ([skip (void)] [mode 'mode] ...)
                 (define (method . formals) body ...) ...
                 (set-machine-run! machine (λ (index) (case index [(rule) (let () action ...)] ...)))
                 (define attribute value) ...
                 (apply init arguments) ...
                 (λ (name . arguments)
                   (apply (case name [(method) method] ... [else (find-operation name)])
                          arguments)))))"#,
    });
}
