#lang racket/base
;; What a contract is.
;;
;; A contract has a name, a first-order test and a projection. The projection takes the blame and
;; then a value, and gives that value back, wrapped if it must be watched.

(require racket/contract/private/blame)
(provide contract? flat-contract? chaperone-contract? impersonator-contract?
         coerce-contract coerce-contracts coerce-contract/f coerce-flat-contract coerce-flat-contracts
         contract-name contract-first-order contract-first-order-passes? contract-projection
         contract-late-neg-projection flat-contract flat-contract-predicate flat-named-contract
         rename-contract make-contract make-chaperone-contract make-flat-contract
         flat-contract-with-explanation build-compound-type-name
         new-contract new-flat project-within reject apply-contract delayed-contract)

(struct promise (name test project)
  #:property prop:custom-print-quotable 'self
  #:property prop:custom-write
  (λ (self out mode)
    (define kind (if (flat? self) "flat" "chaperone"))
    (fprintf out "#<~a-contract: ~a>" kind (name->string (promise-name self)))))

;; A contract that its test decides.
(struct flat promise ()
  #:property prop:procedure (λ (self value) ((promise-test self) value)))

(define (new-contract flat? name test project)
  ((if flat? flat promise) name test project))

;; `expected` words the failure, in place of the name.
(define (new-flat name test [expected #f])
  (flat name test (checker test (λ () (or expected (format "~s" name))))))

(define (((checker test expected) blame) value)
  (if (test value) value (reject blame value (expected))))

(define (reject blame value expected)
  (raise-blame-error blame value '(expected: "~a" given: "~e") expected value))

(define (coerce-contract/f value)
  (define (literal name) (new-flat name (λ (other) (equal? other value))))
  (cond
    [(promise? value) value]
    [(eq? value list?) (new-flat '(listof any/c) list? "list?")]
    [(procedure? value)
     (and (procedure-arity-includes? value 1) (new-flat (or (object-name value) '???) value))]
    [(or (symbol? value) (keyword? value) (null? value)) (literal `',value)]
    [(or (boolean? value) (char? value) (string? value) (bytes? value)) (literal value)]
    [(number? value)
     (new-flat value (λ (other) (and (number? other) (or (= other value) (eqv? other value)))))]
    [(or (regexp? value) (byte-regexp? value))
     (new-flat value (λ (text) (and (or (string? text) (bytes? text)) (regexp-match? value text))))]
    [else #f]))

(define (coerce-contract who value)
  (or (coerce-contract/f value) (raise-argument-error who "contract?" value)))

(define (coerce-flat-contract who value)
  (define contract (coerce-contract/f value))
  (if (flat? contract) contract (raise-argument-error who "flat-contract?" value)))

(define (coerce-contracts who values) (map (λ (value) (coerce-contract who value)) values))
(define (coerce-flat-contracts who values) (map (λ (value) (coerce-flat-contract who value)) values))

(define (contract? value) (and (coerce-contract/f value) #t))
(define (flat-contract? value) (flat? (coerce-contract/f value)))
(define (chaperone-contract? value) (contract? value))
(define (impersonator-contract? value) #f)

(define (contract-name c) (promise-name (coerce-contract 'contract-name c)))
(define (contract-first-order c) (promise-test (coerce-contract 'contract-first-order c)))
(define (contract-first-order-passes? c value) (and ((contract-first-order c) value) #t))
(define (contract-projection c) (promise-project (coerce-contract 'contract-projection c)))

(define ((contract-late-neg-projection c) blame)
  (define project ((contract-projection c) blame))
  (λ (value party) (project value)))

;; The projection for a part of a value, which `context` names.
(define (project-within c blame context [swap? #f])
  ((contract-projection c) (blame-add-context blame context #:swap? swap?)))

(define (flat-contract c) (coerce-flat-contract 'flat-contract c))
(define (flat-contract-predicate c) (promise-test (coerce-flat-contract 'flat-contract-predicate c)))

(define (flat-named-contract name c [generator #f])
  (new-flat name (promise-test (coerce-flat-contract 'flat-named-contract c))))

(define (flat-contract-with-explanation explain #:name [name (or (object-name explain) '???)])
  (flat name
        (λ (value) (eq? (explain value) #t))
        (λ (blame)
          (λ (value)
            (define verdict (explain value))
            (cond
              [(eq? verdict #t) value]
              [verdict (verdict blame)]
              [else (reject blame value name)])))))

(define (build-compound-type-name . parts)
  (map (λ (part) (if (promise? part) (promise-name part) part)) parts))

(define (rename-contract c name)
  (define original (coerce-contract 'rename-contract c))
  (if (flat? original)
      (flat-named-contract name original)
      (promise name (promise-test original) (promise-project original))))

(define ((contract-maker make default-name)
         #:name [name default-name]
         #:first-order [test (λ (value) #t)]
         #:late-neg-projection [late #f]
         #:projection [project #f]
         #:stronger [stronger #f]
         #:list-contract? [list-contract? #f])
  (define (project-late blame)
    (define check (late blame))
    (λ (value) (check value (blame-negative blame))))
  (make name test
        (cond [late project-late] [project] [else (checker test (λ () (format "~s" name)))])))

(define make-contract (contract-maker promise 'anonymous-contract))
(define make-chaperone-contract (contract-maker promise 'anonymous-chaperone-contract))
(define make-flat-contract (contract-maker flat 'anonymous-flat-contract))

;; A contract that stands for the one that `make` gives when it is first needed.
(define (delayed-contract name flat? make)
  (define made #f)
  (define (force)
    (unless made (set! made (coerce-contract 'recursive-contract (make))))
    made)
  (new-contract flat? name
                (λ (value) ((promise-test (force)) value))
                (λ (blame) (λ (value) (((promise-project (force)) blame) value)))))

(define (apply-contract c value positive negative name source #:swap? [swap? #f])
  (define contract (coerce-contract 'contract c))
  ((project-within contract (new-blame positive negative name (promise-name contract) source) #f
                   swap?)
   value))
