#lang racket/base
;; Helpers for procedural macros.

(require '#%macros '#%internal)

(provide format-id format-symbol generate-temporary
         with-syntax* define/with-syntax
         current-syntax-context wrong-syntax
         current-recorded-disappeared-uses with-disappeared-uses
         record-disappeared-uses syntax-local-value/record
         syntax-local-eval internal-definition-context-apply)

(define (format-id context template
                   #:source [source #f] #:props [properties #f] #:cert [ignored #f]
                   #:subs? [sub-ranges? #f] #:subs-intro [introducer #f]
                   . parts)
  (datum->syntax context (name-from 'format-id template parts) source properties))

(define (format-symbol template . parts)
  (name-from 'format-symbol template parts))

(define (name-from who template parts)
  (define (spelling part)
    (cond [(or (string? part) (symbol? part) (number? part) (char? part)) part]
          [(keyword? part) (keyword->string part)]
          [(identifier? part) (syntax-e part)]
          [else (raise-argument-error
                 who "(or/c string? symbol? identifier? keyword? char? number?)" part)]))
  (unless (only-displays? template 0)
    (raise-arguments-error who "format string should have only ~a placeholders"
                           "format string" template))
  (string->symbol (apply format template (map spelling parts))))

(define (only-displays? template index)
  (cond [(>= (add1 index) (string-length template)) #t]
        [(char=? (string-ref template index) #\~)
         (and (memv (string-ref template (add1 index)) '(#\a #\A #\~))
              (only-displays? template (+ index 2)))]
        [else (only-displays? template (add1 index))]))

(define (generate-temporary [base 'g])
  (car (generate-temporaries (list base))))

(define-syntax with-syntax*
  (syntax-rules ()
    [(_ () body ...) (let () body ...)]
    [(_ (first rest ...) body ...) (with-syntax (first) (with-syntax* (rest ...) body ...))]))

(define (wrong-syntax stx #:extra [extra '()] template . values)
  (define form (current-syntax-context))
  (define blame (and (syntax? form) (syntax-property form 'report-error-as)))
  (raise-syntax-error (and (symbol? blame) blame) (apply format template values) form stx extra))

(define current-recorded-disappeared-uses (make-parameter #f))

(define-syntax-rule (with-disappeared-uses body ...)
  (call-recording-uses (lambda () body ...)))

(define (call-recording-uses make-syntax)
  (parameterize ([current-recorded-disappeared-uses '()])
    (define stx (make-syntax))
    (define earlier (or (syntax-property stx 'disappeared-use) '()))
    (syntax-property stx 'disappeared-use (append earlier (current-recorded-disappeared-uses)))))

(define (record-disappeared-uses ids [introduce? (syntax-transforming?)])
  (define earlier (current-recorded-disappeared-uses))
  (define uses (if (identifier? ids) (list ids) ids))
  (when earlier
    (current-recorded-disappeared-uses
     (append (if introduce? (map syntax-local-introduce uses) uses) earlier))))

(define (syntax-local-value/record id accept?)
  (define value (syntax-local-value id (lambda () #f)))
  (and (accept? value)
       (begin (record-disappeared-uses id) value)))

(define (syntax-local-eval stx [contexts '()])
  (%syntax-local-eval stx contexts))

(define (internal-definition-context-apply context stx)
  (internal-definition-context-introduce context stx 'add))
