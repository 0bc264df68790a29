#lang racket/base
;; Parser combinators over a string, with keyword arguments and a contract at the boundary.
(require racket/contract racket/list racket/string)

(struct success (value position))

(define ((satisfy ok?) text at)
  (and (< at (string-length text))
       (ok? (string-ref text at))
       (success (string-ref text at) (add1 at))))
(define (one c) (satisfy (lambda (other) (char=? c other))))
(define ((either . parsers) text at) (for/or ([p (in-list parsers)]) (p text at)))
(define ((series #:combine [combine list] . parsers) text at)
  (let loop ([parsers parsers] [at at] [found '()])
    (if (empty? parsers)
        (success (apply combine (reverse found)) at)
        (let ([result ((first parsers) text at)])
          (and result
               (loop (rest parsers) (success-position result) (cons (success-value result) found)))))))
(define ((many p #:least [least 0]) text at)
  (let loop ([at at] [found '()])
    (cond [(p text at) => (lambda (r) (loop (success-position r) (cons (success-value r) found)))]
          [else (and (>= (length found) least) (success (reverse found) at))])))

(define (chain operand sign operation)
  (series operand (many (series (one sign) operand #:combine (lambda (_ n) n)))
          #:combine (lambda (n more) (modulo (foldl operation n more) 1000003))))
(define number
  (series (many (satisfy char-numeric?) #:least 1)
          #:combine (lambda (digits) (string->number (list->string digits)))))
(define factor
  (either number
          (series (one #\() (lambda (text at) (sum text at)) (one #\)) #:combine (lambda (_ n __) n))))
(define sum (chain (chain factor #\* *) #\+ +))

(define/contract (calculate text)
  (-> string? exact-nonnegative-integer?)
  (success-value (sum text 0)))

(define (expression depth seed)
  (if (zero? depth)
      (number->string (modulo (* seed 7919) 1000))
      (string-join (for/list ([i 3]) (expression (sub1 depth) (+ (* seed 3) i)))
                   (if (even? (+ seed depth)) "+" "*")
                   #:before-first "(" #:after-last ")")))

(define texts (for/list ([seed 100]) (expression 4 seed)))
(for*/sum ([_ 100] [text texts]) (calculate text))
