#lang racket/base
;; Values as strings of a chosen width.

(require '#%internal racket/private/check racket/private/padding racket/private/notation)

(provide ~a ~s ~v ~e ~.a ~.s ~.v ~r)

(define-syntax-rule (define-formatter name directive default-separator default-marker)
  (define (name #:separator [separator default-separator]
                #:width [width #f]
                #:max-width [max-width (or width +inf.0)]
                #:min-width [min-width (or width 0)]
                #:limit-marker [marker default-marker]
                #:limit-prefix? [limit-prefix? #f]
                #:align [align 'left]
                #:pad-string [padding " "]
                #:left-pad-string [left-padding padding]
                #:right-pad-string [right-padding padding]
                . items)
    (check 'name string? separator marker)
    (define text (%string-join (map (lambda (item) (format directive item)) items) separator))
    (pad 'name (limit 'name text min-width max-width marker limit-prefix?)
         min-width align left-padding right-padding)))

(define-formatter ~a "~a" "" "")
(define-formatter ~s "~s" " " "...")
(define-formatter ~v "~v" " " "...")
(define-formatter ~e "~e" " " "...")
(define-formatter ~.a "~.a" "" "")
(define-formatter ~.s "~.s" " " "...")
(define-formatter ~.v "~.v" " " "...")

(define (limit who text min-width max-width marker limit-prefix?)
  (check who exact-nonnegative-integer? min-width)
  (cond
    [(eqv? max-width +inf.0) text]
    [(not (exact-nonnegative-integer? max-width))
     (raise-argument-error who "(or/c natural? +inf.0)" max-width)]
    [(> min-width max-width)
     (error who "pad-to length greater than limit (~s): ~s" max-width min-width)]
    [(> (string-length marker) max-width)
     (error who "limit-marker string longer than limit (~s): ~s" max-width marker)]
    [(<= (string-length text) max-width) text]
    [else
     (define kept (- max-width (string-length marker)))
     (if limit-prefix?
         (string-append marker (substring text (- (string-length text) kept)))
         (string-append (substring text 0 kept) marker))]))
