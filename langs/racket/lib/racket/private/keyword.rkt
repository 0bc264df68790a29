#lang racket/kernel
;; Procedures that take their keyword arguments as lists.

(require racket/private/traverse)
(provide make-keyword-procedure procedure-reduce-keyword-arity procedure-reduce-keyword-arity-mask)

(struct keyword-procedure (plain core required allowed)
  #:property prop:procedure 0
  #:property %prop:keywords #t)

(define (check-procedure who value)
  (unless (procedure? value) (raise-argument-error who "procedure?" value)))

(define (make-keyword-procedure core [plain (without-keywords core)])
  (check-procedure 'make-keyword-procedure core)
  (check-procedure 'make-keyword-procedure plain)
  (keyword-procedure plain core '() #f))

(define (without-keywords core)
  (check-procedure 'make-keyword-procedure core)
  (imitation core (arithmetic-shift (procedure-arity-mask core) -2) #f
             (λ arguments (apply core '() '() arguments))))

;; `procedure` with the arity `mask`, and with `name` or else that of `model`.
(define (imitation model mask name procedure)
  (define inherited (object-name model))
  (procedure-reduce-arity-mask procedure mask (or name (and (symbol? inherited) inherited))))

(define (subset? keywords others)
  (or (not others) (and keywords (andmap (λ (keyword) (memq keyword others)) keywords))))

(define (procedure-reduce-keyword-arity-mask procedure mask required allowed [name #f])
  (define who 'procedure-reduce-keyword-arity)
  (check-procedure who procedure)
  (define-values (own-required own-allowed) (procedure-keywords procedure))
  (unless (subset? required allowed)
    (raise-arguments-error who "allowed-keyword list does not include all required keywords"
                           "allowed-keyword list" allowed "required keywords" required))
  (unless (subset? own-required required)
    (raise-arguments-error who "cannot reduce required keyword set"
                           "required keywords" own-required "requested required keywords" required))
  (unless (subset? allowed own-allowed)
    (raise-arguments-error who "cannot allow keywords not in original allowed set"
                           "original allowed keywords" own-allowed "requested allowed keywords"
                           allowed))
  (unless (= mask (bitwise-and mask (procedure-arity-mask procedure)))
    (raise-arguments-error 'procedure-reduce-arity
                           "arity of procedure does not include requested arity"
                           "procedure" procedure
                           "requested arity"
                           (procedure-arity (procedure-reduce-arity-mask void mask))))
  ;; Passing through `keyword-apply` is what reports a missing keyword.
  (define plain
    (imitation procedure mask name
               (λ arguments
                 (if (null? required)
                     (apply procedure arguments)
                     (keyword-apply result '() '() arguments)))))
  (define result
    (if (null? allowed)
        plain
        (keyword-procedure plain
                           (λ (keywords values . arguments)
                             (keyword-apply procedure keywords values arguments))
                           required
                           allowed)))
  result)

(define (procedure-reduce-keyword-arity procedure arity required allowed [name #f])
  (define mask (procedure-arity-mask (procedure-reduce-arity void arity)))
  (procedure-reduce-keyword-arity-mask procedure mask required allowed name))
