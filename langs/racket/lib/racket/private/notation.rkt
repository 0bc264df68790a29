#lang racket/base
;; `~r`: numbers in positional or exponential notation, in any base.

(require '#%internal racket/private/check racket/private/padding)

(provide ~r)

(define (~r x
            #:sign [sign #f]
            #:base [base 10]
            #:precision [precision 6]
            #:notation [notation 'positional]
            #:format-exponent [format-exponent #f]
            #:min-width [min-width 1]
            #:pad-string [padding " "]
            #:groups [groups '(3)]
            #:group-sep [group-separator ""]
            #:decimal-sep [point "."])
  (check '~r rational? x)
  (check '~r exact-positive-integer? min-width)
  (check '~r string? group-separator point)
  (unless (and (list? groups) (pair? groups) (andmap exact-positive-integer? groups))
    (raise-argument-error '~r "(non-empty-listof exact-positive-integer?)" groups))
  (define-values (radix upper?)
    (untag base 'up radix? "(or/c (integer-in 2 36) (list/c 'up (integer-in 2 36)))"))
  (define-values (places fixed?)
    (untag precision '= exact-nonnegative-integer? "(or/c natural? (list/c '= natural?))"))
  (define scale (expt radix places))

  (define (digits n)
    (if upper? (string-upcase (%digits n radix)) (%digits n radix)))

  ;; Spells a number that has been multiplied by `scale` and rounded.
  (define (spell scaled)
    (define-values (whole fraction) (quotient/remainder scaled scale))
    (define all-places (substring (digits (+ scale fraction)) 1))
    (define shown (if fixed? all-places (without-trailing-zeros all-places)))
    (string-append (group (digits whole) (reverse groups) group-separator)
                   (if (or fixed? (positive? fraction)) point "")
                   shown))

  (define size (abs x))
  (define body
    (case (if (procedure? notation) (notation x) notation)
      [(positional)
       (define whole (floor size))
       (spell (+ (* (inexact->exact whole) scale) (round-half-up (* (- size whole) scale))))]
      [(exponential)
       (define-values (scaled exponent) (normalize (inexact->exact size) radix scale))
       (string-append (spell scaled) (spell-exponent exponent radix format-exponent))]
      [else (raise-argument-error '~r "(or/c 'positional 'exponential procedure?)" notation)]))
  (define-values (before after) (indicators sign x))
  (string-append before (pad '~r body min-width 'right padding padding) after))

(define (radix? v)
  (and (exact-integer? v) (<= 2 v 36)))

;; The value in an argument that is `value` or `(tag value)`, and whether it has the tag.
(define (untag argument tag valid? expected)
  (cond
    [(valid? argument) (values argument #f)]
    [(and (list? argument) (= (length argument) 2)
          (eq? (car argument) tag) (valid? (cadr argument)))
     (values (cadr argument) #t)]
    [else (raise-argument-error '~r expected argument)]))

(define (round-half-up x)
  (inexact->exact (floor (+ x 1/2))))

(define (without-trailing-zeros text)
  (let loop ([end (string-length text)])
    (if (and (> end 0) (char=? (string-ref text (- end 1)) #\0))
        (loop (- end 1))
        (substring text 0 end))))

;; Separates digits into groups, whose `sizes` start from the right. The last size repeats.
(define (group digits sizes separator)
  (let loop ([end (string-length digits)] [sizes sizes] [done '()])
    (define start (max 0 (- end (car sizes))))
    (define groups (cons (substring digits start end) done))
    (if (zero? start)
        (%string-join groups separator)
        (loop start (if (null? (cdr sizes)) sizes (cdr sizes)) groups))))

;; The significand of an exact number, times `scale` and rounded, and its exponent.
(define (normalize size radix scale)
  (define exponent (if (zero? size) 0 (%floor-log size radix)))
  (define scaled (round-half-up (/ (* size scale) (expt radix exponent))))
  (if (= scaled (* radix scale))
      (values scale (+ exponent 1))
      (values scaled exponent)))

(define (spell-exponent exponent radix format-exponent)
  (if (procedure? format-exponent)
      (format-exponent exponent)
      (string-append (or format-exponent (if (= radix 10) "e" (format "*~a^" radix)))
                     (if (negative? exponent) "-" "+")
                     (if (< (abs exponent) 10) "0" "")
                     (number->string (abs exponent)))))

;; What goes before and after a number to show its sign.
(define (indicators sign x)
  (define table
    (case sign
      [(#f) '("" "" "-")]
      [(+) '("+" "" "-")]
      [(++) '("+" "+" "-")]
      [(parens) '("" "" ("(" ")"))]
      [else sign]))
  (unless (and (list? table) (= (length table) 3))
    (raise-argument-error '~r "(or/c #f '+ '++ 'parens (list/c any/c any/c any/c))" sign))
  (define indicator
    (cond
      [(or (negative? x) (eqv? x -0.0)) (caddr table)]
      [(zero? x) (cadr table)]
      [else (car table)]))
  (if (string? indicator) (values indicator "") (apply values indicator)))
