#lang racket/base
;; `syntax-parse`, with the classes and literals that are not built into its machine.

(require '#%syntax-parse '#%macros syntax/contract)

(provide (all-from-out '#%syntax-parse) static expr/c kernel-literals)

(define-syntax-class (static accept? description)
  #:description description
  #:attributes (value)
  (pattern name:id
           #:fail-unless (syntax-transforming?) "not within the dynamic extent of a macro transformation"
           #:attr value (syntax-local-value #'name (lambda () #f))
           #:fail-unless (accept? (attribute value)) #f))

(define-syntax-class (expr/c contract
                             #:arg? [argument? #t] #:positive [positive 'from-macro]
                             #:negative [negative 'use-site] #:name [name #f] #:macro [macro #f]
                             #:context [context #f] #:phase [phase #f])
  #:description #f
  #:attributes (c)
  (pattern e:expr
           #:with c (wrap-expr/c contract #'e #:arg? argument? #:positive positive #:negative negative
                                 #:name name #:macro macro
                                 #:context (or context (current-syntax-context)))))

(define-literal-set kernel-literals
  (begin begin0 define-values define-syntaxes begin-for-syntax set! let-values letrec-values
   #%plain-lambda case-lambda if quote quote-syntax letrec-syntaxes+values with-continuation-mark
   #%expression #%plain-app #%top #%datum #%variable-reference module module* #%provide #%require
   #%declare #%plain-module-begin))
