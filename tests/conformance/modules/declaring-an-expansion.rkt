#lang racket/base
;; The full expansion of a module can be declared in its place.
(current-namespace (make-base-namespace))

(eval (expand '(module counting racket
                 (provide count-to (struct-out tally))
                 (struct tally (total) #:transparent)
                 (define (sum n #:step [step 1]) (for/sum ([i n]) step))
                 (define-syntax-rule (count-to n) (tally (sum n #:step 2)))
                 (module+ main (sum 2)))))
(eval '(require 'counting (submod 'counting main)))
(eval '(count-to 3))
