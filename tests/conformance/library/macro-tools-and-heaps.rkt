#lang racket
(require racket/exn syntax/macro-testing syntax/modread compatibility/defmacro data/heap)

(displayln (exn->string 'oops))
(displayln (regexp-match? #rx"^boom" (exn->string (exn:fail "boom" (current-continuation-marks)))))

(define-syntax (one-name stx)
  (syntax-case stx ()
    [(_ x) (identifier? #'x) #''x]
    [_ (raise-syntax-error #f "expected a name" stx)]))
(convert-syntax-error (one-name a))
(with-handlers ([exn:fail:syntax? exn-message]) (convert-syntax-error (one-name 1)))
(with-handlers ([exn:fail:syntax? (λ (e) 'unbound)]) (convert-compile-time-error (+ 1 nowhere)))
(define-syntax seven 7)
(phase1-eval (list (syntax-local-value #'seven)))

(with-module-reading-parameterization (λ () (caddr (read (open-input-string "#lang racket/base 1")))))

(define-macro (aif test yes no) `(let ([it ,test]) (if it ,yes ,no)))
(defmacro twice (form) `(begin ,form ,form))
(twice (aif (memv 2 '(1 2 3)) it 'none))

(define h (make-heap <=))
(heap-add-all! h (for/list ([i 40]) (modulo (* i 17) 23)))
(heap-remove! h 5)
(heap-remove-min! h)
(list (heap-count h) (heap-min h) (heap->vector h))
(for/list ([x (in-heap/consume! h)] #:when (> x 19)) x)
(with-handlers ([exn:fail? exn-message]) (heap-min h))
(let ([v (vector "b" "c" "a")]) (heap-sort! v string<=?) v)

(parameterize ([current-namespace (make-base-namespace)]) (eval (compile '(let ([x 2]) (* x x)))))
