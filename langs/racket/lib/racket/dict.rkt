#lang racket/base
;; Dictionaries, and hash tables that compare keys with any procedure.

(require racket/private/dict racket/private/interface)

(provide (all-from-out racket/private/dict)
         make-custom-hash make-weak-custom-hash make-immutable-custom-hash
         make-custom-hash-types define-custom-hash-types keyword-apply/dict)

;; How the keys of some tables are compared. Each procedure takes a last argument to recur with.
(struct comparison (same? code))

(define (make-comparison same? code)
  (comparison (if (procedure-arity-includes? same? 2) (lambda (a b recur) (same? a b)) same?)
              (if (procedure-arity-includes? code 1) (lambda (key recur) (code key)) code)))

(struct wrapped (comparison key)
  #:property prop:equal+hash
  (let ([code (lambda (it recur) ((comparison-code (wrapped-comparison it)) (wrapped-key it) recur))])
    (list (lambda (a b recur)
            ((comparison-same? (wrapped-comparison a)) (wrapped-key a) (wrapped-key b) recur))
          code
          code)))

(struct custom-hash (comparison table)
  #:property prop:sequence (lambda (d) (in-dict d))
  #:property prop:equal+hash
  (let ([code (lambda (d recur) (recur (custom-hash-table d)))])
    (list (lambda (a b recur)
            (and (eq? (custom-hash-comparison a) (custom-hash-comparison b))
                 (recur (custom-hash-table a) (custom-hash-table b))))
          code
          code)))

(define ((by-key operation) d key . arguments)
  (apply operation (custom-hash-table d) (wrapped (custom-hash-comparison d) key) arguments))

(define ((by-table operation) d . arguments)
  (apply operation (custom-hash-table d) arguments))

(define ((remade operation) d . arguments)
  (immutable-custom-hash (custom-hash-comparison d) (apply operation d arguments)))

(define (raise-missing key)
  (raise-arguments-error 'dict-ref "no value found for key" "key" key))

(define (lookup d key [default (lambda () (raise-missing key))])
  ((by-key hash-ref) d key default))

(define (methods set! set remove! remove)
  (vector lookup set! set remove! remove (by-table hash-count)
          (by-table hash-iterate-first) (by-table hash-iterate-next)
          (lambda (d at) (wrapped-key (hash-iterate-key (custom-hash-table d) at)))
          (by-table hash-iterate-value)))

(struct mutable-custom-hash custom-hash ()
  #:property prop:dict (methods (by-key hash-set!) #f (by-key hash-remove!) #f))

;; It keeps its keys alive, as they are held only through their wrappers.
(struct weak-custom-hash mutable-custom-hash ())

(struct immutable-custom-hash custom-hash ()
  #:property prop:dict (methods #f (remade (by-key hash-set)) #f (remade (by-key hash-remove))))

(define (no-code key) 0)

(define (make-custom-hash-types same? [code no-code] [other-code no-code]
                                #:key? [key? #f] #:name [name #f] #:for [who #f])
  (define comparison (make-comparison same? code))
  (define ((test kind?) value)
    (and (kind? value) (eq? (custom-hash-comparison value) comparison)))
  (define ((maker make make-table) [entries '()])
    (make comparison
          (make-table (dict-map entries (lambda (key value) (cons (wrapped comparison key) value))))))
  (values (test custom-hash?)
          (test immutable-custom-hash?)
          (test (lambda (value) (and (mutable-custom-hash? value) (not (weak-custom-hash? value)))))
          (test weak-custom-hash?)
          (maker immutable-custom-hash make-immutable-hash)
          (maker mutable-custom-hash make-hash)
          (maker weak-custom-hash make-hash)))

(define-syntax-rule (define-custom-hash-types name argument ...)
  (define-custom-types name (make-custom-hash-types argument ...)))

(define-syntax-rule (define-constructor name make make-table)
  (define (name same? [code no-code] [other-code no-code] #:key? [key? #f])
    (make (make-comparison same? code) (make-table))))

(define-constructor make-custom-hash mutable-custom-hash make-hash)
(define-constructor make-weak-custom-hash weak-custom-hash make-hash)
(define-constructor make-immutable-custom-hash immutable-custom-hash make-immutable-hash)

(define keyword-apply/dict
  (make-keyword-procedure
   (lambda (keywords arguments f d . positional)
     (define all (sort (append (map cons keywords arguments) (dict->list d)) keyword<? #:key car))
     (apply keyword-apply f (map car all) (map cdr all) positional))))
