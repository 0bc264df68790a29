#lang racket/base
;; Takes apart forms that are shaped like `define`.

(provide normalize-definition normalize-definition/mk-rhs)

(define (normalize-definition stx lambda-id [check-context? #t] [allow-options? #f])
  (define-values (name make-value body)
    (normalize-definition/mk-rhs stx lambda-id check-context? allow-options? #t))
  (values name (make-value body)))

;; Gives the name, a procedure that makes the value of a body, and the body.
(define (normalize-definition/mk-rhs stx lambda-id check-context? allow-options? need-body?)
  (define (refuse detail [part #f])
    (raise-syntax-error #f (format "bad syntax (~a)" detail) stx part))
  (define (check-formals formals)
    (syntax-case formals ()
      [(first . rest)
       (if (or allow-options? (identifier? #'first))
           (check-formals #'rest)
           (raise-syntax-error #f "not an identifier for procedure argument" stx #'first))]
      [_ (void)]))
  (define (procedure header make-inner body)
    (syntax-case header ()
      [name (identifier? #'name) (values #'name make-inner body)]
      [(head . formals)
       (let ([make (lambda (body) (quasisyntax/loc stx (#,lambda-id formals #,@(make-inner body))))])
         (check-formals #'formals)
         (procedure #'head (if (identifier? #'head) make (lambda (body) (list (make body)))) body))]
      [_ (refuse "not an identifier for procedure name, and not a nested procedure form" header)]))
  (when (and check-context? (eq? (syntax-local-context) 'expression))
    (raise-syntax-error #f "not allowed in an expression context" stx))
  (syntax-case stx ()
    [(_ name value) (identifier? #'name) (values #'name values #'value)]
    [(_ name) (identifier? #'name)
              (if need-body? (refuse "missing expression after identifier") (values #'name values #f))]
    [(_ name . _) (identifier? #'name) (refuse "multiple expressions after identifier")]
    [(_ (_ . _)) need-body? (refuse "no expressions for procedure body")]
    [(_ (head . formals) body ...) (procedure #'(head . formals) values #'(body ...))]
    [(_ other . _) (raise-syntax-error #f "bad syntax" stx #'other)]))
