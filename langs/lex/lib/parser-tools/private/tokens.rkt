#lang racket/base
;; Tokens and positions, which lexers make and parsers take.
(provide (struct-out position) (struct-out position-token) (struct-out srcloc-token)
         make-token struct:token token? token-name token-value)

(struct position (offset line col)
  #:transparent #:mutable #:extra-constructor-name make-position)
(struct position-token (token start-pos end-pos)
  #:transparent #:mutable #:extra-constructor-name make-position-token)
(struct srcloc-token (token srcloc)
  #:transparent #:extra-constructor-name make-srcloc-token)
(struct token (kind content) #:transparent #:constructor-name make-token)

;; A token with no value is a bare symbol.
(define (token-name t)
  (cond [(symbol? t) t]
        [(token? t) (token-kind t)]
        [else (raise-type-error 'token-name "symbol or struct:token" t)]))

(define (token-value t)
  (cond [(symbol? t) #f]
        [(token? t) (token-content t)]
        [else (raise-type-error 'token-value "symbol or struct:token" t)]))
