#lang racket/base
;; Contracts on containers.
;;
;; There are no chaperones, so a mutable container is checked when it crosses the boundary, and
;; its later changes are not.

(require racket/private/words racket/promise racket/contract/private/blame
         racket/contract/private/core)
(provide listof non-empty-listof list*of cons/c list/c vectorof vector-immutableof vector/c
         vector-immutable/c box/c box-immutable/c hash/c parameter/c promise/c syntax/c
         structure-contract container)

;; The contract `(who part ... option ...)`. `shape?` tests the container itself, and `complain`
;; reports one that fails. `visit` takes a container and a procedure for each part. It applies
;; those to the contents, and gives a container of the results.
(define (container who arguments contexts shape? complain visit #:flat? [flat? #t]
                   #:options [options '()])
  (define parts (coerce-contracts who arguments))
  (define unchanged? (andmap flat-contract? parts))
  (define tests (map contract-first-order parts))
  (define (test value)
    (and (shape? value)
         (let/ec return
           (apply visit value (map (λ (test) (λ (item) (if (test item) item (return #f)))) tests))
           #t)))
  (define (project blame)
    (define checks (map (λ (part context) (project-within part blame context)) parts contexts))
    (λ (value)
      (unless (shape? value) (complain blame value))
      (define checked (apply visit value checks))
      (if unchanged? value checked)))
  (new-contract (and flat? unchanged?) `(,who ,@(map contract-name parts) ,@options) test project))

(define ((expecting description) blame value) (reject blame value description))

(define ((lacking kind) blame value)
  (raise-blame-error blame value '(expected "~a" given: "~e") kind value))

(define (elements who c shape? expected visit)
  (container who (list c) '("an element of") shape? (expecting expected) visit))

(define (map-list items check) (map check items))
(define (listof c) (elements 'listof c list? "list?" map-list))

(define (non-empty-listof c)
  (elements 'non-empty-listof c (λ (v) (and (pair? v) (list? v))) "(and/c list? pair?)" map-list))

(define (list*of c)
  (elements 'list*of c (λ (value) #t) "any/c"
            (λ (value check)
              (let loop ([v value]) (if (pair? v) (cons (check (car v)) (loop (cdr v))) (check v))))))

(define (cons/c first rest)
  (container 'cons/c (list first rest) '("the car of" "the cdr of") pair? (expecting "pair?")
             (λ (pair first rest) (cons (first (car pair)) (rest (cdr pair))))))

(define (positions count from)
  (build-list count (λ (index) (format "the ~a element of" (ordinal (+ index from))))))

(define (zip-checks items checks) (map (λ (check item) (check item)) checks items))

(define (list/c . parts)
  (define count (length parts))
  (container 'list/c parts (positions count 1)
             (λ (value) (and (list? value) (= (length value) count)))
             (λ (blame value)
               (unless (list? value) ((lacking "a list") blame value))
               (raise-blame-error blame value
                                  '(expected: "a list of ~a" given: "~a\n  complete list: ~e")
                                  (plural count "element") (plural (length value) "element") value))
             (λ (items . checks) (zip-checks items checks))))

;; As `container`, for the kinds that `#:immutable` applies to. A mutable one keeps its identity.
(define (changeable who parts contexts kind kind? immutable flat? visit
                    [fits? (λ (value) #t)] [complain #f])
  (define (mutability? value) (or (eq? immutable 'dont-care) (eq? (immutable? value) immutable)))
  (container who parts contexts
             (λ (value) (and (kind? value) (mutability? value) (fits? value)))
             (λ (blame value)
               (cond
                 [(not (kind? value)) ((lacking (format "a ~a" kind)) blame value)]
                 [(mutability? value) (complain blame value)]
                 [else
                  ((lacking (format (if immutable "an immutable ~a" "a mutable ~a") kind))
                   blame
                   value)]))
             (λ (value . checks)
               (define checked (apply visit value checks))
               (if (immutable? value) checked value))
             #:flat? (or flat? (eq? immutable #t))
             #:options (if (eq? immutable 'dont-care) '() `(#:immutable ,immutable))))

(define (frozen items) (apply vector-immutable items))

(define (vectorof c #:immutable [immutable 'dont-care] #:flat? [flat? #f] #:eager [eager #t])
  (changeable 'vectorof (list c) '("an element of") "vector" vector? immutable flat?
              (λ (vector check) (frozen (map check (vector->list vector))))))

(define (vector/c #:immutable [immutable 'dont-care] #:flat? [flat? #f] . parts)
  (define count (length parts))
  (changeable 'vector/c parts (positions count 0) "vector" vector? immutable flat?
              (λ (vector . checks) (frozen (zip-checks (vector->list vector) checks)))
              (λ (vector) (= (vector-length vector) count))
              (expecting (format "a vector of ~a" (plural count "element")))))

(define (box/c c #:immutable [immutable 'dont-care] #:flat? [flat? #f])
  (changeable 'box/c (list c) '("the content of") "box" box? immutable flat?
              (λ (box check) (box-immutable (check (unbox box))))))

(define (hash/c key value #:immutable [immutable 'dont-care] #:flat? [flat? #f])
  (define flat-values? (flat-contract? value))
  (changeable 'hash/c (list key value) '("the keys of" "the values of") "hash" hash? immutable flat?
              (λ (table key value)
                (for/fold ([result table]) ([(k v) (in-hash table)])
                  (define-values (checked-key checked-value) (values (key k) (value v)))
                  (if (or flat-values? (not (immutable? table)))
                      result
                      (hash-set result checked-key checked-value))))))

(define (vector-immutableof c) (vectorof c #:immutable #t))
(define (vector-immutable/c . parts) (apply vector/c #:immutable #t parts))
(define (box-immutable/c c) (box/c c #:immutable #t))

(define (structure-contract name predicate constructor accessors parts)
  (define c
    (container 'struct/c parts
               (map (λ (accessor) (format "the (#:selector ~a) field of" (object-name accessor)))
                    accessors)
               predicate
               (expecting (object-name predicate))
               (λ (value . checks)
                 (define fields (map (λ (accessor) (accessor value)) accessors))
                 (define checked (zip-checks fields checks))
                 (if (andmap eq? fields checked) value (apply constructor checked)))))
  (new-contract (flat-contract? c) (list* 'struct/c name (cdr (contract-name c)))
                (contract-first-order c) (contract-projection c)))

(define (parameter/c in [out in])
  (new-contract #f
                (cons 'parameter/c (map contract-name (if (eq? in out) (list in) (list in out))))
                parameter?
                (λ (blame)
                  (λ (value)
                    (unless (parameter? value) ((lacking "a parameter") blame value))
                    (make-derived-parameter value
                                            (project-within in blame "the parameter of" #t)
                                            (project-within out blame "the parameter of"))))))

(define (promise/c c)
  (new-contract #f `(promise/c ,(contract-name c)) promise?
                (λ (blame)
                  (define check (project-within c blame "the promise from"))
                  (λ (value)
                    (unless (promise? value) (reject blame value "a promise"))
                    (delay (check (force value)))))))

(define (syntax/c c)
  (define test (contract-first-order (coerce-flat-contract 'syntax/c c)))
  (new-flat `(syntax/c ,(contract-name c)) (λ (value) (and (syntax? value) (test (syntax-e value))))))
