#lang racket/base
;; Sets, with those that compare items by any procedure, and contracts on them.

(require racket/contract/base racket/contract/combinator racket/dict racket/private/interface
         racket/private/set)

(provide (all-from-out racket/private/set) set/c set-implements/c
         make-custom-set make-mutable-custom-set make-weak-custom-set
         make-custom-set-types define-custom-set-types)

;; The items are the keys of `table`, a custom hash table. `(empty)` makes another like it.
(struct custom-set (table empty)
  #:property prop:sequence (lambda (s) (in-set s))
  #:property prop:equal+hash
  (let ([code (lambda (s recur) (recur (custom-set-table s)))])
    (list (lambda (a b recur) (recur (custom-set-table a) (custom-set-table b))) code code)))

(define-syntax-rule (define-set-type name interface (member? count items blank) method ...)
  (struct name custom-set ()
    #:methods interface
    [(define (member? s item) (dict-has-key? (custom-set-table s) item))
     (define (count s) (dict-count (custom-set-table s)))
     (define (items s) (in-dict-keys (custom-set-table s)))
     (define (blank s) (name ((custom-set-empty s)) (custom-set-empty s)))
     method ...]))

(define-set-type immutable-custom-set gen:set (set-member? set-count in-set set-copy-clear)
  (define (with s table) (immutable-custom-set table (custom-set-empty s)))
  (define (set-add s item) (with s (dict-set (custom-set-table s) item #t)))
  (define (set-remove s item) (with s (dict-remove (custom-set-table s) item))))

(define-set-type mutable-custom-set gen:set (set-member? set-count in-set set-copy-clear)
  (define (set-add! s item) (dict-set! (custom-set-table s) item #t))
  (define (set-remove! s item) (dict-remove! (custom-set-table s) item)))

(define (make-custom-set-types same? #:elem? [item? #f] #:name [name #f] #:for [who #f] . codes)
  (define-values (any? immutable? mutable? weak? make-immutable make-mutable make-weak)
    (apply make-custom-hash-types same? codes))
  (define ((test kind?) value)
    (and (custom-set? value) (kind? (custom-set-table value))))
  (define ((maker make make-table) [items '()])
    (make (make-table (for/list ([item items]) (cons item #t))) make-table))
  (values (test any?) (test immutable?) (test mutable?) (test weak?)
          (maker immutable-custom-set make-immutable)
          (maker mutable-custom-set make-mutable)
          (maker mutable-custom-set make-weak)))

(define-syntax-rule (define-custom-set-types name argument ...)
  (define-custom-types name (make-custom-set-types argument ...)))

;; `index` says which result of `make-custom-set-types` is the constructor.
(define ((constructor index) same? #:elem? [item? #f] . codes)
  ((list-ref (call-with-values (lambda () (apply make-custom-set-types same? codes)) list) index)))

(define make-custom-set (constructor 4))
(define make-mutable-custom-set (constructor 5))
(define make-weak-custom-set (constructor 6))

(define (set-implements/c . names)
  (flat-named-contract `(set-implements/c ,@names)
                       (lambda (value)
                         (and (generic-set? value) (apply set-implements? value names)))))

;; The items are checked as the set crosses the boundary, and not as they are added later.
(define (set/c item #:cmp [comparison 'dont-care] #:kind [kind 'immutable])
  (define item/c (coerce-flat-contract 'set/c item))
  (define shape?
    (let ([kind? (case kind
                   [(immutable) set?]
                   [(mutable) set-mutable?]
                   [(weak) set-weak?]
                   [(mutable-or-weak) (lambda (s) (or (set-mutable? s) (set-weak? s)))]
                   [else generic-set?])]
          [comparison? (case comparison
                         [(equal) set-equal?]
                         [(eqv) set-eqv?]
                         [(eq) set-eq?]
                         [else values])])
      (lambda (value) (and (kind? value) (comparison? value)))))
  (make-flat-contract
   #:name `(set/c ,(contract-name item/c)
                  ,@(if (eq? kind 'immutable) '() `(#:kind ',kind))
                  ,@(if (eq? comparison 'dont-care) '() `(#:cmp ',comparison)))
   #:first-order (lambda (s) (and (shape? s) (andmap (flat-contract-predicate item/c) (set->list s))))
   #:late-neg-projection
   (lambda (blame)
     (define check-item
       ((contract-late-neg-projection item/c) (blame-add-context blame "an element of")))
     (lambda (s party)
       (unless (shape? s)
         (raise-blame-error blame #:missing-party party s "expected ~a"
                            (cond [(not (generic-set? s)) "a set"]
                                  [(eq? kind 'immutable) "an immutable set"]
                                  [else (format "a ~a set" kind)])))
       (for ([item (in-set s)]) (check-item item party))
       s))))
