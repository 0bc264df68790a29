//! Names under macros and across modules, in the base language.

use std::collections::HashSet;

use expect_test::expect;
use workbench::{Engine, Options};

use super::check;

#[test]
fn hygiene_keeps_names_apart() {
    let program = "#lang racket
(define tmp 1)
(define (log! x) x)
(define-syntax-rule (swap! a b)
  (let ([tmp a]) (set! a b) (set! b (log! tmp))))
(define-syntax (unused stx)
  (syntax-case stx ()
    [(_ tmp) #'(log! tmp)]))
(let ([other 2] [log! 3]) (swap! tmp other) `(tmp ,tmp ,log!))
";
    check(
        &[("main.rkt", program)],
        "open main.rkt
         colours main.rkt
         rename main.rkt: (define ‸tmp => first
         rename main.rkt: ([‸tmp a] => kept
         rename main.rkt: (define (‸log! => note!
         rename main.rkt: (swap! ‸a b) => left
         rename main.rkt: (swap! ‸a b) => b
         rename main.rkt: [‸other => tmp
         rename main.rkt: [‸other => two words
         rename main.rkt: (define (‸log! => a
         rename main.rkt: (‸let ([other => lot
         highlights main.rkt: [(_ ‸tmp)
         complete main.rkt: (swap! tmp ‸other)
         complete main.rkt: (log! tm‸p))))
         expand main.rkt: (sw‸ap! tmp",
        expect![[r#"
            > open main.rkt
              main.rkt is fine
            > colours main.rkt
              ‹key #lang racket›
              (‹key define› ‹var tmp› ‹num 1›)
              (‹key define› (‹fun log!› ‹par x›) ‹par x›)
              (‹key define-syntax-rule› (‹mac swap!› ‹par a› ‹par b›)
                (‹key let› ([‹var tmp› ‹par a›]) (‹key set!› ‹par a› ‹par b›) (‹key set!› ‹par b› (‹fun log!› ‹var tmp›))))
              (‹key define-syntax› (‹mac unused› ‹par stx›)
                (‹key syntax-case› ‹par stx› ()
                  [(‹key _› ‹par tmp›) #'(‹fun log!› ‹par tmp›)]))
              (‹key let› ([‹var other› ‹num 2›] [‹var log!› ‹num 3›]) (‹mac swap!› ‹var tmp› ‹var other›) `(tmp ,‹var tmp› ,‹var log!›))
            > rename main.rkt: (define ‸tmp => first
              main.rkt:2: (define first 1)
              main.rkt:9: (let ([other 2] [log! 3]) (swap! first other) `(tmp ,first ,log!))
            > rename main.rkt: ([‸tmp a] => kept
              main.rkt:5: (let ([kept a]) (set! a b) (set! b (log! kept))))
            > rename main.rkt: (define (‸log! => note!
              main.rkt:3: (define (note! x) x)
              main.rkt:5: (let ([tmp a]) (set! a b) (set! b (note! tmp))))
              main.rkt:8: [(_ tmp) #'(note! tmp)]))
            > rename main.rkt: (swap! ‸a b) => left
              main.rkt:4: (define-syntax-rule (swap! left b)
              main.rkt:5: (let ([tmp left]) (set! left b) (set! b (log! tmp))))
            > rename main.rkt: (swap! ‸a b) => b
              refused: `b` would break main.rkt: define-syntax-rule: variable used twice in pattern
            > rename main.rkt: [‸other => tmp
              refused: `tmp` would change the meaning of `tmp` at main.rkt:9
            > rename main.rkt: [‸other => two words
              refused: `two words` would break main.rkt: let: bad syntax (not an identifier and expression for a binding)
            > rename main.rkt: (define (‸log! => a
              refused: `a` would change the meaning of `log!` at main.rkt:5
            > rename main.rkt: (‸let ([other => lot
              refused: `let` is built in
            > highlights main.rkt: [(_ ‸tmp)
              main.rkt:8: [(_ «tmp») #'(log! tmp)]))
              main.rkt:8: [(_ tmp) #'(log! «tmp»)]))
            > complete main.rkt: (swap! tmp ‸other)
              main.rkt:9: (let ([other 2] [log! 3]) (swap! tmp «»other) `(tmp ,tmp ,log!))
              [log! other swap! tmp unused _ define define-syntax]
            > complete main.rkt: (log! tm‸p))))
              main.rkt:5: (let ([tmp a]) (set! a b) (set! b (log! «tm»p))))
              [tmp build-compound-type-name date*-time-zone-name date-time-zone-offset expand-syntax-to-top-form expand-to-top-form for-template free-template-identifier=?]
            > expand main.rkt: (sw‸ap! tmp
              (let ([tmp:1 tmp]) (set! tmp other) (set! other (log! tmp:1)))
        "#]],
    );
}

#[test]
fn imports_and_exports() {
    let shapes = "#lang racket
(provide (struct-out point) (rename-out [area surface]) (contract-out [scale (-> any/c any/c)]))
(struct point (x [y #:mutable]))
;; The area beneath a point.
(define (area p) (* (point-x p) (point-y p)))
(define (scale p) (match p [(point x y) (point x (* 2 y))]))
";
    let main = "#lang racket
(require (prefix-in s: \"lib/shapes.rkt\") (only-in \"lib/shapes.rkt\" [scale grow] surface point?))
(s:set-point-y! (s:scale (grow (s:point 1 2))) (surface (point? 3)))
";
    check(
        &[
            ("lib/shapes.rkt", shapes),
            ("main.rkt", main),
            ("target/copy.rkt", "#lang racket (require \"../lib/shapes.rkt\") surface"),
        ],
        "open main.rkt
         definition main.rkt: s:set-‸point-y!
         definition main.rkt: (‸grow (
         hover main.rkt: (‸surface (
         references lib/shapes.rkt: (define (‸area
         rename lib/shapes.rkt: (define (‸area => size
         rename main.rkt: (‸surface ( => extent
         rename main.rkt: (‸grow ( => enlarge
         rename main.rkt: s:‸scale => stretch
         rename main.rkt: (s:‸point 1 => spot
         rename lib/shapes.rkt: [‸y #:mutable] => height
         rename main.rkt: (‸point? 3 => spot?
         symbols lib/shapes.rkt
         search scale",
        expect![[r#"
            > open main.rkt
              main.rkt is fine
            > definition main.rkt: s:set-‸point-y!
              lib/shapes.rkt:3: (struct «point» (x [y #:mutable]))
            > definition main.rkt: (‸grow (
              lib/shapes.rkt:6: (define («scale» p) (match p [(point x y) (point x (* 2 y))]))
            > hover main.rkt: (‸surface (
              ```
              ;; The area beneath a point.
              (define (area p) (* (point-x p) (point-y p)))
              ```
            > references lib/shapes.rkt: (define (‸area
              lib/shapes.rkt:2: (provide (struct-out point) (rename-out [«area» surface]) (contract-out [scale (-> any/c any/c)]))
              lib/shapes.rkt:2: (provide (struct-out point) (rename-out [area «surface»]) (contract-out [scale (-> any/c any/c)]))
              lib/shapes.rkt:5: (define («area» p) (* (point-x p) (point-y p)))
              main.rkt:2: (require (prefix-in s: "lib/shapes.rkt") (only-in "lib/shapes.rkt" [scale grow] «surface» point?))
              main.rkt:3: (s:set-point-y! (s:scale (grow (s:point 1 2))) («surface» (point? 3)))
            > rename lib/shapes.rkt: (define (‸area => size
              lib/shapes.rkt:2: (provide (struct-out point) (rename-out [size surface]) (contract-out [scale (-> any/c any/c)]))
              lib/shapes.rkt:5: (define (size p) (* (point-x p) (point-y p)))
            > rename main.rkt: (‸surface ( => extent
              lib/shapes.rkt:2: (provide (struct-out point) (rename-out [area extent]) (contract-out [scale (-> any/c any/c)]))
              main.rkt:2: (require (prefix-in s: "lib/shapes.rkt") (only-in "lib/shapes.rkt" [scale grow] extent point?))
              main.rkt:3: (s:set-point-y! (s:scale (grow (s:point 1 2))) (extent (point? 3)))
            > rename main.rkt: (‸grow ( => enlarge
              main.rkt:2: (require (prefix-in s: "lib/shapes.rkt") (only-in "lib/shapes.rkt" [scale enlarge] surface point?))
              main.rkt:3: (s:set-point-y! (s:scale (enlarge (s:point 1 2))) (surface (point? 3)))
            > rename main.rkt: s:‸scale => stretch
              lib/shapes.rkt:2: (provide (struct-out point) (rename-out [area surface]) (contract-out [stretch (-> any/c any/c)]))
              lib/shapes.rkt:6: (define (stretch p) (match p [(point x y) (point x (* 2 y))]))
              main.rkt:2: (require (prefix-in s: "lib/shapes.rkt") (only-in "lib/shapes.rkt" [stretch grow] surface point?))
              main.rkt:3: (s:set-point-y! (s:stretch (grow (s:point 1 2))) (surface (point? 3)))
            > rename main.rkt: (s:‸point 1 => spot
              lib/shapes.rkt:2: (provide (struct-out spot) (rename-out [area surface]) (contract-out [scale (-> any/c any/c)]))
              lib/shapes.rkt:3: (struct spot (x [y #:mutable]))
              lib/shapes.rkt:5: (define (area p) (* (spot-x p) (spot-y p)))
              lib/shapes.rkt:6: (define (scale p) (match p [(spot x y) (spot x (* 2 y))]))
              main.rkt:2: (require (prefix-in s: "lib/shapes.rkt") (only-in "lib/shapes.rkt" [scale grow] surface spot?))
              main.rkt:3: (s:set-spot-y! (s:scale (grow (s:spot 1 2))) (surface (spot? 3)))
            > rename lib/shapes.rkt: [‸y #:mutable] => height
              lib/shapes.rkt:3: (struct point (x [height #:mutable]))
              lib/shapes.rkt:5: (define (area p) (* (point-x p) (point-height p)))
              main.rkt:3: (s:set-point-height! (s:scale (grow (s:point 1 2))) (surface (point? 3)))
            > rename main.rkt: (‸point? 3 => spot?
              refused: a macro makes `point?` from `point`; rename it there
            > symbols lib/shapes.rkt
              point 3-3, area 5-5, scale 6-6
            > search scale
              scale in lib/shapes.rkt
        "#]],
    );
}

#[test]
fn syntax_classes_submodules_and_made_up_names() {
    let program = "#lang racket
(require (for-syntax syntax/parse racket/syntax))
(define-syntax (define-flag stx)
  (syntax-parse stx
    [(_ name:id) #`(define #,(format-id #'name \"~a-on?\" #'name) 'name)]))
(define-flag light)
(module+ test
  (define (check) light-on?))
";
    check(
        &[("main.rkt", program)],
        "open main.rkt
         rename main.rkt: (_ ‸name:id) => flag
         definition main.rkt: ‸light-on?
         hover main.rkt: ‸syntax-parse stx
         hover main.rkt: (‸define (check
         symbols main.rkt
         folds main.rkt",
        expect![[r#"
            > open main.rkt
              main.rkt is fine
            > rename main.rkt: (_ ‸name:id) => flag
              main.rkt:5: [(_ flag:id) #`(define #,(format-id #'flag "~a-on?" #'flag) 'flag)]))
            > definition main.rkt: ‸light-on?
              main.rkt:6: «(define-flag light)»
            > hover main.rkt: ‸syntax-parse stx
              ```
              (syntax-parse stx option ... [pattern directive ... body ...+] ...)
              ```
              Matches syntax against patterns with classes, and explains any failure.
            > hover main.rkt: (‸define (check
              ```
              (define (name arg ...) body ...+)
              ```
              Defines a procedure, or with `(define name value)` a variable.
            > symbols main.rkt
              define-flag 3-5, check 8-8
            > folds main.rkt
              3-5
              4-5
              7-8
        "#]],
    );
}

#[test]
fn unclosed_forms_still_have_their_names() {
    let body = "(define total 0) ; so far\n(define (add amount)\n  (let ([twice (* 2 amount)])\n    (if (< tw";
    check(
        &[
            ("direct.rkt", &format!("#lang racket\n{body}")),
            ("port.rkt", &format!("#lang br/quicklang\n{body}")),
        ],
        "open direct.rkt
         definition direct.rkt: 2 ‸amount
         complete direct.rkt: (< tw‸
         open port.rkt
         colours port.rkt
         complete port.rkt: (< tw‸",
        expect![[r#"
            > open direct.rkt
              direct.rkt:5: (if «(»< tw
                error: read-syntax: expected a `)` to close `(`
                this is never closed
            > definition direct.rkt: 2 ‸amount
              direct.rkt:3: (define (add «amount»)
            > complete direct.rkt: (< tw‸
              direct.rkt:5: (if (< «tw»
              [twice syntax-transforming-with-lifts?]
            > open port.rkt
              port.rkt:5: (if «(»< tw
                error: read-syntax: expected a `)` to close `(`
            > colours port.rkt
              ‹key #lang br/quicklang›
              (‹key define› ‹var total› ‹num 0›) ‹com ; so far›
              (‹key define› (‹fun add› ‹par amount›)
                (‹key let› ([‹var twice› (‹ope *› ‹num 2› ‹par amount›)])
                  (‹key if› (< tw
            > complete port.rkt: (< tw‸
              port.rkt:5: (if (< «tw»
              [twice syntax-transforming-with-lifts?]
        "#]],
    );
}

#[test]
fn glossaries_name_only_what_exists() {
    let mut engine = Engine::new(wb::languages(), Options::default());
    let exported: HashSet<_> =
        engine.libraries().iter().flat_map(|it| engine.exports(it).unwrap()).collect();
    for language in wb::languages() {
        let mut seen = HashSet::new();
        for (name, _) in language.documented() {
            assert!(exported.contains(name), "{} documents `{name}`", language.name());
            assert!(seen.insert(name), "{} documents `{name}` twice", language.name());
        }
    }
}
