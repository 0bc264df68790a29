#lang racket/base
;; Generic interfaces.
;;
;; An interface is a structure type property whose value is a vector of methods, with #f for each
;; that the type lacks.

(require '#%structure racket/private/words (for-syntax racket/base '#%structure))
(provide define-generics define/generic raise-support-error (struct-out exn:fail:support))

(struct exn:fail:support exn:fail () #:transparent)

(define (raise-support-error name value)
  (raise (exn:fail:support (format "~a: not implemented for ~e" name value)
                           (current-continuation-marks))))

;; `defaults` pairs predicates with methods, and `fast` ones come before the property.
(struct interface (fast defaults fallbacks))

(define (default-methods defaults value)
  (cond
    [(null? defaults) #f]
    [((caar defaults) value) (cdar defaults)]
    [else (default-methods (cdr defaults) value)]))

;; The methods for `value`, or #f.
(define (methods-of extras own-methods value)
  (or (default-methods (interface-fast extras) value)
      (own-methods value #f)
      (default-methods (interface-defaults extras) value)))

;; Reports that the argument at `index` of those called `names` is not an instance.
(define (refuse who expected index names arguments)
  (define others
    (for/list ([name (in-list names)] [argument (in-list arguments)] [position (in-naturals)]
               #:unless (= position index))
      (format "\n  ~a argument...: ~e" name argument)))
  (define message
    (format "~a: contract violation:\n  expected: ~a\n  given: ~e\n  argument position: ~a"
            who expected (list-ref arguments index) (ordinal (+ index 1))))
  (raise (exn:fail:contract (apply string-append message others) (current-continuation-marks))))

(define (find-method extras methods index value who)
  (or (vector-ref methods index)
      (vector-ref (interface-fallbacks extras) index)
      (raise-support-error who value)))

(define (supported-methods extras own-methods names value who expected)
  (define methods
    (or (methods-of extras own-methods value) (raise-argument-error who expected value)))
  (for/hasheq ([name (in-list names)] [method (in-vector methods)])
    (values name (and method #t))))

;; The guard of an interface's property, which takes the required arguments of each method.
(define ((method-checker who names counts) methods type-info)
  (for ([name (in-list names)] [count (in-list counts)] [method (in-vector methods)] #:when method)
    (define (fail message) (raise-arguments-error who message (symbol->string name) method))
    (unless (procedure? method) (fail "generic method definition is not a function"))
    (unless (procedure-arity-includes? method count #t)
      (fail (string-append "generic method definition has an incorrect arity; "
                           "expected a procedure that accepts " (plural count "argument")))))
  methods)

(begin-for-syntax
  ;; A procedure with these `formals` that passes what it is given to `method`.
  (define (forwarder formals method)
    (let loop ([rest formals] [reversed '()] [optional? #f])
      (syntax-case rest ()
        [() (forward (reverse reversed) #'() optional? method)]
        [last (identifier? #'last) (forward (reverse reversed) #'last optional? method)]
        [([name] . more) (loop #'more (cons #'[name omitted] reversed) #t)]
        [(item . more) (loop #'more (cons #'item reversed) optional?)])))

  (define (forward parameters rest optional? method)
    (define (name parameter) (syntax-case parameter () [[name _] #'name] [name #'name]))
    (define operands (map name parameters))
    (define (as-datum operand) (if (keyword? (syntax-e operand)) #`(label '#,operand) operand))
    #`(λ (#,@parameters . #,rest)
        #,(cond
            [optional? #`(call-without-omitted #,method (list #,@(map as-datum operands))
                                               #,(if (identifier? rest) rest #''()))]
            [(identifier? rest) #`(apply #,method #,@operands #,rest)]
            [else #`(#,method #,@operands)])))

  (define (required-parameters formals)
    (syntax-case formals ()
      [(keyword _ . more) (keyword? (syntax-e #'keyword)) (required-parameters #'more)]
      [(name . more) (identifier? #'name) (cons #'name (required-parameters #'more))]
      [_ '()]))

  ;; The generic procedure for method number `index`. It dispatches on the parameter called `name`.
  (define (generic-procedure stx name expected signature index)
    (with-syntax ([(method . formals) signature])
      (define required (required-parameters #'formals))
      (define from-self (memf (λ (parameter) (eq? (syntax-e parameter) (syntax-e name))) required))
      (unless from-self
        (raise-syntax-error
         #f
         (format "did not find the generic name `~a' among the required, by-position arguments"
                 (syntax-e name))
         stx signature))
      (define methods
        #`(or (methods-of extras own-methods #,(car from-self))
              (refuse 'method #,expected #,(- (length required) (length from-self)) '#,required
                      (list #,@required))))
      #`(define method
          #,(forwarder #'formals
                       #`(find-method extras #,methods #,index #,(car from-self) 'method))))))

(define omitted (string->uninterned-symbol "omitted"))
(struct label (keyword))

(define (call-without-omitted method operands rest)
  (let loop ([operands operands] [named '()] [reversed '()])
    (cond
      [(null? operands)
       (define sorted (sort named keyword<? #:key car))
       (keyword-apply method (map car sorted) (map cdr sorted) (append (reverse reversed) rest))]
      [(label? (car operands))
       (define entry (cons (label-keyword (car operands)) (cadr operands)))
       (loop (cddr operands) (if (eq? (cdr entry) omitted) named (cons entry named)) reversed)]
      [else
       (loop (cdr operands) named
             (if (eq? (car operands) omitted) reversed (cons (car operands) reversed)))])))

(define-syntax (define-generics stx)
  (define-values (name clauses)
    (syntax-case stx () [(_ name . clauses) (identifier? #'name) (values #'name #'clauses)]))
  (define (derived form) (datum->syntax name (string->symbol (format form (syntax-e name))) name))
  (define-values (signatures options)
    (let loop ([clauses clauses] [signatures '()] [options '()])
      (syntax-case clauses ()
        [() (values (reverse signatures) (reverse options))]
        [(#:derive-property property value . more)
         (loop #'more signatures (cons (cons '#:derive-property #'(property value)) options))]
        [(word value . more)
         (memq (syntax-e #'word)
               '(#:defaults #:fast-defaults #:fallbacks #:defined-predicate #:defined-table))
         (loop #'more signatures (cons (cons (syntax-e #'word) #'value) options))]
        [((method . formals) . more)
         (identifier? #'method)
         (loop #'more (cons #'(method . formals) signatures) options)]
        [(other . _)
         (raise-syntax-error #f "invalid keyword argument or method signature" stx #'other)])))
  (define (option keyword) (map cdr (filter (λ (entry) (eq? (car entry) keyword)) options)))
  (define gen (derived "gen:~a"))
  (define predicate (derived "~a?"))
  (define expected (symbol->string (syntax-e predicate)))
  (define counts (map (λ (signature) (- (length (required-parameters signature)) 1)) signatures))
  (define (defaults keyword)
    (with-syntax ([((clause ...) ...) (option keyword)])
      (for/list ([clause (syntax->list #'(clause ... ...))])
        (syntax-case clause ()
          [(test #:dispatch narrower . definitions) #`(cons test (%method-table #,gen . definitions))]
          [(test . definitions) #`(cons test (%method-table #,gen . definitions))]))))
  (with-syntax ([((method . _) ...) signatures]
                [((property value) ...) (option '#:derive-property)]
                [((fallback ...) ...) (option '#:fallbacks)]
                [(defined? ...) (option '#:defined-predicate)]
                [(defined-table ...) (option '#:defined-table)])
    #`(begin
        (define-syntax #,gen (%interface (quote-syntax (implemented vector (method ...)))))
        (define (#,predicate candidate) (and (methods-of extras own-methods candidate) #t))
        #,@(for/list ([signature (in-list signatures)] [index (in-naturals)])
             (generic-procedure stx name expected signature index))
        (define-values (implemented implements? own-methods)
          (make-struct-type-property '#,name
                                     (method-checker '#,gen '(method ...) '#,counts)
                                     (list (cons property (λ (methods) value)) ...)))
        (define (supported candidate who)
          (supported-methods extras own-methods '(method ...) candidate who #,expected))
        (define (defined? candidate . names)
          (define table (supported candidate 'defined?))
          (andmap (λ (name) (hash-ref table name #f)) names))
        ...
        (define (defined-table candidate) (supported candidate 'defined-table))
        ...
        (define extras
          (interface (list #,@(defaults '#:fast-defaults))
                     (list #,@(defaults '#:defaults))
                     (%method-table #,gen fallback ... ...))))))
