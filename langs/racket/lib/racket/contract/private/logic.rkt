#lang racket/base
;; Contracts on simple values, and the connectives.

(require racket/contract/private/blame racket/contract/private/core)
(provide any/c none/c false/c natural-number/c printable/c or/c first-or/c and/c not/c if/c
         </c >/c <=/c >=/c =/c between/c real-in integer-in char-in string-len/c
         one-of/c symbols procedure-arity-includes/c property/c)

(define any/c (new-flat 'any/c (λ (value) #t)))
(define false/c #f)
(define natural-number/c (new-flat 'natural-number/c exact-nonnegative-integer?))

(define none/c
  (new-contract #t 'none/c
                (λ (value) #f)
                (λ (blame)
                  (λ (value)
                    (raise-blame-error blame value '("none/c allows no values" given: "~e") value)))))

(define printable/c
  (new-flat 'printable/c
            (λ (value)
              (let printable? ([v value])
                (cond
                  [(pair? v) (and (printable? (car v)) (printable? (cdr v)))]
                  [(vector? v) (printable? (vector->list v))]
                  [(box? v) (printable? (unbox v))]
                  [else (or (symbol? v) (string? v) (bytes? v) (boolean? v) (char? v) (number? v)
                            (null? v) (keyword? v) (regexp? v) (byte-regexp? v))])))))

(define (any-passes contracts)
  (define tests (map contract-first-order contracts))
  (λ (value) (and (ormap (λ (test) (test value)) tests) #t)))

;; Flat contracts are tried first. Of the others, `choose` picks among those that may apply.
(define (disjunction who arguments choose)
  (define contracts (coerce-contracts who arguments))
  (define name (cons who (map contract-name contracts)))
  (define others (filter (λ (c) (not (flat-contract? c))) contracts))
  (define flat-passes? (any-passes (filter flat-contract? contracts)))
  (define ((project blame) value)
    (define candidates
      (if (null? (cdr others)) others (filter (λ (c) (contract-first-order-passes? c value)) others)))
    (cond
      [(flat-passes? value) value]
      [(null? candidates)
       (raise-blame-error blame value '("none of the branches of the ~a matched" given: "~e") who
                          value)]
      [else
       ((project-within (choose candidates blame value) blame (format "a part of the ~a of" who))
        value)]))
  (cond
    [(= (length contracts) 1) (car contracts)]
    [(null? others) (new-flat name flat-passes?)]
    [else (new-contract #f name (any-passes contracts) project)]))

(define (or/c . contracts) (disjunction 'or/c contracts sole-candidate))

(define (sole-candidate candidates blame value)
  (unless (null? (cdr candidates))
    (raise-blame-error blame value
                       '("two of the clauses in the or/c might both match: ~s and ~s" given: "~e")
                       (contract-name (car candidates)) (contract-name (cadr candidates)) value))
  (car candidates))

(define (first-or/c . contracts)
  (disjunction 'first-or/c contracts (λ (candidates blame value) (car candidates))))

(define (and/c . arguments)
  (define contracts (coerce-contracts 'and/c arguments))
  (define tests (map contract-first-order contracts))
  (if (null? contracts)
      any/c
      (new-contract (andmap flat-contract? contracts)
                    (cons 'and/c (map contract-name contracts))
                    (λ (value) (andmap (λ (test) (test value)) tests))
                    (λ (blame)
                      (define checks
                        (map (λ (c) (project-within c blame "an and/c case of")) contracts))
                      (λ (value) (foldl (λ (check value) (check value)) value checks))))))

(define (not/c c)
  (define test (contract-first-order (coerce-flat-contract 'not/c c)))
  (new-flat `(not/c ,(contract-name c)) (λ (value) (not (test value)))))

(define (if/c test then else)
  (define (branch value) (if (test value) then else))
  (new-contract (andmap flat-contract? (coerce-contracts 'if/c (list then else)))
                `(if/c ,(object-name test) ,(contract-name then) ,(contract-name else))
                (λ (value) (contract-first-order-passes? (branch value) value))
                (λ (blame) (λ (value) (((contract-projection (branch value)) blame) value)))))

(define (property/c accessor c #:name [name (object-name accessor)])
  (define test (contract-first-order (coerce-flat-contract 'property/c c)))
  (new-contract #t `(property/c ,name ,(contract-name c))
                (λ (value) (test (accessor value)))
                (λ (blame)
                  (define check (project-within c blame (format "the ~a of" name)))
                  (λ (value) (check (accessor value)) value))))

(define (check-real who bound)
  (unless (real? bound) (raise-argument-error who "real?" bound)))

(define (comparison who compare bound [words #f])
  (check-real who bound)
  (new-flat (list who bound)
            (λ (value) (and (real? value) (compare value bound)))
            (and words (format "a number strictly ~a than ~a" words bound))))

(define (</c bound) (comparison '</c < bound "less"))
(define (>/c bound) (comparison '>/c > bound "greater"))
(define (<=/c bound) (comparison '<=/c <= bound))
(define (>=/c bound) (comparison '>=/c >= bound))
(define (=/c bound) (comparison '=/c = bound))

(define (interval who low high)
  (check-real who low)
  (check-real who high)
  (new-flat (list who low high) (λ (value) (and (real? value) (<= low value high)))))

(define (between/c low high) (interval 'between/c low high))
(define (real-in low high) (interval 'real-in low high))

(define (integer-in low high)
  (for ([bound (in-list (list low high))])
    (unless (or (not bound) (exact-integer? bound))
      (raise-argument-error 'integer-in "(or/c #f exact-integer?)" bound)))
  (new-flat (cond
              [(or high (not (memv low '(#f 0 1)))) `(integer-in ,low ,high)]
              [else
               (case low [(#f) 'exact-integer?] [(0) 'natural?] [else 'exact-positive-integer?])])
            (λ (value) (and (exact-integer? value) (<= (or low value) value (or high value))))))

(define (char-in low high)
  (new-flat `(char-in ,low ,high) (λ (value) (and (char? value) (char<=? low value high)))))

(define (string-len/c limit)
  (check-real 'string-len/c limit)
  (new-flat `(string-len/c ,limit) (λ (value) (and (string? value) (< (string-length value) limit)))))

(define (one-of/c . values) (apply or/c (map (λ (value) (if (void? value) void? value)) values)))
(define (symbols first . rest) (apply or/c first rest))

(define (procedure-arity-includes/c count)
  (new-flat `(procedure-arity-includes/c ,count)
            (λ (value) (and (procedure? value) (procedure-arity-includes? value count)))))
