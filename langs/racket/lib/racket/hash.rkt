#lang racket/base
;; Unions and intersections of hash tables.

(require racket/private/check)

(provide hash-union hash-union! hash-intersect)

;; The procedure that merges two values of one key, as the keyword arguments ask.
(define (merger who combine combine/key)
  (cond [combine/key]
        [combine (lambda (key old new) (combine old new))]
        [else (lambda (key old new)
                (error who "duplicate values for key ~e: ~e and ~e" key old new))]))

(define (merged table key value merge)
  (if (hash-has-key? table key) (merge key (hash-ref table key) value) value))

(define (check-tables who first mutable? others)
  (unless (and (hash? first) (eq? mutable? (not (immutable? first))))
    (raise-argument-error who
                          (if mutable? "(and/c hash? (not/c immutable?))" "(and/c hash? immutable?)")
                          first))
  (for ([other (in-list others)])
    (check who hash? other)))

(define (hash-union first #:combine [combine #f] #:combine/key [combine/key #f] . others)
  (check-tables 'hash-union first #f others)
  (define merge (merger 'hash-union combine combine/key))
  (for*/fold ([result first]) ([other (in-list others)] [(key value) (in-hash other)])
    (hash-set result key (merged result key value merge))))

(define (hash-union! first #:combine [combine #f] #:combine/key [combine/key #f] . others)
  (check-tables 'hash-union! first #t others)
  (define merge (merger 'hash-union! combine combine/key))
  (for* ([other (in-list others)] [(key value) (in-hash other)])
    (hash-set! first key (merged first key value merge))))

(define (hash-intersect first #:combine [combine #f] #:combine/key [combine/key #f] . others)
  (check-tables 'hash-intersect first #f others)
  (define merge (merger 'hash-intersect combine combine/key))
  (for/fold ([result (hash-clear first)])
            ([(key value) (in-hash first)]
             #:when (andmap (lambda (other) (hash-has-key? other key)) others))
    (hash-set result key (for/fold ([value value]) ([other (in-list others)])
                           (merge key value (hash-ref other key))))))
