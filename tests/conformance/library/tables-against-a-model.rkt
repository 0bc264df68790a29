;; Every kind of table agrees with a list of pairs over a run of pseudo-random changes.
#lang racket/base
(require racket/list)
(struct coarse (n)
  #:property prop:equal+hash
  (list (lambda (a b recur) (= (coarse-n a) (coarse-n b)))
        (lambda (a recur) (modulo (coarse-n a) 3))
        (lambda (a recur) 0)))
(define (agrees? table key-of)
  (for/fold ([table table] [model '()] [seed 7] #:result (same? table model)) ([step 600])
    (define key (key-of (modulo seed 47)))
    (define others (filter-not (lambda (entry) (equal? (car entry) key)) model))
    (define next (modulo (* seed 48271) 2147483647))
    (unless (equal? (hash-ref table key #f) (cond [(assoc key model) => cdr] [else #f]))
      (error 'agrees? "differs at step ~a" step))
    (cond [(zero? (modulo (quotient seed 47) 3))
           (values (change table hash-remove hash-remove! key) others next)]
          [else (values (change table hash-set hash-set! key step) (cons (cons key step) others) next)])))
(define (change table persistent in-place . arguments)
  (cond [(immutable? table) (apply persistent table arguments)]
        [else (apply in-place table arguments) table]))
(define (same? table model)
  (and (equal? table (if (immutable? table) (make-immutable-hash model) (make-hash model)))
       (equal? (sort (hash-values table) <) (sort (map cdr model) <))
       (= (hash-count table)
          (for/sum ([(key value) (in-hash table)]) 1)
          (let count ([at (hash-iterate-first table)])
            (if at (add1 (count (hash-iterate-next table at))) 0)))))
(for/list ([key-of (list values
                         (lambda (n) (* (- n 20) (expt 2 40)))
                         (lambda (n) (expt 3 (+ n 40)))
                         number->string
                         (lambda (n) (list n (vector (/ n 2.0))))
                         (lambda (n) (hash n 'x))
                         coarse
                         (lambda (n) (list (coarse n))))])
  (list (agrees? (hash) key-of) (agrees? (make-hash) key-of)))
