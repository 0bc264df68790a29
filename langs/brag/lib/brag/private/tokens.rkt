#lang racket/base
;; brag's own tokens, and the error that its parsers raise.
(require parser-tools/private/tokens)
(provide (struct-out token-struct) token unwrap (struct-out exn:fail:parsing))

(struct token-struct (type val offset line column span skip?) #:transparent)

(define (token type [value #f] [location #f]
               #:position [position #f] #:line [line #f] #:column [column #f] #:span [span #f]
               #:skip? [skip? #f])
  (token-struct (if (string? type) (string->symbol type) type)
                value
                (or position (and location (srcloc-position location)))
                (or line (and location (srcloc-line location)))
                (or column (and location (srcloc-column location)))
                (or span (and location (srcloc-span location)))
                skip?))

;; The token inside any wrappers that give its place.
(define (unwrap t)
  (cond [(srcloc-token? t) (unwrap (srcloc-token-token t))]
        [(position-token? t) (unwrap (position-token-token t))]
        [else t]))

(struct exn:fail:parsing exn:fail (srclocs)
  #:transparent
  #:property prop:exn:srclocs (λ (e) (exn:fail:parsing-srclocs e)))
