#lang racket/kernel
;; What is done to hash tables with a procedure.

(require racket/private/check racket/private/sequence racket/private/traverse)

(provide hash-ref! hash-update hash-update! hash-map hash-for-each hash-map/copy
         hash-copy-clear hash-keys-subset?)

(define absent (string->uninterned-symbol "absent"))

(define mutable-contract "(and/c hash? (not/c immutable?))")

(define (mutable-hash? value)
  (and (hash? value) (not (immutable? value))))

(define (hash-ref! table key default)
  (unless (mutable-hash? table)
    (raise-argument-error 'hash-ref! mutable-contract 0 table key default))
  (let ([found (hash-ref table key absent)])
    (if (eq? found absent)
        (let ([value (if (procedure? default) (default) default)])
          (hash-set! table key value)
          value)
        found)))

(define (updated who table key update default)
  (check-arity who update 1)
  (let ([found (hash-ref table key default)])
    (if (eq? found absent)
        (raise-mismatch-error who "no value found for key: " key)
        (update found))))

(define (hash-update table key update [default absent])
  (unless (and (hash? table) (immutable? table))
    (raise-argument-error 'hash-update "(and/c hash? immutable?)" table))
  (hash-set table key (updated 'hash-update table key update default)))

(define (hash-update! table key update [default absent])
  (unless (mutable-hash? table)
    (raise-argument-error 'hash-update! mutable-contract table))
  (hash-set! table key (updated 'hash-update! table key update default)))

(define (check-traversal who table f)
  (check who hash? table)
  (unless (accepts? f 2)
    (raise-argument-error who "(procedure-arity-includes/c 2)" f)))

(define (entries who table f try-order?)
  (check-traversal who table f)
  (hash->list table try-order?))

(define (hash-map table f [try-order? #f])
  (map (lambda (entry) (f (car entry) (cdr entry))) (entries 'hash-map table f try-order?)))

;; It sees the changes that `f` makes to a mutable table.
(define (hash-for-each table f [try-order? #f])
  (check-traversal 'hash-for-each table f)
  (if (or try-order? (immutable? table) (not (hash-strong? table)))
      (for-each (lambda (entry) (f (car entry) (cdr entry))) (hash->list table try-order?))
      (for ([(key value) (in-hash table)]) (f key value))))

(define (empty-like who table kind)
  (check who hash? table)
  (or (%empty-hash-like table kind)
      (raise-argument-error who "(or/c #f 'immutable 'mutable 'weak 'ephemeron)" kind)))

(define (hash-copy-clear table #:kind [kind #f])
  (empty-like 'hash-copy-clear table kind))

(define (hash-map/copy table f #:kind [kind #f])
  (foldl (lambda (entry result)
           (define-values (key value) (f (car entry) (cdr entry)))
           (cond [(immutable? result) (hash-set result key value)]
                 [else (hash-set! result key value) result]))
         (empty-like 'hash-map/copy table kind)
         (entries 'hash-map/copy table f #f)))

(define (hash-keys-subset? part whole)
  (check 'hash-keys-subset? hash? part whole)
  (unless (%same-equivalence? part whole)
    (raise-arguments-error 'hash-keys-subset? "given hash tables do not use the same key comparison"
                           "first table" part
                           "second table" whole))
  (and (<= (hash-count part) (hash-count whole))
       (andmap (lambda (key) (hash-has-key? whole key)) (hash-keys part))))
