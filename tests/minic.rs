//! minic's errors, its views, and its agreement with a C compiler.

use std::path::Path;
use std::process::Command;

use expect_test::{Expect, expect};
use fastrand::Rng;
use wb_conformance::Case;
use wb_conformance::gcc::{self, Generated};
use workbench::{Engine, Options, Program};

use crate::shell::Shell;
use crate::{WB, root};

/// What a program prints, and then each error with the text that it points at.
fn outcome(text: &str) -> String {
    let mut engine = Engine::new(wb::languages(), Options::default());
    let (result, printed) = engine.capturing(|it| it.run(&Program::text("a.c", text)));
    let errors = result.err().into_iter().flat_map(|errors| errors.0).map(|error| {
        let place = error.place.map(|place| &text[place.range]).unwrap_or_default();
        format!("`{place}`: {}", error.message)
    });
    printed.output + &errors.collect::<Vec<_>>().join(" AND ")
}

/// Runs each of `lines` in place of the `@` in `program`.
#[track_caller]
fn check(program: &str, lines: &str, expect: Expect) {
    let run = |line: &str| outcome(&program.replace('@', line.trim())) + "\n";
    expect.assert_eq(&lines.lines().map(run).collect::<String>());
}

#[track_caller]
fn check_view(view: &str, text: &str, expect: Expect) {
    let shell = Shell::new();
    shell.write("a.c", text);
    expect.assert_eq(&shell.run(&format!("wb expand --{view} a.c")).0);
}

#[test]
fn bad_pointers_and_arithmetic_fail_at_the_operation() {
    check(
        "int *lost(int n) { return &n; } int none() {}
         int main() { int a[2], b[2][2], zero, *p, *q[1]; char s[1] = {'x'}; @ }",
        r#"putchar('>'); a[2] = 1;
           a[-1];
           b[0][3]++; b[1][2]++;
           p = &zero; p[1];
           q[1] = a;
           printf("lost %s", s);
           *p;
           *q[0] = 1;
           printf("%s", (p, zero ? s : 0));
           *lost(1);
           { int x; p = &x; } *p += 1;
           for (;;) { int x[1]; p = x; break; } *p;
           for (int i = 0; i < 2; i++) { int x; if (i) *p; p = &x; continue; }
           for (int i = 0; (p = &i, !i); i++); *p;
           switch (1) { int x; case 1: p = &x; break; } *p;
           int **to; { int *x; to = &x; } *to;
           char *t = "text"; t[0] = 'n';
           a - b[0];
           a < &zero;
           1 / zero;
           a[0] %= zero;
           1 << 32;
           1 >> zero - 1;
           (1 << 31) % -1;
           zero = 2147483648.0;
           (char)128.0;
           (int)(0.0 / zero);
           none();"#,
        expect![[r#"
            >`a[2] = 1`: out of bounds: index 2 is not from 0 to 1
            `a[-1]`: out of bounds: index -1 is not from 0 to 1
            `b[1][2]++`: out of bounds: index 4 is not from 0 to 3
            `p[1]`: out of bounds: index 1 is not from 0 to 0
            `q[1] = a`: out of bounds: the pointer has left its variable
            `printf("lost %s", s)`: out of bounds: index 1 is not from 0 to 0
            `*p`: null pointer: it points to nothing
            `*q[0] = 1`: null pointer: it points to nothing
            `printf("%s", (p, zero ? s : 0))`: null pointer: it points to nothing
            `*lost(1)`: dangling pointer: the block of its variable has ended
            `*p += 1`: dangling pointer: the block of its variable has ended
            `*p`: dangling pointer: the block of its variable has ended
            `*p`: dangling pointer: the block of its variable has ended
            `*p`: dangling pointer: the block of its variable has ended
            `*p`: dangling pointer: the block of its variable has ended
            `*to`: dangling pointer: the block of its variable has ended
            `t[0] = 'n'`: read-only: a literal cannot be changed
            `a - b[0]`: unrelated pointers: they do not point into the same variable
            `a < &zero`: unrelated pointers: they do not point into the same variable
            `1 / zero`: division by zero
            `a[0] %= zero`: division by zero
            `1 << 32`: out of range: the shift count 32 is not from 0 to 31
            `1 >> zero - 1`: out of range: the shift count -1 is not from 0 to 31
            `(1 << 31) % -1`: out of range: the quotient of -2147483648 and -1 does not fit 32 bits
            `2147483648.0`: out of range: 2147483648.0 is not from -2147483648 to 2147483647
            `(char)128.0`: out of range: 128.0 is not from -128 to 127
            `(int)(0.0 / zero)`: out of range: NaN is not from -2147483648 to 2147483647
            `}`: missing return: `none` has ended with no value
        "#]],
    );
}

#[test]
fn mistakes_in_c_are_located() {
    check(
        "void nothing() {} int two(int a, int b) { return a; } int absent();
         int main() { int n, a[2], *p; double d; @ }",
        r#"nn = d % 2; n = *n;
           int n;
           p = d; p = 1; p = &d;
           n = nothing(); if (nothing());
           p + p; p * 2; p == 1; p < 0; -p; ~d;
           n ? p : d;
           (int)p; (int *)n; a[d]; n[n];
           1 = n; a = p; n++ ++; &two; &(n + 1);
           two(1); two(p, 1); n(1); absent();
           printf("%d %s", d, n); printf("%d"); printf("%ld", n); char *f; printf(f);
           int b[n]; int c[0]; int e[]; int g[1 << 30]; void v; void *w; int (*h)();
           int b[1] = {1, 2}; char c[1] = "ab"; int e[2] = 1; int g[2] = {[2] = 1};
           break; continue; switch (n) { case 1: continue; }
           switch (d) { case n: ; case 1: ; case 2 - 1: ; default: ; default: { case 3: ; } }
           return; return p;
           09; 4294967296; 'ab'; "\q";
           int two(int); int putchar(double);
           struct point p;
           n = 1 n = 2;
           if (n) int m;
           #define N 1
           /* never closed"#,
        expect![[r#"
            `nn`: nn: unbound identifier AND `d % 2`: type mismatch: `%` cannot take double and int AND `*n`: type mismatch: expected a pointer, found int
            `n`: n: already defined
            `d`: type mismatch: expected int *, found double AND `1`: type mismatch: expected int *, found int AND `&d`: type mismatch: expected int *, found double *
            `nothing()`: type mismatch: expected int, found void AND `nothing()`: type mismatch: expected a number or a pointer, found void
            `p + p`: type mismatch: `+` cannot take int * and int * AND `p * 2`: type mismatch: `*` cannot take int * and int AND `p == 1`: type mismatch: `==` cannot take int * and int AND `p < 0`: type mismatch: `<` cannot take int * and int AND `-p`: type mismatch: expected a number, found int * AND `d`: type mismatch: expected int, found double
            `n ? p : d`: type mismatch: the branches are int * and double
            `(int)p`: type mismatch: a cast is between numbers, not from int * to int AND `(int *)n`: type mismatch: a cast is between numbers, not from int to int * AND `d`: type mismatch: expected int, found double AND `n`: type mismatch: expected an array or a pointer, found int
            `1 = n`: not an lvalue: this has a value, but no place in memory AND `a = p`: not an lvalue that can change: an array cannot be assigned AND `n++`: not an lvalue: this has a value, but no place in memory AND `two`: type mismatch: `two` is a function, and can only be called AND `(n + 1)`: not an lvalue: this has a value, but no place in memory
            `two(1)`: two: wrong number of arguments: expected 2, given 1 AND `p`: type mismatch: expected int, found int * AND `n`: type mismatch: expected a function, found int AND `absent()`: absent: unbound identifier
            `d`: type mismatch: expected int, found double AND `n`: type mismatch: expected char *, found int AND `printf("%d")`: printf: wrong number of arguments: expected 2, given 1 AND `"%ld"`: syntax error: this format has a bad directive AND `f`: the format is not a constant: it must be a string literal
            `n`: the length of this array is not a constant AND `0`: type mismatch: the length of an array must be positive AND `e[]`: type mismatch: this array needs a length AND `1 << 30`: type mismatch: the size of int[1073741824] does not fit an int AND `v`: type mismatch: a variable cannot be void AND `*w`: type mismatch: minic has no pointers to void, or arrays of it AND `(*h)()`: type mismatch: minic has no function pointers, and no function gives an array
            `2`: type mismatch: too many initialisers for int[1] AND `"ab"`: type mismatch: this string is too long for char[1] AND `1`: type mismatch: expected int[2], found int AND `[2] = 1`: type mismatch: int[2] has no such element
            `break;`: `break` is outside a loop or a switch AND `continue;`: `continue` is outside a loop AND `continue;`: `continue` is outside a loop
            `d`: type mismatch: expected int, found double AND `n`: this case label is not a constant AND `2 - 1`: case 1: already defined AND `default: { case 3: ; }`: default: already defined AND `case 3: ;`: syntax error: `case` must be directly in the block of a switch
            `return;`: type mismatch: expected int, found void AND `p`: type mismatch: expected int, found int *
            `09`: syntax error: this integer starts with 0, but is not octal AND `4294967296`: syntax error: this integer does not fit 32 bits AND `'ab'`: syntax error: a character constant must be one byte AND `"\q"`: syntax error: this string has a bad escape
            `two`: type mismatch: two: already defined as int two(int, int) AND `putchar`: putchar: already defined
            `struct`: syntax error: minic has no `struct`
            `n`: syntax error: expected `;`, found `n`
            `int`: syntax error: expected a statement, found `int`
            `#define`: syntax error: minic has no preprocessor
            `/*`: syntax error: this comment is never closed
        "#]],
    );
    check(
        "int n = 1; @",
        "int m = n; int *p = &n + n; int q = 1 / 0;
         int n; int n() {}
         int f() {} int f() {}
         int f(int a, int a) { int a; }
         int f() { return g(); } int g() { return 1; }
         void f() { return 1; }
         void main() {}
         int putchar(int); int getchar() { return 0; }
         int f(int) {}",
        expect![[r#"
            `n`: the initial value of a global variable is not a constant AND `&n + n`: the initial value of a global variable is not a constant AND `1 / 0`: the initial value of a global variable is not a constant
            `n`: n: already defined AND `n`: n: already defined
            `f`: f: already defined
            `a`: a: already defined AND `a`: a: already defined
            `g`: g: unbound identifier
            `return 1;`: type mismatch: a void function cannot return a value
            `main`: type mismatch: expected int main(), found void main()
            `getchar`: getchar: already defined
            `int`: syntax error: this parameter needs a name
        "#]],
    );
}

#[test]
fn a_bad_argument_is_the_fault() {
    check(
        "$$[Expr] ID (Expr[int] e) $$$e
         $$[Expr] AT (Expr[int *] p) $$$p++
         $$[Expr] BUMP (Expr[int] e) ++$ID($$$e)
         $$[Stmt] SKIP (Expr[int] e $ Stmt s $ Decl[int] d) {}
         $$[Stmt] SET (Ident[int] x $ IntegerLiteral[int] n) { int a[$$$n]; $$$x = $$$n; }
         $$[Stmt] PAIR (Ident[int] x $ Ident[int] y) { int $$$x, $$$y; }
         $$[Stmt] LET (Decl[int] d $ Stmt s) { $$$d; $$$s }
         $$[Stmt] ONE_OF (Expr[int] e $ IntegerLiteral[int] ns ...) switch ($$$e) { case $$$ns: ; ... }
         $$[Stmt] QUIT () { break; }
         $$[Stmt] NESTED () $QUIT()
         $$[Stmt] GIVE (Expr[int *] p) return $$$p;
         int main() { int n, a[2]; char c; @ }",
        "$ID(c); $ID((a)); $AT(0); $ID(n;); $ID(int m);
         $BUMP(n + 1); $BUMP($ID(1)); $AT(a); $ID(1) = 2;
         $ID(); $ID(1 $ 2); $ONE_OF();
         $SKIP(c $ m++; $ char d);
         $SKIP(1 $ n++ $ int x, y); $SKIP(1 $ int x; $ int y;);
         $SET(m $ 1); $SET(c $ 1); $SET(a[0] $ 1); $SET(n $ -1); $SET(n $ 'a'); $SET(n $ 0);
         $SET(c $ n); $PAIR(x $ x);
         $LET(int x = 1 $ x++;); x++;
         $ONE_OF(n $ 1 $ 2 $ 0x1);
         $QUIT(); $NESTED(); while (n) $NESTED();
         $LET(int x $ continue;);
         $GIVE(a);
         n = $QUIT(); $ID($QUIT());
         $IDD(1); $$$e; { $$[Expr] INNER () 1; } $INNER()
         $LET(int x $ { $$[Expr] M () 1; });",
        expect![[r#"
            `c`: type mismatch: expected int, found char AND `(a)`: type mismatch: expected int, found int * AND `0`: type mismatch: expected int *, found int AND `n;`: kind mismatch: expected Expr[int], found Stmt AND `int m`: kind mismatch: expected Expr[int], found Decl
            `n + 1`: not an lvalue: this argument has no place in memory AND `$ID(1)`: not an lvalue: this argument has no place in memory AND `a`: not an lvalue: this argument has no place in memory AND `$ID(1) = 2`: not an lvalue: this has a value, but no place in memory
            `$ID()`: $ID: wrong number of arguments: expected 1, given 0 AND `$ID(1 $ 2)`: $ID: wrong number of arguments: expected 1, given 2 AND `$ONE_OF()`: $ONE_OF: wrong number of arguments: expected at least 1, given 0
            `c`: type mismatch: expected int, found char AND `m`: m: unbound identifier AND `char d`: type mismatch: expected int, found char
            `n++`: kind mismatch: expected Stmt, found Expr AND `int x, y`: kind mismatch: expected Decl[int], found a declaration AND `int x;`: kind mismatch: expected Stmt, found a declaration AND `int y;`: kind mismatch: expected Decl[int], found a declaration
            `m`: m: unbound identifier AND `c`: type mismatch: expected int, found char AND `a[0]`: kind mismatch: expected Ident[int], found Expr AND `-1`: kind mismatch: expected IntegerLiteral[int], found Expr AND `'a'`: kind mismatch: expected IntegerLiteral[int], found Expr AND `0`: type mismatch: the length of an array must be positive
            `c`: type mismatch: expected int, found char AND `n`: kind mismatch: expected IntegerLiteral[int], found Ident AND `x`: x: already defined
            `x`: x: unbound identifier
            `0x1`: case 1: already defined
            `$QUIT()`: `break` is outside a loop or a switch AND `$NESTED()`: `break` is outside a loop or a switch
            `continue;`: `continue` is outside a loop
            `$GIVE(a)`: type mismatch: expected int, found int *
            `$QUIT()`: kind mismatch: expected Expr, but `$QUIT` is a Stmt AND `$QUIT()`: kind mismatch: expected Expr[int], found Stmt
            `$IDD(1)`: IDD: unbound identifier AND `$$$e`: $$$e: unbound identifier AND `$INNER()`: INNER: unbound identifier
            `$$[`: syntax error: a macro cannot be defined in another's body or arguments
        "#]],
    );
}

#[test]
fn a_bad_body_is_an_error_with_no_use() {
    check(
        "$$[Expr] ID (Expr[int] e) $$$e
         $$[Expr] LITERAL (IntegerLiteral[int] n) $$$n
         $$[Expr] SUM (Expr[int] xs ...) (0 + $$$xs ...)
         $$[Stmt] BIND (Ident[int] x $ Stmt s) { int $$$x; $$$s }
         @
         int later;",
        "$$[Expr] M () later + $M() + $$$p
         $$[Expr] ID () 1
         $$[Expr] M (Expr[int] a $ Stmt a) 1
         $$[Expr] M (Expr[double] d) $ID($$$d)
         $$[Expr] M (Expr[int] e) $LITERAL($$$e)
         $$[Expr] M (IntegerLiteral[int] n $ Stmt s) ($$$n++, $$$s)
         $$[Expr] M (IntegerLiteral[char] n) 1
         $$[Stmt] M (Expr[int] e) { int a[$$$e]; int $$$e; }
         $$[Stmt] M (Ident[int] x) { double $$$x; }
         $$[Stmt] M (Ident[int] x) { { int $$$x; } $$$x++; }
         $$[Stmt] M (Ident[int] x) { $BIND($$$x $ ;) $$$x++; }
         $$[Stmt] M (Ident[char] x) $BIND($$$x $ ;)
         $$[Stmt] M (Decl[int] d) { $$$d++; $$$d; $$$d; }
         $$[Stmt] M () return *1;
         $$[Stmt] M () case 1: ;
         $$[Stmt] M () int x;
         $$[Expr] M (Expr[int] xs ...) $$$xs
         $$[Expr] M (Expr[int] xs ... $ Expr[int] y) 1
         $$[Expr] M (Expr[int] x) (0 + $$$x ...)
         $$[Expr] M (Expr[double] xs ...) (0 + $$$xs ...)
         $$[Expr] M (Expr[int] xs ...) $ID($$$xs ...)
         $$[Stmt] M (Expr[int] xs ...) { $$$xs + $SUM($$$xs ...); ... }
         $$[Stmt] M (Ident[int] xs ...) { { int $$$xs; } ... }
         $$[Stmt] M (Decl[int] ds ...) {}",
        expect![[r#"
            `later`: later: unbound identifier AND `$M()`: M: unbound identifier AND `$$$p`: $$$p: unbound identifier
            `ID`: ID: already defined
            `a`: a: already defined
            `$$$d`: type mismatch: expected int, found double
            `$$$e`: kind mismatch: expected IntegerLiteral[int], found Expr
            `$$$n`: not an lvalue: this has a value, but no place in memory AND `$$$s`: kind mismatch: expected Expr, but `$$$s` is a Stmt
            `char`: type mismatch: no IntegerLiteral has the type char
            `$$$e`: the length of this array is not a constant AND `$$$e`: kind mismatch: expected Ident, found Expr[int]
            `$$$x`: type mismatch: expected int, found double
            `$$$x`: $$$x: unbound identifier
            `$$$x`: $$$x: unbound identifier
            `$$$x`: type mismatch: expected int, found char
            `$$$d`: $$$d: unbound identifier AND `$$$d`: $$$d: already defined
            `*1`: type mismatch: expected a pointer, found int
            `case 1: ;`: syntax error: `case` must be directly in the block of a switch
            `int`: syntax error: expected a statement, found `int`
            `$$$xs`: bad repetition: a repeated parameter must be under `...`
            `xs`: bad repetition: only the last parameter can repeat
            `...`: bad repetition: no repeated parameter is under this `...`
            `(0 + $$$xs ...)`: type mismatch: expected int, found double
            `$ID($$$xs ...)`: bad repetition: `...` must feed a repeated parameter of `$ID`
            `...`: bad repetition: one `...` cannot be under another
            `xs`: bad repetition: a parameter that declares a variable cannot repeat
            `ds`: bad repetition: a parameter that declares a variable cannot repeat
        "#]],
    );
}

#[test]
fn large_and_deep_programs_are_no_trouble() {
    const SIZE: usize = 3000;
    let nested =
        |open: &str, inside: &str, close: &str| open.repeat(SIZE) + inside + &close.repeat(SIZE);
    let statements = [
        format!("n = {};", nested("(1 + ", "0", ")")),
        format!("n = {};", nested("", "0", " + 1")),
        format!("n = {};", nested("$NEXT(", "0", ")")),
        nested("{ int x[1]; n++; if (n < 0) return 1; ", "", "}"),
        nested("if (n++ < 0) n = 0; else ", ";", ""),
    ];
    for statement in statements {
        let macros = "$$[Expr] NEXT (Expr[int] e) $$$e + 1";
        let text = format!("{macros} int main() {{ int n; {statement} printf(\"%d\", n); }}");
        assert_eq!(outcome(&text), SIZE.to_string());
    }
    let links: String =
        (0..SIZE).map(|n| format!("$$[Expr] M{} () $M{n}() + 1\n", n + 1)).collect();
    let text = format!("$$[Expr] M0 () 0 {links} int main() {{ printf(\"%d\", $M{SIZE}()); }}");
    assert_eq!(outcome(&text), SIZE.to_string());
}

#[test]
fn an_expansion_that_keeps_doubling_is_stopped() {
    let shell = Shell::new();
    let usage = format!("{}1{}", "$D(".repeat(60), ")".repeat(60));
    shell.write("a.c", format!("$$[Expr] D (Expr[int] e) $$$e + $$$e\nint n = {usage};"));
    let (errors, status) = shell.run("wb --max-expansion-size 100000 a.c");
    assert!(status == 1 && errors.contains("too large\n --> a.c:2:9"), "{errors}");
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let text = "#lang minic\n#include <stdio.h>\n$$[Expr] größe () 2 // two\n\
                int main() {\n\tint 数 = $größe();\n\tprintf(\"a\\\nb%d\", 数);\n}";
    assert_eq!(outcome(text), "ab2");
    assert_eq!(outcome(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), "ab2");
}

#[test]
fn the_source_renames_only_what_it_must() {
    check_view(
        "source",
        r#"int total, table[2][2] = {1, [1][1] = 'a'};
           $$[Stmt] ADD (Expr[int] n) { int step = 0x2; total += step * $$$n; }
           $$[Stmt] WHEN (Expr[int] test $ Stmt body) if ($$$test) $$$body
           char *rename(char *);
           void use(int step, double total) {
             char *p = rename("a\tb" "\0"), line[4];
             if (step) $WHEN(p - line $ $ADD(step - -1)); else if (total) { int step; } else return;
             do switch (step) { int n = 1; case 1 + 1: n++; default: ; } while ((step--, *p));
           }
           char *rename(char *text) { return text; }"#,
        expect![[r##"
            #include <stdio.h>

            char *rename_1(char *);

            int total = 0;
            int table[2][2] = {{1}, {[1] = 'a'}};

            void use(int step, double total_1) {
              char *p = rename_1("a\tb\000"), line[4] = {0};
              if (step) {
                if ((int)(p - line)) {
                  int step_1 = 0x2;
                  total += step_1 * (step - -1);
                }
              } else if (total_1) {
                int step = 0;
              } else {
                return;
              }
              do {
                {
                  int n = 0;
                  switch (step) {
                    n = 1;
                  case 2:
                    n++;
                  default:
                    ;
                  }
                }
              } while (step--, *p);
            }

            char *rename_1(char *text) {
              return text;
            }
        "##]],
    );
}

#[test]
fn the_tree_has_every_kind_of_node() {
    check_view(
        "ast",
        "int m[2][1] = {1, {2}};
         void f(char c, int (*rows)[1]) {
           char *p = 0, s[] = \"a\";
           for (;; c += 1e3) switch (c) { case sizeof m: continue; default: break; }
           do ; while (!c, c ? (int)2.0 : -c);
           return;
         }",
        expect![[r#"
            VarDecl m 'int[2][1]'
            `-InitListExpr 'int[2][1]'
              |-InitListExpr 'int[1]'
              | `-IntegerLiteral 'int' 1
              `-InitListExpr 'int[1]'
                `-IntegerLiteral 'int' 2
            FunctionDecl f 'void (char, int (*)[1])'
            |-ParmVarDecl c 'char'
            |-ParmVarDecl rows 'int (*)[1]'
            `-CompoundStmt
              |-DeclStmt
              | |-VarDecl p 'char *'
              | | `-ImplicitCastExpr 'char *' <NullToPointer>
              | |   `-IntegerLiteral 'int' 0
              | `-VarDecl s 'char[2]'
              |   `-StringLiteral 'char[2]' lvalue "a"
              |-ForStmt
              | |-BinaryOperator 'char' '+='
              | | |-DeclRefExpr 'char' lvalue Var 'c' 'char'
              | | `-FloatingLiteral 'double' 1000.0
              | `-SwitchStmt
              |   |-ImplicitCastExpr 'int' <IntegralCast>
              |   | `-ImplicitCastExpr 'char' <LValueToRValue>
              |   |   `-DeclRefExpr 'char' lvalue Var 'c' 'char'
              |   `-CompoundStmt
              |     |-CaseStmt
              |     | |-IntegerLiteral 'int' 8
              |     | `-ContinueStmt
              |     `-DefaultStmt
              |       `-BreakStmt
              |-DoStmt
              | |-NullStmt
              | `-BinaryOperator 'int' ','
              |   |-UnaryOperator 'int' prefix '!'
              |   | `-ImplicitCastExpr 'char' <LValueToRValue>
              |   |   `-DeclRefExpr 'char' lvalue Var 'c' 'char'
              |   `-ConditionalOperator 'int'
              |     |-ImplicitCastExpr 'char' <LValueToRValue>
              |     | `-DeclRefExpr 'char' lvalue Var 'c' 'char'
              |     |-CStyleCastExpr 'int'
              |     | `-FloatingLiteral 'double' 2.0
              |     `-UnaryOperator 'int' prefix '-'
              |       `-ImplicitCastExpr 'int' <IntegralCast>
              |         `-ImplicitCastExpr 'char' <LValueToRValue>
              |           `-DeclRefExpr 'char' lvalue Var 'c' 'char'
              `-ReturnStmt
        "#]],
    );
}

#[test]
fn a_c_compiler_agrees_on_random_programs() {
    for seed in 0..8 {
        let scratch = tempfile::tempdir().unwrap();
        let program = Generated::new(&mut Rng::with_seed(seed), 400);
        let outcome = program.compare(Path::new(WB), "cc", scratch.path());
        outcome.unwrap_or_else(|error| panic!("seed {seed}: {error:#}"));
    }
}

#[test]
fn the_preprocessor_has_the_accidents_that_the_examples_say() {
    for case in Case::find(&root().join("examples/minic/preprocessor")).unwrap() {
        let (text, scratch) =
            (std::fs::read_to_string(case.path()).unwrap(), tempfile::tempdir().unwrap());
        let executable = gcc::compile("cc", text.as_bytes(), scratch.path()).unwrap();
        let printed = String::from_utf8(Command::new(executable).output().unwrap().stdout).unwrap();
        assert!(
            text.contains(&format!("this prints {}.", printed.trim())),
            "{text}\nprinted {printed}"
        );
    }
}
