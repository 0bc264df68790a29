//! Every feature, in each kind of language.

use expect_test::expect;
use serde_json::json;

use super::{Client, check};

const INFIX: (&str, &str) = ("infix/main.rkt", include_str!("../../examples/infix/infix/main.rkt"));
const GRAMMAR: (&str, &str) =
    ("infix/grammar.rkt", include_str!("../../examples/infix/infix/grammar.rkt"));
const SHAPES: &str = "#lang infix
# Areas,
# roughly.
let side = 4;
let square(side) =
  side * side;
if square(side) < 20 then sqrt(2) else 0;
";

#[test]
fn a_crate_language() {
    let library = "% Applies f two times.\ndefine twice = lambda f x.\n  f (f x);\n";
    let main = "import \"library.lam\";\ndefine three = 3;\nlet t = three in twice (add t) (false or t);\n";
    check(
        &[
            ("library.lam", library),
            ("main.lam", main),
            ("user.rkt", "#lang racket\n(require \"library.lam\")\n(twice add1)\n"),
        ],
        "open main.lam
         colours main.lam
         definition main.lam: tw‸ice
         definition main.lam: \"lib‸rary
         definition main.lam: or ‸t
         references main.lam: ‸twice
         rename main.lam: ‸twice => again
         rename main.lam: let ‸t => u
         rename main.lam: let ‸t => add
         complete main.lam: (add t‸)
         hover main.lam: ‸twice
         hover main.lam: ‸add
         symbols main.lam
         folds library.lam
         expand main.lam: false ‸or t
         edit main.lam: = 3; => = ;
         definition main.lam: or ‸t
         edit main.lam: = ; => = tree;",
        expect![[r#"
            > open main.lam
              main.lam is fine
            > colours main.lam
              ‹key import› ‹str "library.lam"›;
              ‹key define› ‹var three› ‹ope =› ‹num 3›;
              ‹key let› ‹var t› ‹ope =› ‹var three› ‹key in› ‹fun twice› (‹fun add› ‹var t›) (‹fun false› ‹key or› ‹var t›);
            > definition main.lam: tw‸ice
              library.lam:2: define «twice» = lambda f x.
            > definition main.lam: "lib‸rary
              library.lam:1: «»% Applies f two times.
            > definition main.lam: or ‸t
              main.lam:3: let «t» = three in twice (add t) (false or t);
            > references main.lam: ‸twice
              main.lam:3: let t = three in «twice» (add t) (false or t);
              library.lam:2: define «twice» = lambda f x.
              user.rkt:3: («twice» add1)
            > rename main.lam: ‸twice => again
              library.lam:2: define again = lambda f x.
              main.lam:3: let t = three in again (add t) (false or t);
              user.rkt:3: (again add1)
            > rename main.lam: let ‸t => u
              main.lam:3: let u = three in twice (add u) (false or u);
            > rename main.lam: let ‸t => add
              refused: `add` would change the meaning of `add` at main.lam:3
            > complete main.lam: (add t‸)
              main.lam:3: let t = three in twice (add «t») (false or t);
              [t three twice true]
            > hover main.lam: ‸twice
              ```
              % Applies f two times.
              define twice = lambda f x.
              ```
            > hover main.lam: ‸add
              ```
              add a b
              ```
              The sum of two integers.
            > symbols main.lam
              three 2-2
            > folds library.lam
              2-3
            > expand main.lam: false ‸or t
              (lambda:let t:1 false (lambda:if t:1 t:1 t))
            > edit main.lam: = 3; => = ;
              main.lam:2: define three = «;»
                error: syntax error: expected a term, found `;`
            > definition main.lam: or ‸t
              main.lam:3: let «t» = three in twice (add t) (false or t);
            > edit main.lam: = ; => = tree;
              main.lam:2: define three = «tree»;
                error: tree: unbound identifier
                help: did you mean `three`?
        "#]],
    );
}

#[test]
fn a_brag_language() {
    check(
        &[INFIX, GRAMMAR, ("shapes.rkt", SHAPES)],
        "open shapes.rkt
         colours shapes.rkt
         definition shapes.rkt: * ‸side
         definition shapes.rkt: if square(‸side)
         definition shapes.rkt: ‸let side
         definition shapes.rkt: #lang ‸infix
         references shapes.rkt: let ‸side
         rename shapes.rkt: square(‸side) = => edge
         rename shapes.rkt: let ‸side => square
         rename shapes.rkt: let ‸side => then
         complete shapes.rkt: then sq‸rt
         complete shapes.rkt: side * ‸
         complete shapes.rkt: # Are‸as
         hover shapes.rkt: if ‸square
         hover shapes.rkt: ‸sqrt
         symbols shapes.rkt
         folds shapes.rkt
         expand shapes.rkt: side ‸* side",
        expect![[r#"
            > open shapes.rkt
              shapes.rkt is fine
            > colours shapes.rkt
              ‹key #lang infix›
              ‹com # Areas,›
              ‹com # roughly.›
              ‹key let› ‹var side› ‹ope =› ‹num 4›;
              ‹key let› ‹fun square›(‹par side›) ‹ope =›
                ‹par side› ‹ope *› ‹par side›;
              ‹key if› ‹fun square›(‹var side›) ‹ope <› ‹num 20› ‹key then› ‹fun sqrt›(‹num 2›) ‹key else› ‹num 0›;
            > definition shapes.rkt: * ‸side
              shapes.rkt:5: let square(«side») =
            > definition shapes.rkt: if square(‸side)
              shapes.rkt:4: let «side» = 4;
            > definition shapes.rkt: ‸let side
              infix/main.rkt:22: (define-macro-cases «definition»
            > definition shapes.rkt: #lang ‸infix
              infix/main.rkt:1: «»#lang br/quicklang
            > references shapes.rkt: let ‸side
              shapes.rkt:4: let «side» = 4;
              shapes.rkt:7: if square(«side») < 20 then sqrt(2) else 0;
            > rename shapes.rkt: square(‸side) = => edge
              shapes.rkt:5: let square(edge) =
              shapes.rkt:6: edge * edge;
            > rename shapes.rkt: let ‸side => square
              refused: `square` would break shapes.rkt: module: identifier already defined
            > rename shapes.rkt: let ‸side => then
              refused: `then` would break shapes.rkt: syntax error: expected NAME, found `then`
            > complete shapes.rkt: then sq‸rt
              shapes.rkt:7: if square(side) < 20 then «sq»rt(2) else 0;
              [square sqrt]
            > complete shapes.rkt: side * ‸
              shapes.rkt:6: side * «»side;
              [side square sqrt negate]
            > complete shapes.rkt: # Are‸as
              []
            > hover shapes.rkt: if ‸square
              ```
              let square(side) =
              ```
            > hover shapes.rkt: ‸sqrt
              ```
              sqrt
              ```
              The square root, exact if it can be.
            > symbols shapes.rkt
              side 4-4, square 5-6
            > folds shapes.rkt
              2-3 comment
              5-6
            > expand shapes.rkt: side ‸* side
              (* side side)
        "#]],
    );
}

#[test]
fn a_half_typed_program_in_a_brag_language() {
    check(
        &[
            INFIX,
            GRAMMAR,
            ("shapes.rkt", &SHAPES.replace("= 4;", "= 4 + ;\nlet cube(n) = n ? n * squ")),
        ],
        "open shapes.rkt
         colours shapes.rkt
         definition shapes.rkt: if ‸square
         edit shapes.rkt: 4 + ; => 4;
         edit shapes.rkt: n ? n => n * n
         complete shapes.rkt: * squ‸
         rename shapes.rkt: let ‸cube => box",
        expect![[r#"
            > open shapes.rkt
              shapes.rkt:5: let cube(n) = n «?» n * squ
                error: lexer: No match found in input starting with: ?
            > colours shapes.rkt
              ‹key #lang infix›
              ‹com # Areas,›
              ‹com # roughly.›
              ‹key let› ‹var side› ‹ope =› ‹num 4› ‹ope +› ;
              ‹key let› ‹fun cube›(‹par n›) ‹ope =› ‹par n› ? n ‹ope *› squ
              ‹key let› ‹fun square›(‹par side›) ‹ope =›
                ‹par side› ‹ope *› ‹par side›;
              ‹key if› ‹fun square›(‹var side›) ‹ope <› ‹num 20› ‹key then› ‹fun sqrt›(‹num 2›) ‹key else› ‹num 0›;
            > definition shapes.rkt: if ‸square
              shapes.rkt:6: let «square»(side) =
            > edit shapes.rkt: 4 + ; => 4;
              shapes.rkt:5: let cube(n) = n «?» n * squ
                error: lexer: No match found in input starting with: ?
            > edit shapes.rkt: n ? n => n * n
              shapes.rkt:6: «let» square(side) =
                error: syntax error: expected `;`, `(`, `<`, `==`, `+`, `-`, `*`, `/` or `^`, found `let`
            > complete shapes.rkt: * squ‸
              shapes.rkt:5: let cube(n) = n * n * «squ»
              [square]
            > rename shapes.rkt: let ‸cube => box
              shapes.rkt:5: let box(n) = n * n * squ
        "#]],
    );
}

#[test]
fn editing_a_language_refreshes_its_programs() {
    check(
        &[INFIX, GRAMMAR, ("shapes.rkt", SHAPES), ("other.lam", "1")],
        "open shapes.rkt
         open other.lam
         open infix/grammar.rkt
         open infix/main.rkt
         edit infix/grammar.rkt: /\"then\" expr => /\"then\" /\"then\" expr
         edit infix/grammar.rkt: /\"then\" /\"then\" expr => /\"then\" exp
         close infix/grammar.rkt
         rename infix/main.rkt: #%module-begin definition ‸binary => operation
         edit infix/main.rkt: < sqrt => <",
        expect![[r#"
            > open shapes.rkt
              shapes.rkt is fine
            > open other.lam
              other.lam is fine
            > open infix/grammar.rkt
              infix/grammar.rkt is fine
              shapes.rkt is fine
            > open infix/main.rkt
              infix/main.rkt is fine
              shapes.rkt is fine
            > edit infix/grammar.rkt: /"then" expr => /"then" /"then" expr
              infix/grammar.rkt is fine
              infix/main.rkt is fine
              shapes.rkt:7: if square(side) < 20 then «sqrt»(2) else 0;
                error: syntax error: expected `then`, found `sqrt`
            > edit infix/grammar.rkt: /"then" /"then" expr => /"then" exp
              infix/grammar.rkt:12: branch : /"if" expr /"then" «exp» /"else" expr
                error: rule `exp` has no definition
                help: did you mean `expr`?
              infix/main.rkt:5: (require brag/support «"grammar.rkt"»)
                error: infix/grammar.rkt:12:29: rule `exp` has no definition
                help: did you mean `expr`?
                the error is here: infix/grammar.rkt:12: branch : /"if" expr /"then" «exp» /"else" expr
              shapes.rkt:1: «#lang infix»
                error: infix/grammar.rkt:12:29: rule `exp` has no definition
                help: did you mean `expr`?
                the error is here: infix/grammar.rkt:12: branch : /"if" expr /"then" «exp» /"else" expr
            > close infix/grammar.rkt
              infix/grammar.rkt is fine
              infix/main.rkt is fine
              shapes.rkt is fine
            > rename infix/main.rkt: #%module-begin definition ‸binary => operation
              refused: `operation` would break shapes.rkt: binary: unbound identifier
            > edit infix/main.rkt: < sqrt => <
              infix/main.rkt is fine
              shapes.rkt:7: if square(side) < 20 then «sqrt»(2) else 0;
                error: sqrt: unbound identifier
        "#]],
    );
}

#[test]
fn a_new_language_has_colours_and_errors_at_once() {
    let mut client = Client::new(&[], json!({}), &[]);
    assert_eq!(client.shell.run("wb new calc").1, 0);
    let transcript = client.run(
        "open calc/calc/main.rkt
         open calc/calc/reader.rkt
         open calc/mistake.rkt
         colours calc/mistake.rkt",
    );
    expect![[r#"
        > open calc/calc/main.rkt
          calc/calc/main.rkt is fine
        > open calc/calc/reader.rkt
          calc/calc/main.rkt is fine
          calc/calc/reader.rkt is fine
        > open calc/mistake.rkt
          calc/mistake.rkt:3: «sdie» * 2;
            error: sdie: unbound identifier
            help: did you mean `side`?
        > colours calc/mistake.rkt
          ‹key #lang calc›
          ‹key let› ‹var side› ‹ope =› ‹num 12›;
          sdie ‹ope *› ‹num 2›;
    "#]]
    .assert_eq(&transcript);
}

#[test]
fn a_grammar() {
    let grammar = "#lang brag\n; Sums.\nsum : term\n    | sum /\"+\" term\nterm : NUMBER\n";
    check(
        &[("sums.rkt", grammar)],
        "open sums.rkt
         colours sums.rkt
         definition sums.rkt: : ‸term
         rename sums.rkt: : ‸term => atom
         complete sums.rkt: : t‸erm
         symbols sums.rkt
         folds sums.rkt",
        expect![[r#"
            > open sums.rkt
              sums.rkt is fine
            > colours sums.rkt
              ‹key #lang brag›
              ‹com ; Sums.›
              ‹fun sum› ‹ope :› ‹fun term›
                  ‹ope |› ‹fun sum› ‹ope /›‹str "+"› ‹fun term›
              ‹fun term› ‹ope :› NUMBER
            > definition sums.rkt: : ‸term
              sums.rkt:5: «term» : NUMBER
            > rename sums.rkt: : ‸term => atom
              sums.rkt:3: sum : atom
              sums.rkt:4: | sum /"+" atom
              sums.rkt:5: atom : NUMBER
            > complete sums.rkt: : t‸erm
              sums.rkt:3: sum : «t»erm
              [term]
            > symbols sums.rkt
              sum 3-4, term 5-5
            > folds sums.rkt
              3-4
        "#]],
    );
}

#[test]
fn a_lexer_whose_tokens_have_no_places() {
    let language = r#"#lang br/quicklang
(module reader br
  (require brag/support "grammar.rkt")
  (provide read-syntax)
  (define next
    (lexer [(:or whitespace (from/to "//" "\n")) (next input-port)]
           [(:or "say" "->") lexeme]
           [(from/to "\"" "\"") (token 'TEXT lexeme)]
           [(:+ numeric) (token 'COUNT lexeme)]
           [(:+ alphabetic) (token 'WHO lexeme)]))
  (define (read-syntax path port)
    (strip-bindings #`(module program racket '#,(parse (λ () (next port)))))))
"#;
    let grammar = "#lang brag\nprogram : (/\"say\" COUNT TEXT /\"->\" WHO)*";
    check(
        &[("say/main.rkt", language), ("say/grammar.rkt", grammar)],
        "open greeting.rkt: #lang say\\nsay 3 \"hello\" -> world // politely\\n
         colours greeting.rkt",
        expect![[r#"
            > open greeting.rkt: #lang say\nsay 3 "hello" -> world // politely\n
              greeting.rkt is fine
            > colours greeting.rkt
              ‹key #lang say›
              ‹key say› ‹num 3› ‹str "hello"› ‹ope ->› world ‹com // politely›
        "#]],
    );
}

#[test]
fn a_reader_that_gives_nothing_for_a_broken_text_keeps_its_last_names() {
    let language = r#"#lang racket
(provide (all-from-out racket))
(module reader racket
  (provide (rename-out [strict read-syntax]))
  (define (strict path port)
    (when (regexp-match-peek #rx"[?]" port) (error 'strict "no questions"))
    (datum->syntax #f `(module program racket ,@(port->list (λ (in) (read-syntax path in)) port)))))
"#;
    check(
        &[("strict/main.rkt", language)],
        "open sum.rkt: #lang strict\\n(define é 1) ; one\\n(+ é 2)\\n(- é)
         edit sum.rkt: (+ é 2) => (+ é? 2)
         colours sum.rkt
         definition sum.rkt: (- ‸é)",
        expect![[r#"
            > open sum.rkt: #lang strict\n(define é 1) ; one\n(+ é 2)\n(- é)
              sum.rkt is fine
            > edit sum.rkt: (+ é 2) => (+ é? 2)
              sum.rkt:1: «#lang strict»
                error: strict/main.rkt:6:45: strict: no questions
                the error is here: strict/main.rkt:6: (when (regexp-match-peek #rx"[?]" port) «(error 'strict "no questions")»)
            > colours sum.rkt
              ‹key #lang strict›
              (‹key define› ‹var é› ‹num 1›) ‹com ; one›
              (‹ope +› ‹var é›? ‹num 2›)
              (‹ope -› ‹var é›)
            > definition sum.rkt: (- ‸é)
              sum.rkt:2: (define «é» 1) ; one
        "#]],
    );
}

#[test]
fn ml() {
    let stack = "type 'a t = Empty | Top of 'a * 'a t\nlet push x s = Top (x, s)\nlet size = 3\n";
    let main = "(* A point,
   and a stack. *)
type point = { x : int; y : float }
module Origin = struct
  let here = { x = 0; y = 1.5 }
end
let rec depth s =
  match s with
  | Pile.Empty -> Origin.here.x
  | Pile.Top (_, rest) -> 1 + depth rest
let () = print_int (depth (Pile.push \"a\" Pile.Empty) + List.length [Pile.size])
";
    check(
        &[
            ("pile.ml", stack),
            ("main.ml", main),
            ("user.rkt", "#lang racket\n(require \"pile.ml\")\n(+ size 1)\n"),
        ],
        "open main.ml
         colours main.ml
         definition main.ml: Pile.‸push
         definition main.ml: Pile.‸Top
         definition main.ml: here.‸x
         definition main.ml: depth ‸rest
         definition user.rkt: ‸size
         references main.ml: Pile.‸Empty
         rename main.ml: Pile.‸size => height
         rename main.ml: { ‸x : => across
         rename main.ml: _, ‸rest => depth
         complete main.ml: (Pile.‸push
         complete main.ml: + de‸pth
         complete main.ml: List.len‸gth
         hover main.ml: rec ‸depth
         hover main.ml: depth ‸rest
         hover main.ml: Pile.‸push
         hover main.ml: List.‸length
         symbols main.ml
         folds main.ml
         edit main.ml: 1 + depth => 1.0 + depth
         edit main.ml: 1.0 + depth rest => 1 + (depth
         hover main.ml: let ‸here",
        expect![[r#"
            > open main.ml
              main.ml is fine
            > colours main.ml
              ‹com (* A point,›
                 ‹com and a stack. *)›
              ‹key type› ‹typ point› ‹ope =› { ‹pro x› ‹ope :› ‹typ int›; ‹pro y› ‹ope :› ‹typ float› }
              ‹key module› ‹nam Origin› ‹ope =› ‹key struct›
                ‹key let› ‹var here› ‹ope =› { ‹pro x› ‹ope =› ‹num 0›; ‹pro y› ‹ope =› ‹num 1.5› }
              ‹key end›
              ‹key let› ‹key rec› ‹fun depth› ‹var s› ‹ope =›
                ‹key match› ‹var s› ‹key with›
                ‹ope |› ‹nam Pile›.‹enu Empty› ‹ope ->› ‹nam Origin›.‹var here›.‹pro x›
                ‹ope |› ‹nam Pile›.‹enu Top› (‹key _›, ‹var rest›) ‹ope ->› ‹num 1› ‹ope +› ‹fun depth› ‹var rest›
              ‹key let› ‹enu ()› ‹ope =› ‹fun print_int› (‹fun depth› (‹nam Pile›.‹fun push› ‹str "a"› ‹nam Pile›.‹enu Empty›) ‹ope +› ‹nam List›.‹fun length› [‹nam Pile›.‹var size›])
            > definition main.ml: Pile.‸push
              pile.ml:2: let «push» x s = Top (x, s)
            > definition main.ml: Pile.‸Top
              pile.ml:1: type 'a t = Empty | «Top» of 'a * 'a t
            > definition main.ml: here.‸x
              main.ml:3: type point = { «x» : int; y : float }
            > definition main.ml: depth ‸rest
              main.ml:10: | Pile.Top (_, «rest») -> 1 + depth rest
            > definition user.rkt: ‸size
              pile.ml:3: let «size» = 3
            > references main.ml: Pile.‸Empty
              main.ml:9: | Pile.«Empty» -> Origin.here.x
              main.ml:11: let () = print_int (depth (Pile.push "a" Pile.«Empty») + List.length [Pile.size])
              pile.ml:1: type 'a t = «Empty» | Top of 'a * 'a t
            > rename main.ml: Pile.‸size => height
              main.ml:11: let () = print_int (depth (Pile.push "a" Pile.Empty) + List.length [Pile.height])
              pile.ml:3: let height = 3
              user.rkt:3: (+ height 1)
            > rename main.ml: { ‸x : => across
              main.ml:3: type point = { across : int; y : float }
              main.ml:5: let here = { across = 0; y = 1.5 }
              main.ml:9: | Pile.Empty -> Origin.here.across
            > rename main.ml: _, ‸rest => depth
              refused: `depth` would break main.ml: This expression has type 'a Pile.t but an expression was expected of type 'a -> 'b: it is not a function
            > complete main.ml: (Pile.‸push
              main.ml:11: let () = print_int (depth (Pile.«»push "a" Pile.Empty) + List.length [Pile.size])
              [Empty Top push size]
            > complete main.ml: + de‸pth
              main.ml:10: | Pile.Top (_, rest) -> 1 + «de»pth rest
              [depth decr Division_by_zero]
            > complete main.ml: List.len‸gth
              main.ml:11: let () = print_int (depth (Pile.push "a" Pile.Empty) + List.«len»gth [Pile.size])
              [length]
            > hover main.ml: rec ‸depth
              ```
              val depth : 'a Pile.t -> int
              ```
            > hover main.ml: depth ‸rest
              ```
              val rest : 'a Pile.t
              ```
            > hover main.ml: Pile.‸push
              ```
              val push : 'a -> 'a t -> 'a t
              ```
            > hover main.ml: List.‸length
              ```
              val length : 'a list -> int
              ```
              The number of items.
            > symbols main.ml
              point 3-3, Origin 4-6 {here 5-5}, depth 7-10
            > folds main.ml
              1-2 comment
              4-6
              7-10
              8-10
            > edit main.ml: 1 + depth => 1.0 + depth
              main.ml:10: | Pile.Top (_, rest) -> «1.0» + depth rest
                error: This expression has type float but an expression was expected of type int
            > edit main.ml: 1.0 + depth rest => 1 + (depth
              main.ml:11: «let» () = print_int (depth (Pile.push "a" Pile.Empty) + List.length [Pile.size])
                error: Syntax error: expected `)`, found `let`
                to close this: main.ml:10: | Pile.Top (_, rest) -> 1 + «(»depth
            > hover main.ml: let ‸here
              ```
              val here : point
              ```
        "#]],
    );
}

#[test]
fn a_quotation_in_ml() {
    let twice = "let () = Quotation.add \"twice\" (Quotation.ExStr (fun _ text -> text ^ \" + \" ^ text))\n";
    check(
        &[
            ("twice.ml", twice),
            ("main.ml", "#load \"twice.ml\";;\nlet n = 2\nlet m = <:twice<n>>\n"),
        ],
        "open main.ml
         expand main.ml: <:tw‸ice",
        expect![[r#"
            > open main.ml
              main.ml is fine
            > expand main.ml: <:tw‸ice
              n + n
        "#]],
    );
}

#[test]
fn minic() {
    let program = "$$[Stmt] SWAP (Expr[int] a $ Expr[int] b) {
  int tmp = $$$a; $$$a = $$$b; $$$b = tmp;
}
char *name = \"c\"; // A global.
int main() {
  int tmp = 1, other = 'x';
  $SWAP(tmp $ other);
  return printf(\"%s\", name);
}
";
    check(
        &[("main.c", program)],
        "open main.c
         colours main.c
         definition main.c: $SW‸AP(tmp
         rename main.c: int ‸tmp = 1 => first
         rename main.c: Expr[int] ‸a => left
         complete main.c: $ ot‸her
         hover main.c: , ‸name
         hover main.c: ‸printf
         symbols main.c
         folds main.c
         expand main.c: $SW‸AP(tmp
         edit main.c: return printf(\"%s\", name); => return (na
         complete main.c: (na‸",
        expect![[r#"
            > open main.c
              main.c is fine
            > colours main.c
              $$[Stmt] ‹mac SWAP› (Expr[‹typ int›] ‹par a› ‹ope $› Expr[‹typ int›] ‹par b›) {
                ‹typ int› ‹var tmp› ‹ope =› ‹par $$$a›; ‹par $$$a› ‹ope =› ‹par $$$b›; ‹par $$$b› ‹ope =› ‹var tmp›;
              }
              ‹typ char› ‹ope *›‹var name› ‹ope =› ‹str "c"›; ‹com // A global.›
              ‹typ int› ‹fun main›() {
                ‹typ int› ‹var tmp› ‹ope =› ‹num 1›, ‹var other› ‹ope =› ‹str 'x'›;
                ‹mac $SWAP›(‹var tmp› ‹ope $› ‹var other›);
                ‹key return› ‹fun printf›(‹str "%s"›, ‹var name›);
              }
            > definition main.c: $SW‸AP(tmp
              main.c:1: $$[Stmt] «SWAP» (Expr[int] a $ Expr[int] b) {
            > rename main.c: int ‸tmp = 1 => first
              main.c:6: int first = 1, other = 'x';
              main.c:7: $SWAP(first $ other);
            > rename main.c: Expr[int] ‸a => left
              main.c:1: $$[Stmt] SWAP (Expr[int] left $ Expr[int] b) {
              main.c:2: int tmp = $$$left; $$$left = $$$b; $$$b = tmp;
            > complete main.c: $ ot‸her
              main.c:7: $SWAP(tmp $ «ot»her);
              [other]
            > hover main.c: , ‸name
              ```
              char *name
              ```
            > hover main.c: ‸printf
              ```
              int printf(char *, ...)
              ```
              Prints by a literal format, and gives the number of bytes.
            > symbols main.c
              SWAP 1-3, name 4-4, main 5-9
            > folds main.c
              1-3
              5-9
            > expand main.c: $SW‸AP(tmp
              {
                int tmp_1 = tmp;
                tmp = other;
                other = tmp_1;
              }
            > edit main.c: return printf("%s", name); => return (na
              main.c:9: «}»
                error: syntax error: expected `)`, found `}`
            > complete main.c: (na‸
              []
        "#]],
    );
}

#[test]
fn stacker_and_gump() {
    let scanner = "% Digits.\nscanner Digits\n  attr count = 0\n  lex <[0-9]+> (set! count (+ count 1)) end\nend\n";
    check(
        &[("sum.stk", "4 8 + ; twelve\ndup swop"), ("digits.gump", scanner)],
        "open sum.stk
         colours sum.stk
         complete sum.stk: sw‸op
         hover sum.stk: ‸dup
         open digits.gump
         colours digits.gump
         rename digits.gump: attr ‸count => seen
         folds digits.gump",
        expect![[r#"
            > open sum.stk
              sum.stk:2: dup «swop»
                error: swop: unbound identifier
                help: did you mean `swap`?
            > colours sum.stk
              ‹num 4› ‹num 8› ‹ope +› ‹com ; twelve›
              ‹fun dup› swop
            > complete sum.stk: sw‸op
              sum.stk:2: dup «sw»op
              [swap]
            > hover sum.stk: ‸dup
              ```
              dup ( a → a a )
              ```
              Copies the top number.
            > open digits.gump
              digits.gump is fine
            > colours digits.gump
              ‹com % Digits.›
              ‹key scanner› ‹fun Digits›
                ‹key attr› ‹var count› ‹key =› ‹num 0›
                ‹key lex› ‹reg <[0-9]+>› (‹key set!› ‹var count› (‹ope +› ‹var count› ‹num 1›)) ‹key end›
              ‹key end›
            > rename digits.gump: attr ‸count => seen
              digits.gump:3: attr seen = 0
              digits.gump:4: lex <[0-9]+> (set! seen (+ seen 1)) end
            > folds digits.gump
              2-5
        "#]],
    );
}
