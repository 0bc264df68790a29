#lang racket/base
;; What the code that `match` generates calls, and what match expanders are.

(provide exn:misc:match? match-equality-test no-match present? pick-each table-entries
         mutable-items search-text prefab-fields
         match-expander? prop:match-expander make-match-expander pattern-transformer)
(require (only-in '#%internal %absent))

(struct exn:misc:match exn:fail (value) #:transparent)

(define (no-match who value)
  (raise (exn:misc:match (format "~a: no matching clause for ~e" who value)
                         (current-continuation-marks) value)))

(define match-equality-test (make-parameter equal? #f 'match-equality-test))

(define (present? value) (not (eq? value %absent)))

;; The first true result of `try` on an item and a list of the others.
(define (pick-each items try)
  (let loop ([before '()] [items items])
    (and (pair? items)
         (or (try (car items) (append (reverse before) (cdr items)))
             (loop (cons (car items) before) (cdr items))))))

(define (table-entries table) (hash-map table list))

(define (mutable-items value)
  (let loop ([value value] [items '()])
    (if (mpair? value)
        (loop (mcdr value) (cons (mcar value) items))
        (and (null? value) (reverse items)))))

(define (search-text pattern perl? value)
  (and (string? value)
       (regexp-match (if (and perl? (string? pattern)) (pregexp pattern) pattern) value)))

;; The fields of `value`, if it is a prefab structure of the same type as `sample`.
(define (prefab-fields sample value)
  (and (equal? (prefab-struct-key value) (prefab-struct-key sample))
       (cdr (vector->list (struct->vector value)))))

(define-values (prop:match-expander match-expander? expander-source)
  (make-struct-type-property
   'match-expander
   (λ (source type-info)
     (define get (list-ref type-info 3))
     (cond
       [(exact-nonnegative-integer? source) (λ (self) (get self source))]
       [(and (procedure? source) (procedure-arity-includes? source 1)) (λ (self) source)]
       [(procedure? source) (λ (self) (λ (stx) (source self stx)))]
       [else
        (raise-argument-error 'prop:match-expander "(or/c procedure? exact-nonnegative-integer?)"
                              source)]))))

;; What rewrites the patterns that a name with this compile-time `value` heads, or #f.
(define (pattern-transformer value)
  (and (match-expander? value) ((expander-source value) value)))

(struct two-faced (in-patterns elsewhere)
  #:property prop:match-expander 0
  #:property prop:set!-transformer
  (λ (self stx)
    (define elsewhere (two-faced-elsewhere self))
    (cond
      [(set!-transformer? elsewhere) ((set!-transformer-procedure elsewhere) stx)]
      [elsewhere (elsewhere stx)]
      [else (raise-syntax-error #f "this match expander must be used inside match" stx)])))

(define (make-match-expander in-patterns [elsewhere #f]) (two-faced in-patterns elsewhere))
