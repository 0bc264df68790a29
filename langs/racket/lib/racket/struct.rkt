#lang racket/base
;; Conveniences for structures.

(require '#%internal)

(provide struct->list make-constructor-style-printer)

(define (struct->list value #:on-opaque [on-opaque 'error])
  (define hidden (string->uninterned-symbol "hidden"))
  (define fields (cdr (vector->list (struct->vector value hidden))))
  (cond
    [(not (memq hidden fields)) fields]
    [(eq? on-opaque 'skip) (remq* (list hidden) fields)]
    [(eq? on-opaque 'return-false) #f]
    [else (raise-type-error 'struct->list "non-opaque struct" value)]))

(define ((make-constructor-style-printer get-constructor get-contents) value out mode)
  (define expression? (eqv? mode 0))
  (%punctuate (if expression? "(" "#<") out)
  (fprintf out (if expression? "~a" "~a:") (get-constructor value))
  (for ([item (get-contents value)])
    (if expression? (%punctuate " " out) (write-string " " out))
    (case mode
      [(#t) (write item out)]
      [(#f) (display item out)]
      [else (print item out mode)]))
  (%punctuate (if expression? ")" ">") out))
