//! Random programs that are hard on the native tier.
//!
//! Each has a few procedures, and calls them often enough to be compiled: first with small
//! integers, then with those at the edges of the fixnums, with floats, and with wrong types.
//! It prints a checksum of all results and error messages, and may end with an uncaught error.

use fastrand::Rng;

const PRELUDE: &str = r#"#lang racket/base
(require racket/fixnum racket/flonum racket/list '#%int32 '#%int63 '#%buffer)
(struct point (x [y #:mutable]) #:transparent)
(struct shape (size) #:transparent)
(struct square shape (side) #:transparent)
(define total 0)
(define table (make-vector 8 1))
(define reals (make-flvector 4 1.5))
(define octets (make-bytes 16 7))
(define text (string-copy "abcλefgh"))
(define setting (make-parameter 3))
(define (small x) (if (exact-integer? x) (remainder x 4000000000000000037) x))
(define (tame x) (cond [(exact-integer? x) (small x)] [(flonum? x) x] [else 1]))
(define (twice f x) (f (f x)))
(define (adder n) (lambda (x) (+ x n)))
(define (both x y) (values y x))
(define (sum . items) (apply + items))
(define (scaled x [by 3]) (* x by))
(define (depth n x) (if (zero? n) x (+ 1 (depth (- n 1) x))))
(define (even-steps n x) (if (zero? n) x (odd-steps (- n 1) (+ x 1))))
(define (odd-steps n x) (if (zero? n) (- x) (even-steps (- n 1) x)))
(define checksum 0)
(define (note! result)
  (define digest
    (if (fixnum? result)
        result
        (for/fold ([sum 0]) ([c (in-string (format "~s" result))])
          (modulo (+ (* sum 31) (char->integer c)) 1000003))))
  (set! checksum (modulo (+ (* checksum 31) digest) 1000000007)))
(define edges
  (vector 0 -1 1152921504606846975 -1152921504606846976 1152921504606846974 1073741824
          -2147483648 2147483647 4611686018427387903 -4611686018427387904 9007199254740993 7 -8))
(define floats (vector 0.0 -0.0 1.5 -2.25 1e300 +inf.0 +nan.0 3.0 1e-3 -7.0 2.5))
(define others (vector 'a "b" #f '() '(1 2) 1/3 #\c (point 1 2) (square 1 2.5) (box 1) 2 0.5))
(define (pick items i) (vector-ref items (modulo i (vector-length items))))
(define (argument kind i)
  (case kind
    [(0) (- (modulo i 23) 5)]
    [(1) (pick edges i)]
    [(2) (pick floats i)]
    [(3) (if (even? i) (pick floats i) (- (modulo i 7) 2))]
    [else (pick others i)]))
(define (drive f count a b c)
  (for ([i (in-range count)])
    (note! (with-handlers ([exn:fail? exn-message] [void values])
             (f (argument a i) (argument b (quotient i 3)) (argument c (quotient i 7))))))
  (writeln (list checksum total table reals octets text)))
(for ([i (in-range 220000)]) i)
"#;

/// Expressions that give a number. In each, `N` is such an expression, `I` one for a small index,
/// `B` a test and `L` a list. `{x` binds a number until `}`, and `{!x` one that may be assigned.
const NUMBERS: &[&str] = &[
    "(+ N N)",
    "(- N N)",
    "(* N N)",
    "(+ N N N)",
    "(- N)",
    "(add1 N)",
    "(sub1 N)",
    "(abs N)",
    "(+ N N)",
    "(- N N)",
    "(* N 3)",
    "(min N N)",
    "(max N N)",
    "(/ N 2.0)",
    "(tame (/ N 3))",
    "(if B N N)",
    "(if B N N)",
    "(cond [B N] [B N] [else N])",
    "(or (and B N) N)",
    "(let ([x N]) {x N})",
    "(let ([x N] [y N]) {x {y N}})",
    "(let ([x N]) {!x (begin S S N)})",
    "(let loop ([k I] [x N]) {x (if (<= k 0) N (loop (- k 1) (tame N)))})",
    "(let loop ([k I] [x N] [y N]) {x {y (if (<= k 0) (- x y) (loop (- k 1) y (tame N)))}})",
    "(let ([x N]) {!x (begin (for ([k (in-range I)]) S) x)})",
    "(for*/fold ([x N]) ([j (in-range 2)] [k (in-range I)]) {x (tame (+ j k N))})",
    "(for/sum ([x (in-list L)]) {x N})",
    "((lambda (x) {x N}) N)",
    "(twice (lambda (x) {x (tame N)}) N)",
    "((adder N) N)",
    "((if B add1 (adder N)) N)",
    "((pick (vector + - max sum) I) N N)",
    "(letrec ([up (lambda (k) (if (zero? k) N (down (- k 1))))] [down (lambda (k) (up k))]) (+ 1 (up I)))",
    "(let-values ([(x y) (both N N)]) {x {y N}})",
    "(let-values ([(x y) (if B (values N 1) (both N N))]) {x {y N}})",
    "(call-with-values (lambda () (both N N)) +)",
    "(begin0 N S)",
    "(begin S N)",
    "(sum N N N)",
    "(scaled N)",
    "(scaled N N)",
    "(apply + L)",
    "(+ 1 (let ([x N]) {!x (let loop ([k I]) (if (<= k 0) (+ x 1) (begin S (loop (- k 1)))))}))",
    "(apply scaled N (cdr L))",
    "(apply sum N L)",
    "(first L)",
    "(second (rest L))",
    "(car (or (memv N L) (list N)))",
    "(cdr (or (assq I (list (cons 1 N) (cons I N))) (cons 0 N)))",
    "(case N [(0) N] [(1) 5] [(2) N] [(3 4) 7] [(6) N] [(7) 1] [(8) 2] [else N])",
    "(case (string-ref text I) [(#\\a) 1] [(#\\b) N] [(#\\c) 3] [(#\\e) 4] [(#\\f) N] [(#\\h) 6] [else 0])",
    "(foldl + N L)",
    "(length L)",
    "(depth I N)",
    "(even-steps I N)",
    "(car (cons N N))",
    "(cadr (list N N))",
    "(unbox (box N))",
    "(vector-ref (vector N N N) (modulo I 3))",
    "(vector-ref table I)",
    "(flvector-ref reals (modulo I 4))",
    "(bytes-ref octets I)",
    "(char->integer (string-ref text I))",
    "total",
    "(setting)",
    "(point-x (point N N))",
    "(let ([p (point N N)]) (set-point-y! p N) (+ (point-x p) (point-y p)))",
    "(shape-size (if B (shape N) (square N 1)))",
    "(case I [(0 1) N] [(2) N] [else N])",
    "(let/ec out (+ N (if B (out N) N)))",
    "(with-handlers ([number? values]) (+ 1 (if B (raise N) N)))",
    "(parameterize ([setting N]) N)",
    "(+ 1 (with-continuation-mark 'm N (continuation-mark-set-first #f 'm)))",
    "(dynamic-wind (lambda () S) (lambda () N) (lambda () S))",
    "(let ([again #f] [turns 0] [x N]) {!x (begin (let/cc k (set! again k)) S (set! turns (+ turns 1)) (if (< turns 3) (again #f) x))})",
    "(hash-ref (hash) 1 (lambda () N))",
    "F",
];

/// Those that take only integers, or only floats.
const INTEGERS: &[&str] = &[
    "(quotient N K)",
    "(remainder N K)",
    "(modulo N K)",
    "(modulo N (+ 1 I))",
    "(quotient N (- I 9))",
    "(bitwise-and N N)",
    "(bitwise-ior N K)",
    "(bitwise-xor N N)",
    "(bitwise-not N)",
    "(bitwise-and N K)",
    "(arithmetic-shift N (- I 4))",
    "(arithmetic-shift N 31)",
    "(arithmetic-shift N -62)",
    "(fx+ N N)",
    "(fx*/wraparound N N)",
    "(fxrshift N I)",
    "(fxlshift N I)",
    "(if (even? N) N N)",
    "(int32+ N N)",
    "(int32* N N)",
    "(int32quotient N K)",
    "(int32remainder N N)",
    "(int32lshift N I)",
    "(int32rshift N I)",
    "(int32->int8 N)",
    "(buffer-int32-ref octets (modulo I 4))",
    "(buffer-int8-ref octets I)",
    "(int63+ N N)",
    "(int63and N (int63lshift 3 60))",
    "(int63and (int63+ (int63* N 6364136223846793) N) K)",
    "(int63remainder (int63* N N) K)",
    "(int63lshift N 59)",
    "(int63urshift (int63- N N) I)",
    "(int63rshift (int63xor (int63* N K) N) 2)",
];
const FLOATS: &[&str] = &[
    "(sqrt (abs N))",
    "(exact->inexact N)",
    "(floor N)",
    "(round (* N 0.5))",
    "(* N 1.5)",
    "(+ N 0.25)",
    "(sin (* 1.0 N))",
    "(fl* (exact->inexact N) 0.5)",
    "(flmax (exact->inexact N) 0.0)",
    "(/ 1.0 (+ 0.0 N))",
    "(tame (inexact->exact (truncate N)))",
];
const TESTS: &[&str] = &[
    "(< N N)",
    "(<= N N)",
    "(= N N)",
    "(> N 3)",
    "(>= N N)",
    "(< 0 N 9)",
    "(zero? N)",
    "(positive? N)",
    "(negative? N)",
    "(not B)",
    "(and B B)",
    "(or B B)",
    "(eqv? N N)",
    "(equal? N 2)",
    "(fixnum? N)",
    "(let ([t (eq? N 2)] [u (not B)]) S (eq? t (not u)))",
    "(flonum? N)",
    "(number? N)",
    "(null? L)",
    "(pair? L)",
    "(square? (if B (shape 1) N))",
    "(point? N)",
    "(let ([t B]) S t)",
    "(char<? (string-ref text I) #\\e)",
];
const LISTS: &[&str] = &[
    "(list N N)",
    "(cons N L)",
    "(map (lambda (x) {x N}) L)",
    "(filter (lambda (x) {x B}) L)",
    "(for/list ([x (in-range I)]) {x N})",
    "(append L L)",
    "(reverse L)",
];
/// `V` is a variable that may be assigned.
const STATEMENTS: &[&str] = &[
    "(set! V (tame N))",
    "(set! V (tame (+ V N)))",
    "(set! V (tame N))",
    "(when B S)",
    "((lambda () (set! V (tame N))))",
    "(vector-set! table I (tame N))",
    "(bytes-set! octets I (* 31 I))",
    "(flvector-set! reals (modulo I 4) (exact->inexact N))",
    "(string-set! text I (integer->char (+ 97 I)))",
    "(buffer-int32-set! octets (modulo I 4) (* I -99999999))",
];
const CONSTANTS: &[&str] = &[
    "1",
    "2",
    "3",
    "7",
    "8",
    "10",
    "255",
    "1000003",
    "2147483647",
    "4294967296",
    "1152921504606846975",
];

struct Generator {
    rng: Rng,
    /// The numbers in scope, and whether each may be assigned.
    variables: Vec<(String, bool)>,
    /// How many procedures there are to call.
    procedures: usize,
    /// The further expressions that this procedure uses.
    speciality: &'static [&'static str],
}

/// The program for a seed.
pub fn program(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        variables: Vec::new(),
        procedures: 0,
        speciality: &[],
    };
    let mut text = PRELUDE.to_owned();
    for index in 0..5 {
        let (speciality, usual) =
            generator.rng.choice([(INTEGERS, 0), (FLOATS, 2), (FLOATS, 3), (NUMBERS, 0)]).unwrap();
        generator.variables = ["a", "b", "c"].map(|name| (name.to_owned(), false)).into();
        (generator.procedures, generator.speciality) = (index, speciality);
        let depth = generator.rng.u32(2..5);
        text +=
            &format!("(define (f{index} a b c)\n  {})\n", generator.expand("(list N N)", depth));
        text += &format!("(drive f{index} 4300 {usual} {usual} 0)\n");
        for _ in 0..3 {
            let [a, b, c] =
                [(); 3].map(|()| generator.rng.choice([0, 0, usual, 1, 1, 2, 3, 4]).unwrap());
            text += &format!("(drive f{index} 500 {a} {b} {c})\n");
        }
    }
    text + "(for ([i (in-range 9000)]) (note! (f4 (argument (if (< i 8000) 0 4) i) 1 2)))\n"
}

impl Generator {
    fn choose(&mut self, forms: &[&str], depth: u32) -> String {
        let form = forms[self.rng.usize(..forms.len())];
        self.expand(form, depth.saturating_sub(1))
    }

    fn expand(&mut self, form: &str, depth: u32) -> String {
        let (mut text, mut letters) = (String::new(), form.chars());
        // A statement that names its variable twice means the same one.
        let mut assigned = None;
        while let Some(letter) = letters.next() {
            text += &match letter {
                '{' => {
                    let name: String = letters.by_ref().take_while(|&it| it != ' ').collect();
                    self.variables.push((name.replace('!', ""), name.contains('!')));
                    continue;
                }
                '}' => {
                    self.variables.pop();
                    continue;
                }
                'N' if depth == 0 || self.rng.u8(..6) == 0 => self.leaf(),
                'N' if self.rng.u8(..4) == 0 => self.choose(self.speciality, depth),
                'N' => self.choose(NUMBERS, depth),
                'B' => self.choose(if depth == 0 { &TESTS[..8] } else { TESTS }, depth),
                'L' => self.choose(if depth == 0 { &LISTS[..1] } else { LISTS }, depth),
                'S' => self.choose(if depth == 0 { &STATEMENTS[..3] } else { STATEMENTS }, depth),
                'K' => self.choose(CONSTANTS, 0),
                'I' if self.rng.bool() => self.rng.u8(..8).to_string(),
                'I' => self.expand("(let ([k N]) (if (fixnum? k) (modulo k 8) 2))", 0),
                'V' => assigned.get_or_insert_with(|| self.assignable()).clone(),
                'F' if self.procedures == 0 => self.leaf(),
                'F' => format!(
                    "(car (f{} {}))",
                    self.rng.usize(..self.procedures),
                    self.expand("N N N", 0)
                ),
                _ => letter.to_string(),
            };
        }
        text
    }

    fn leaf(&mut self) -> String {
        match self.rng.u8(..8) {
            0 => self.rng.i8(-3..9).to_string(),
            1 => self.choose(CONSTANTS, 0),
            _ => self.variables[self.rng.usize(..self.variables.len())].0.clone(),
        }
    }

    fn assignable(&mut self) -> String {
        let innermost = self.variables.iter().rev().find(|variable| variable.1);
        innermost
            .filter(|_| self.rng.u8(..5) > 0)
            .map_or("total".into(), |variable| variable.0.clone())
    }
}
