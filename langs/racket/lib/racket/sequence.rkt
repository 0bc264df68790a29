#lang racket/base
;; Operations on any sequence. Those that make a sequence make a stream of a stream.

(require racket/private/check racket/private/folds racket/stream
         (only-in racket/private/derived-sequences transformed))

(provide empty-sequence sequence->list sequence-length sequence-ref sequence-tail sequence-append
         sequence-map sequence-andmap sequence-ormap sequence-for-each sequence-fold
         sequence-count sequence-filter sequence-add-between in-slice in-syntax sequence/c)

(define empty-sequence (in-sequences))

(define (sequence->list source)
  (for/list ([v source]) v))

(define (sequence-length source)
  (check 'sequence-length sequence? source)
  (for/sum ([_ (in-values-sequence source)]) 1))

(define (raise-ended source index)
  (raise-arguments-error 'sequence-ref "sequence ended before index"
                         "index" index
                         "sequence" source))

(define (sequence-ref source index)
  (check 'sequence-ref sequence? source)
  (check 'sequence-ref exact-nonnegative-integer? index)
  (apply values
         (or (for/first ([found (in-values-sequence source)] [at (in-naturals)] #:when (= at index))
               found)
             (raise-ended source index))))

(define (sequence-tail source index)
  (check 'sequence-tail exact-nonnegative-integer? index)
  (if (stream? source)
      (stream-tail source index)
      (transformed 'sequence-tail source
                   (lambda (pull)
                     (for ([_ (in-range index)])
                       (unless (pull) (raise-ended source index)))
                     pull))))

(define (sequence-append . sources)
  (for ([source (in-list sources)])
    (check 'sequence-append sequence? source))
  (apply (if (andmap stream? sources) stream-append in-sequences) sources))

(define (sequence-map f source)
  (check 'sequence-map procedure? f)
  (if (stream? source)
      (stream-map f source)
      (transformed 'sequence-map source
                   (lambda (pull)
                     (lambda ()
                       (let ([found (pull)])
                         (and found (call-with-values (lambda () (apply f found)) list))))))))

(define (sequence-filter keep? source)
  (check 'sequence-filter procedure? keep?)
  (if (stream? source)
      (stream-filter keep? source)
      (transformed 'sequence-filter source
                   (lambda (pull)
                     (define (next)
                       (let ([found (pull)]) (and found (if (apply keep? found) found (next)))))
                     next))))

(define (sequence-add-between source separator)
  (if (stream? source)
      (stream-add-between source separator)
      (transformed 'sequence-add-between source
                   (lambda (pull)
                     (define started? #f)
                     (define waiting #f)
                     (lambda ()
                       (cond [waiting (begin0 waiting (set! waiting #f))]
                             [started? (set! waiting (pull)) (and waiting (list separator))]
                             [else (set! started? #t) (pull)]))))))

(define-folds sequence?
  sequence-andmap sequence-ormap sequence-for-each sequence-count sequence-fold)

(define (in-slice size source)
  (check 'in-slice exact-positive-integer? size)
  (transformed 'in-slice source
               (lambda (pull)
                 (lambda ()
                   (define slice
                     (for*/list ([_ (in-range size)] #:do [(define found (pull))] #:break (not found))
                       (apply values found)))
                   (and (pair? slice) (list slice))))))

(define (in-syntax stx)
  (in-list (or (and (syntax? stx) (syntax->list stx))
               (raise-type-error 'in-syntax "stx-list" stx))))

(define (sequence/c item)
  (lazy-contract 'sequence/c item "a sequence" sequence?
                 (lambda (f source) (if (list? source) (map f source) (sequence-map f source)))))
