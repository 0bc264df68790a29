;; Whatever the pattern, a port that yields one byte at a time matches as the whole text does.
#lang racket/base
(random-seed 11)
(define (pick . choices) (list-ref choices (random (length choices))))

(define (pattern depth)
  (define (part) (pattern (sub1 depth)))
  (case (random (if (zero? depth) 2 6))
    [(0) (pick "a" "b" "ab" "." "[^a]" "\\w")]
    [(1) (pick "a" " " "^" "$" "\\b" "(?m:$)" "(?<=a)")]
    [(2) (string-append (part) (part))]
    [(3) (format "(~a|~a)" (part) (part))]
    [(4) (format "(?:[ab]~a)~a" (part) (pick "*" "+" "?" "*?" "{1,2}"))]
    [else (format "(?~a~a)" (pick "=" "!" ">") (part))]))

(define (trickle bytes)
  (define source (open-input-bytes bytes))
  (make-input-port 'trickle (lambda (buffer) (read-bytes! buffer source 0 1)) #f void))

(for/fold ([matched 0] [differing '()]) ([_ (in-range 300)])
  (define regexp (pregexp (pattern 3)))
  (define text (list->bytes (for/list ([_ (random 9)]) (pick 97 97 98 32 10))))
  (define whole (regexp-match-positions regexp text))
  (values (if whole (add1 matched) matched)
          (if (equal? whole (regexp-match-positions regexp (trickle text)))
              differing
              (cons (list regexp text) differing))))
