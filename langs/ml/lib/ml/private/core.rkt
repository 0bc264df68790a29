#lang racket/base
;; Exceptions, and what the other libraries share. `Stdlib.NAME` is the ml value NAME.

(require ml/private/native)
(provide (all-defined-out))

;; `types` describes the arguments, for the printer. `file` is the module that defines it.
(struct exception-tag (name types file))

;; The tag of a new exception, or the exception itself if it takes no arguments.
(define (exception name types [file #f])
  (define tag (exception-tag name types file))
  (if (null? (car types)) (vector tag) tag))

(define Stdlib.Failure (exception "Failure" '(((string)))))
(define Stdlib.Invalid_argument (exception "Invalid_argument" '(((string)))))
(define Stdlib.Not_found (exception "Not_found" '(())))
(define Stdlib.Exit (exception "Stdlib.Exit" '(())))
(define Stdlib.Division_by_zero (exception "Division_by_zero" '(())))
(define Stdlib.End_of_file (exception "End_of_file" '(())))
(define Stdlib.Match_failure (exception "Match_failure" '(((tuple (string) (int) (int))))))
(define Stdlib.Assert_failure (exception "Assert_failure" '(((tuple (string) (int) (int))))))

(define (Stdlib.failwith message) (raise (vector Stdlib.Failure message)))
(define (Stdlib.invalid_arg message) (raise (vector Stdlib.Invalid_argument message)))
(define (not-found) (raise Stdlib.Not_found))

;; In a typed program only division, indexing and comparison can fail in the base language.
(define (try body handler)
  (with-handlers ([vector? handler] [primitive-failure (λ (raised) (handler (primitive-failure raised)))])
    (body)))

(define (primitive-failure raised)
  (define message (and (exn:fail:contract? raised) (string->bytes/utf-8 (exn-message raised))))
  (cond [(not message) #f]
        [(exn:fail:contract:divide-by-zero? raised) Stdlib.Division_by_zero]
        [(regexp-match? #rx#"^(vector|bytes)-(ref|set!)" message) (vector Stdlib.Invalid_argument #"index out of bounds")]
        [(regexp-match? #rx#"^compare: " message) (vector Stdlib.Invalid_argument message)]
        [else #f]))

(define none 0)
(define (some value) (vector #\u1 value))

(define (same? a b) (or (eq? a b) (and (not (fixnum? a)) (eq? (Stdlib.compare a b) 0))))
