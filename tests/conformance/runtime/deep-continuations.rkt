#lang racket/base
;; Continuations that are captured again and again far down a recursion.
(require racket/generator)

(define depth 3000)

(define descent
  (generator ()
    (let down ([n depth])
      (cond [(zero? n) (values 0 0)]
            [else (yield n)
                  (define-values (sum count) (down (sub1 n)))
                  (yield (- n))
                  (values (+ sum n) (add1 count))]))))
(for/sum ([i (* 2 depth)]) (* i (descent)))
(descent)

;; One continuation returns three times, through marks, parameters and winders.
(define level (make-parameter 0))
(define entries 0)
(define saved #f)
(define (nest n)
  (cond [(zero? n) (let/cc k (set! saved k) 0)]
        [(zero? (modulo n 1000))
         (dynamic-wind (λ () (set! entries (add1 entries))) (λ () (+ 1 (nest (sub1 n)))) void)]
        [(zero? (modulo n 700)) (parameterize ([level n]) (+ (nest (sub1 n)) (level)))]
        [(zero? (modulo n 30))
         (+ 1 (with-continuation-mark 'at n
                (let/cc ignored
                  (with-continuation-mark 'at (- n)
                    (+ (nest (sub1 n)) (length (marks)))))))]
        [else (+ (let/cc ignored 1) (nest (sub1 n)))]))
(define (marks) (continuation-mark-set->list (current-continuation-marks) 'at))
(let ([results '()])
  (let ([result (nest depth)])
    (set! results (cons result results)))
  (if (< (length results) 3) (saved (length results)) (list results entries)))

;; A composable one goes on top of itself.
(define tag (make-continuation-prompt-tag))
(define add-depth
  (call-with-continuation-prompt
   (λ ()
     (let down ([n depth])
       (if (zero? n)
           ((call-with-composable-continuation (λ (k) (abort-current-continuation tag k)) tag))
           (add1 (down (sub1 n))))))
   tag values))
(add-depth (λ () (add-depth (λ () (add-depth (λ () 1))))))
(with-handlers ([exn:fail:contract:arity? (λ (e) 'too-many)]) (add-depth (λ () (values 1 2))))
