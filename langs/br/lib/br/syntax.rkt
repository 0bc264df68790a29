#lang racket/base
(require syntax/strip-context br/private/pattern)
(provide with-pattern pattern-case pattern-case-filter
         prefix-id suffix-id infix-id syntax-flatten syntax-map syntax-srcloc format-string
         strip-context replace-context
         (rename-out [prefix-id prefix-ids] [suffix-id suffix-ids] [infix-id infix-ids]
                     [syntax-flatten stx-flatten] [syntax-map stx-map]
                     [strip-context strip-bindings] [replace-context replace-bindings]))

(define-syntax (pattern-case stx)
  (syntax-case stx ()
    [(_ subject clause ...)
     #`(let ([value (datum->syntax (context-of subject) subject)])
         (syntax-case value
           . #,(pattern-clauses stx #'(clause ...) #'(mismatch 'pattern-case "any clause" value))))]))

(define-syntax with-pattern
  (syntax-rules ()
    [(_ () body0 body ...) (let () body0 body ...)]
    [(_ ([pattern subject] more ...) body0 body ...)
     (let ([value subject])
       (pattern-case (datum->syntax (context-of subject) value)
         [pattern (with-pattern (more ...) body0 body ...)]
         [else (mismatch 'with-pattern (format "the pattern ~s" 'pattern) value)]))]))

(define-syntax (context-of stx)
  (syntax-case stx ()
    [(_ term) #`(quote-syntax #,(datum->syntax #'term 'here))]))

(define-syntax-rule (pattern-case-filter subjects clause ...)
  (filter values (syntax-map (λ (subject) (pattern-case/false subject clause ...)) subjects)))

(define-syntax (pattern-case/false stx)
  (syntax-case stx ()
    [(_ subject clause ...) #`(syntax-case subject . #,(pattern-clauses stx #'(clause ...) #'#f))]))

(define (mismatch who what value)
  (raise-syntax-error who (format "this does not match ~a" what) (datum->syntax #f value)))

(define (items stxs) (if (syntax? stxs) (syntax->list stxs) (and (list? stxs) stxs)))

(define (syntax-map proc . lists)
  (apply map proc (for/list ([stxs (in-list lists)])
                    (or (items stxs) (raise-argument-error 'syntax-map "stx-list?" stxs)))))

(define (plain v) (if (syntax? v) (syntax->datum v) v))

(define (surround before base after context source)
  (define (text parts) (apply string-append (map (λ (part) (format "~a" (plain part))) parts)))
  (define (make base)
    (datum->syntax (or context (and (syntax? base) base))
                   (string->symbol (text (append before (list base) after)))
                   source))
  (if (items base) (map make (items base)) (make base)))

(define (prefix-id part #:context [context #f] #:source [source #f] . more)
  (define backwards (reverse (cons part more)))
  (surround (reverse (cdr backwards)) (car backwards) '() context source))

(define (suffix-id base #:context [context #f] #:source [source #f] . parts)
  (surround '() base parts context source))

(define (infix-id prefix base #:context [context #f] #:source [source #f] . parts)
  (surround (list prefix) base parts context source))

(define (syntax-srcloc stx)
  (srcloc (syntax-source stx) (syntax-line stx) (syntax-column stx)
          (syntax-position stx) (syntax-span stx)))

(define (format-string template . parts)
  (define model (and (pair? parts) (syntax? (car parts)) (car parts)))
  (datum->syntax model (apply format template (map plain parts))))
