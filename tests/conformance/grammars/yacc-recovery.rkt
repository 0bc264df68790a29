#lang racket/base
;; A yacc parser runs its actions as tokens arrive, and recovers through `error` productions.
(require parser-tools/lex parser-tools/yacc (prefix-in : parser-tools/lex-sre))

(define-tokens valued (NUMBER NAME))
(define-empty-tokens marks (+ - * ^ < = OPEN CLOSE SEMI NEGATE EOF))

(define next-token
  (lexer-src-pos
   [whitespace (return-without-pos (next-token input-port))]
   [(char-set "+-*^<=") (string->symbol lexeme)]
   ["(" 'OPEN]
   [")" 'CLOSE]
   [";" 'SEMI]
   ["?" 'UNDECLARED]
   [(:+ alphabetic) (token-NAME (string->symbol lexeme))]
   [(:+ numeric) (token-NUMBER (string->number lexeme))]
   [(eof) (token-EOF)]))

(define parsers
  (parser
   (tokens valued marks) (src-pos) (start statements expr) (end EOF)
   (error (λ (known? name value start end)
            (printf "  error at ~a: ~a ~a ~a\n" (position-offset start) known? name value)))
   (precs (right =) (nonassoc <) (left + -) (left *) (left NEGATE) (right ^))
   (grammar
    (statements [() '()]
                [(statements statement) (append $1 (list $2))])
    (statement [(expr SEMI) (list (position-offset $1-start-pos) (position-offset $n-end-pos) $1)]
               [(error SEMI) 'skipped])
    (expr [(NUMBER) $1]
          [(NAME) $1]
          [(NAME = expr) `(set! ,$1 ,$3)]
          [(expr < expr) `(< ,$1 ,$3)]
          [(expr + expr) `(+ ,$1 ,$3)]
          [(expr - expr) `(- ,$1 ,$3)]
          [(expr * expr) `(* ,$1 ,$3)]
          [(expr ^ expr) `(^ ,$1 ,$3)]
          [(- expr) (prec NEGATE) `(- ,$2)]
          [(OPEN expr CLOSE) $2]
          [(OPEN error CLOSE) 'lost]))))

(define (try parse text)
  (define in (open-input-string text))
  (writeln text)
  (with-handlers ([exn:fail:read? (λ (e) (printf "  ~a\n" (exn-message e)))])
    (printf "  ~s\n" (parse (λ () (next-token in))))))

(for ([text '("" "1 - 2 - 3 * 4; a = b = -2 ^ 3 ^ 4;" "1 < 2 < 3; 4;" "1 2 3; (+ +) * 5;"
              "1 +" "+ 1;" "1; ? 2;" "1 # 2")])
  (try (car parsers) text))
(try (cadr parsers) "(1 + 2) * x")
