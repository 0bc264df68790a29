#lang racket/base
;; Exceptions, and what the other libraries share. `Stdlib.NAME` is the ml value NAME.

(require ml/private/native)
(provide (all-defined-out))

;; `types` describes the arguments, for the printer.
(struct exception-tag (name types))

(define Stdlib.Failure (exception-tag "Failure" '(((string)))))
(define Stdlib.Invalid_argument (exception-tag "Invalid_argument" '(((string)))))
(define Stdlib.Not_found (exception-tag "Not_found" '(())))
(define Stdlib.Exit (exception-tag "Stdlib.Exit" '(())))
(define Stdlib.Division_by_zero (exception-tag "Division_by_zero" '(())))
(define Stdlib.End_of_file (exception-tag "End_of_file" '(())))
(define Stdlib.Match_failure (exception-tag "Match_failure" '(((tuple (string) (int) (int))))))
(define Stdlib.Assert_failure (exception-tag "Assert_failure" '(((tuple (string) (int) (int))))))

(define (Stdlib.failwith message) (raise (vector Stdlib.Failure message)))
(define (Stdlib.invalid_arg message) (raise (vector Stdlib.Invalid_argument message)))
(define (not-found) (raise (vector Stdlib.Not_found)))

;; In a typed program only division, indexing and comparison can fail in the base language.
(define (try body handler)
  (with-handlers ([vector? handler] [primitive-failure (λ (raised) (handler (primitive-failure raised)))])
    (body)))

(define (primitive-failure raised)
  (define message (and (exn:fail:contract? raised) (string->bytes/utf-8 (exn-message raised))))
  (cond [(not message) #f]
        [(exn:fail:contract:divide-by-zero? raised) (vector Stdlib.Division_by_zero)]
        [(regexp-match? #rx#"^(vector|bytes)-(ref|set!)" message) (vector Stdlib.Invalid_argument #"index out of bounds")]
        [(regexp-match? #rx#"^compare: " message) (vector Stdlib.Invalid_argument message)]
        [else #f]))

(define none 0)
(define (some value) (vector #\u1 value))

(define (same? a b) (or (eq? a b) (and (not (fixnum? a)) (eq? (Stdlib.compare a b) 0))))
