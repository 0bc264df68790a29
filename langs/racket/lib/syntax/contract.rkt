#lang racket/base
;; Contracts on the expressions that a macro is given, or gives.

(require racket/contract/base racket/contract/combinator syntax/srcloc
         (only-in racket/contract/private/blame name->string)
         (only-in '#%structure current-party))

(provide wrap-expr/c)

(define (wrap-expr/c contract-expression expression
                     #:arg? [argument? #t] #:positive [positive 'from-macro]
                     #:negative [negative 'use-site] #:name [name #f] #:macro [macro #f]
                     #:context [context #f] #:phase [phase #f])
  (define (party who)
    (cond [(or (string? who) (eq? who 'unknown)) #`'#,who]
          [else #'(current-party)]))
  (define macro-name
    (syntax-case (or macro context) ()
      [(head . _) (identifier? #'head) #'head]
      [other #'other]))
  (define role
    (format "macro ~a contract~a"
            (if argument? "argument" "result")
            (if name (format " on ~a" (if (syntax? name) (syntax-e name) name)) "")))
  (quasisyntax/loc expression
    (contract (in-role #,contract-expression #,role #,argument?)
              #,expression
              #,(party positive) #,(party negative)
              '#,macro-name
              (build-source-location (quote-syntax #,(datum->syntax #f 'here expression))))))

;; The macro's user answers for an argument, as a caller does for a procedure's.
(define (in-role value role argument?)
  (define inner (coerce-contract 'wrap-expr/c value))
  (define context (name->string (contract-name inner)))
  (make-contract #:name (words role)
                 #:first-order (contract-first-order inner)
                 #:late-neg-projection
                 (lambda (blame)
                   ((contract-late-neg-projection inner)
                    (blame-add-context blame context #:swap? argument?)))))

(struct words (text)
  #:property prop:custom-write (lambda (v port mode) (write-string (words-text v) port)))
