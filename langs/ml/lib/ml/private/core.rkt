#lang racket/base
;; Exceptions, comparison and arithmetic. `Stdlib.NAME` is the ml value NAME.

(require racket/flonum)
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

(define (Stdlib.raise exception) (raise exception))
(define (Stdlib.failwith message) (raise (vector Stdlib.Failure message)))
(define (Stdlib.invalid_arg message) (raise (vector Stdlib.Invalid_argument message)))
(define (not-found) (raise (vector Stdlib.Not_found)))

;; Division and indexing are the base language's, and in a typed program only they can fail.
(define (try body handler)
  (with-handlers ([vector? handler]
                  [exn:fail:contract:divide-by-zero? (λ (_) (handler (vector Stdlib.Division_by_zero)))]
                  [out-of-bounds? (λ (_) (handler (vector Stdlib.Invalid_argument #"index out of bounds")))])
    (body)))

(define (out-of-bounds? raised)
  (and (exn:fail:contract? raised) (regexp-match? #rx"^(vector|bytes)-(ref|set!)" (exn-message raised))))

(define none 0)
(define (some value) (vector #\u1 value))

(define (Stdlib.compare a b)
  (cond [(eq? a b) 0]
        [(number? a) (cond [(not (number? b)) -1] [(< a b) -1] [(> a b) 1] [(= a b) 0]
                           [(= a a) 1] [(= b b) -1] [else 0])]
        [(number? b) 1]
        [(bytes? a) (cond [(bytes<? a b) -1] [(bytes=? a b) 0] [else 1])]
        [(or (null? a) (not a)) -1]
        [(or (null? b) (not b)) 1]
        [(pair? a) (let ([order (Stdlib.compare (car a) (car b))])
                     (if (eq? order 0) (Stdlib.compare (cdr a) (cdr b)) order))]
        [(vector? a) (compare-vectors a b)]
        [(char? a) (if (char<? a b) -1 1)]
        [(exception-tag? a) (if (string<? (exception-tag-name a) (exception-tag-name b)) -1 1)]
        [else (Stdlib.invalid_arg #"compare: functional value")]))

;; Constructors of different sizes go by their indices, and arrays by their lengths.
(define (compare-vectors a b)
  (define size (vector-length a))
  (if (eq? size (vector-length b))
      (let next ([index 0])
        (cond [(eq? index size) 0]
              [else (define order (Stdlib.compare (vector-ref a index) (vector-ref b index)))
                    (if (eq? order 0) (next (+ index 1)) order)]))
      (if (and (constructed? a) (constructed? b))
          (Stdlib.compare (vector-ref a 0) (vector-ref b 0))
          (if (< size (vector-length b)) -1 1))))

(define (constructed? block)
  (and (> (vector-length block) 0) (or (char? (vector-ref block 0)) (exception-tag? (vector-ref block 0)))))

(define-syntax-rule (define-comparison name test)
  (define (name a b) (if (and (number? a) (number? b)) (test a b) (test (Stdlib.compare a b) 0))))

(define-comparison Stdlib.= =)
(define-comparison Stdlib.< <)
(define-comparison Stdlib.> >)
(define-comparison Stdlib.<= <=)
(define-comparison Stdlib.>= >=)
(define (Stdlib.<> a b) (not (Stdlib.= a b)))
(define (same? a b) (eq? (Stdlib.compare a b) 0))
(define (Stdlib.min a b) (if (Stdlib.<= a b) a b))
(define (Stdlib.max a b) (if (Stdlib.>= a b) a b))

(define Stdlib.max_int #x3fffffffffffffff)
(define Stdlib.min_int #x-4000000000000000)
(define (unsigned n) (bitwise-and n #x7fffffffffffffff))
(define (wrap n) (+ (unsigned (- n Stdlib.min_int)) Stdlib.min_int))

(define (Stdlib.abs n) (if (< n 0) (wrap (- n)) n))
(define (Stdlib.lsl n count)
  (define shifted (arithmetic-shift n (bitwise-and count 63)))
  (if (fixnum? shifted) shifted (wrap shifted)))
(define (Stdlib.asr n count) (arithmetic-shift n (- (bitwise-and count 63))))
(define (Stdlib.lsr n count) (if (< n 0) (wrap (Stdlib.asr (unsigned n) count)) (Stdlib.asr n count)))
(define (Stdlib.incr cell) (add! cell 1))
(define (Stdlib.decr cell) (add! cell -1))
(define (add! cell step)
  (define sum (+ (vector-ref cell 0) step))
  (vector-set! cell 0 (if (fixnum? sum) sum (wrap sum))))

(define Stdlib.** flexpt)
(define Stdlib.sqrt flsqrt)
(define Stdlib.exp flexp)
(define Stdlib.log fllog)
(define Stdlib.sin flsin)
(define Stdlib.cos flcos)
(define Stdlib.floor flfloor)
(define Stdlib.ceil flceiling)
(define Stdlib.abs_float flabs)
(define Stdlib.float_of_int exact->inexact)
(define (Stdlib.int_of_float x)
  (define whole (if (< -inf.0 x +inf.0) (inexact->exact (truncate x)) 0))
  (if (fixnum? whole) whole (wrap whole)))
