#lang racket/kernel
;; The procedures on strings and regexps that take keywords or call back.

(require racket/private/check racket/private/traverse)

(provide build-string regexp-match* regexp-match-positions* regexp-match-peek-positions*
         regexp-replaces)

(define (build-string length make-char)
  (check 'build-string exact-nonnegative-integer? length)
  (unless (accepts? make-char 1)
    (raise-argument-error 'build-string "(exact-nonnegative-integer? . -> . char?)" make-char))
  (define text (make-string length))
  (let loop ([at 0])
    (when (< at length)
      (string-set! text at (make-char at))
      (loop (+ at 1))))
  text)

(define (regexp-match* pattern input [start 0] [end #f] [prefix #""]
                       #:match-select [select car] #:gap-select? [gaps? #f])
  (define (find groups?)
    (%regexp-match-all 'regexp-match* pattern input start end prefix #f groups? gaps? #f))
  (cond
    [(eq? select car) (find #f)]
    [(procedure? select) (map (lambda (piece) (if (pair? piece) (select piece) piece)) (find #t))]
    [select (raise-argument-error 'regexp-match* "(or/c procedure? #f)" select)]
    [gaps? (regexp-split pattern input start end prefix)]
    [else
     (raise-arguments-error 'regexp-match*
                            "one of `match-select' or `gap-select' must be non-#f")]))

(define-syntax-rule (define-match-positions* name peek?)
  (define (name pattern input [start 0] [end #f] [prefix #""] #:match-select [select car])
    (check 'name procedure? select)
    (define groups? (not (eq? select car)))
    (define matches (%regexp-match-all 'name pattern input start end prefix #t groups? #f peek?))
    (if groups? (map select matches) matches)))

(define-match-positions* regexp-match-positions* #f)
(define-match-positions* regexp-match-peek-positions* #t)

(define (regexp-replaces input replacements)
  (foldl (lambda (replacement text) (regexp-replace* (car replacement) text (cadr replacement)))
         input
         replacements))
