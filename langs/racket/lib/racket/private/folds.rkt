#lang racket/base
;; The folds and the contract that racket/stream and racket/sequence share.

(require racket/contract/base racket/contract/combinator racket/private/check)

(provide define-folds lazy-contract)

(define-syntax-rule (define-fold kind? (name f parameter ...) (loop setup ...) found result)
  (define (name f parameter ... source)
    (check 'name procedure? f)
    (check 'name kind? source)
    (loop setup ... ([found (in-values-sequence source)]) result)))

(define-syntax-rule (define-folds kind? all any each count fold)
  (begin
    (define-fold kind? (all f) (for/and) found (apply f found))
    (define-fold kind? (any f) (for/or) found (apply f found))
    (define-fold kind? (each f) (for) found (apply f found))
    (define-fold kind? (count f) (for/sum) found (if (apply f found) 1 0))
    (define-fold kind? (fold f initial) (for/fold ([result initial])) found (apply f result found))))

;; A contract on values of some `kind?`, whose items `map` checks as they are asked for.
(define (lazy-contract who item kind kind? map)
  (define item/c (coerce-contract who item))
  (make-contract
   #:name (list who (contract-name item/c))
   #:first-order kind?
   #:late-neg-projection
   (lambda (blame)
     (define check-item
       ((contract-late-neg-projection item/c) (blame-add-context blame "an element of")))
     (lambda (source party)
       (unless (kind? source)
         (raise-blame-error blame #:missing-party party source
                            '(expected: "~a" given: "~e") kind source))
       (map (lambda (item) (check-item item party)) source)))))
