#lang racket/base
;; Contracts between modules.
;;
;; A contracted export is a macro. Each use of it asks, once, for the value as its own module
;; sees it, so that a violation blames the module that committed it.

(require racket/contract/private/core racket/contract/private/arrow racket/contract/private/function
         (only-in '#%structure current-party)
         (for-syntax racket/base racket/struct-info '#%structure))
(provide contract contract-out provide/contract invariant-assertion current-party (for-syntax place))

;; Where `stx` was written, as a message shows it.
(define-for-syntax (place stx)
  (and (syntax-line stx)
       (format "~a:~a:~a" (syntax-source stx) (syntax-line stx) (syntax-column stx))))

(define-syntax (contract stx)
  (syntax-case stx ()
    [(_ c value positive negative name source)
     #'(apply-contract c value positive negative name source)]
    [(_ c value positive negative)
     #`(apply-contract c value positive negative '#,(or (syntax-local-name) (place stx)) #f)]))

(define-syntax (invariant-assertion stx)
  (syntax-case stx ()
    [(_ c value)
     #`(apply-contract c value 'invariant-assertion #f '#,(or (syntax-local-name) (place stx))
                       #,(place #'c))]))

;; A procedure from a party to `value` as that party sees it. The value is checked at once.
(define (guarded c value provider name source)
  (define views (make-hash))
  (define (view party)
    (hash-ref! views party (λ () (apply-contract c value provider party name source))))
  (view provider)
  view)

(begin-for-syntax
  (define ((export-transformer view) stx)
    (define value (syntax-local-lift-expression #`(#,view (current-party))))
    (syntax-case stx ()
      [(_ . operands) (datum->syntax stx (cons value #'operands) stx stx)]
      [_ value]))

  (define (fresh name) ((make-syntax-introducer) (datum->syntax #'here (syntax-e name) name)))

  ;; Defines, at the end of the module, a name for the variable `name` under the contract `c`.
  (define (protect name public c)
    (define-values (view macro) (values (fresh #'view) (fresh public)))
    (syntax-local-lift-module-end-declaration
     #`(begin
         (define #,view (guarded #,c #,name (current-party) '#,public #,(place public)))
         (define-syntax #,macro (export-transformer (quote-syntax #,view)))))
    macro)

  (define (protected-structure stx name labels contracts)
    (define info (syntax-local-value name (λ () #f)))
    (unless (struct-info? info) (raise-syntax-error #f "expected a struct name" stx name))
    (define-values (descriptor constructor predicate accessors mutators parent)
      (apply values (extract-struct-info info)))
    (unless (= (length accessors) (length contracts))
      (raise-syntax-error #f
                          (format "found ~a fields in struct, but ~a contracts" (length accessors)
                                  (length contracts))
                          stx name))
    (define inherited
      (if (identifier? parent) (length (cadddr (extract-struct-info (syntax-local-value parent)))) 0))
    (define maker
      (protect constructor (datum->syntax name (syntax-e constructor) name)
               #`(-> #,@contracts #,predicate)))
    (define fields
      (for/list ([label labels]
                 [accessor (reverse accessors)]
                 [mutator (reverse mutators)]
                 [c contracts]
                 [index (in-naturals)])
        (if (< index inherited)
            (list #f accessor mutator)
            (list label
                  (protect accessor accessor #`(-> #,predicate #,c))
                  (and mutator (protect mutator mutator #`(-> #,predicate #,c void?)))))))
    (define public (fresh name))
    (syntax-local-lift-module-end-declaration
     #`(define-syntax #,public
         (%struct-info (quote-syntax (#,descriptor #,maker #,predicate #,parent #t #,@fields)))))
    (define operations (filter values (apply append (map cdr (list-tail fields inherited)))))
    #`(combine-out #,public #,descriptor #,predicate #,@operations
                   #,@(if (eq? (syntax-e maker) (syntax-e name)) '() (list maker))))

  (define (export-clause stx clause)
    (define (is? word symbol) (eq? (syntax-e word) symbol))
    (syntax-case clause ()
      [(word header ([label c] ...) option ...)
       (is? #'word 'struct)
       (protected-structure stx (syntax-case #'header () [(name parent) #'name] [name #'name])
                            (syntax->list #'(label ...)) (syntax->list #'(c ...)))]
      [(word name public c) (is? #'word 'rename) (protect #'name #'public #'c)]
      [(name c) (identifier? #'name) (protect #'name #'name #'c)]
      [_ (raise-syntax-error #f "malformed clause" stx clause)])))

(define-syntax (contract-out stx)
  (define (abstract names make)
    (for ([name (or (syntax->list names) (list names))])
      (syntax-local-lift-module-end-declaration #`(define #,name (#,make '#,name)))))
  (let loop ([clauses (syntax-case stx () [(_ . clauses) #'clauses])] [exports '()])
    (syntax-case clauses ()
      [() #`(combine-out #,@exports)]
      [(word names . more)
       (memq (syntax-e #'word) '(#:exists #:∃ #:forall #:∀))
       (begin (abstract #'names (if (memq (syntax-e #'word) '(#:exists #:∃)) #'new-∃/c #'new-∀/c))
              (loop #'more exports))]
      [(clause . more) (loop #'more (cons (export-clause stx #'clause) exports))])))

(define-syntax-rule (provide/contract clause ...) (provide (contract-out clause ...)))
