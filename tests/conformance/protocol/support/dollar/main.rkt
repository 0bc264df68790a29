#lang racket/base
;; A meta-language: `$a + b$` is infix in whatever language follows.
(module reader racket/base
  (require syntax/module-reader)
  (provide (rename-out [dollar-read read] [dollar-read-syntax read-syntax] [dollar-get-info get-info]))
  (define (read-infix ch in src line col pos)
    (define items
      (let loop ()
        (regexp-match #px"^\\s*" in)
        (if (regexp-try-match #rx"^[$]" in) '() (cons (read-syntax/recursive src in) (loop)))))
    (let nest ([left (car items)] [rest (cdr items)])
      (if (null? rest) left (nest (list (car rest) left (cadr rest)) (cddr rest)))))
  (define ((extend read) . args)
    (parameterize ([current-readtable (make-readtable (current-readtable) #\$ 'terminating-macro read-infix)])
      (apply read args)))
  (define-values (dollar-read dollar-read-syntax dollar-get-info)
    (make-meta-reader 'dollar "language path" lang-reader-module-paths extend extend values)))
