#lang racket/base
;; Contracts on the expressions that a macro is given, or gives.

(require racket/contract/base racket/contract/combinator syntax/srcloc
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
    (contract (in-role #,contract-expression #,role)
              #,expression
              #,@(map party (if argument? (list negative positive) (list positive negative)))
              '#,macro-name
              (build-source-location (quote-syntax #,(datum->syntax #f 'here expression))))))

(define (in-role value role)
  (define inner (coerce-contract 'wrap-expr/c value))
  (make-contract #:name (contract-name inner)
                 #:first-order (contract-first-order inner)
                 #:late-neg-projection
                 (lambda (blame) ((contract-late-neg-projection inner) (blame-add-context blame role)))))
