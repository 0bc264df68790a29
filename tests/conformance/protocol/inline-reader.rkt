;; #reader in the middle of a module, #lang inside read, and what a language says of itself.
#lang racket/base
'(1 #reader"support/five.rkt"234567 8)
#reader scribble/reader @list{a @(+ 1 2)}
(define (read-module text)
  (parameterize ([read-accept-reader #t]) (syntax->datum (read-syntax 'text (open-input-string text)))))
(read-module "#lang racket/base\n(define x 1) x")
(read-module "#lang s-exp racket/base 1")
(read-module "#lang at-exp racket @f{x}")
(read-module "#lang tmpl hello @name")
(parameterize ([current-namespace (make-base-namespace)])
  (eval (read-module "#lang dollar racket/base (provide n) (define n $6 * 7$)"))
  (dynamic-require ''anonymous-module 'n))
(let ([info (read-language (open-input-string ";; c\n#lang tmpl text"))]) (list (info 'color #f) (info 'other 'none)))
(read-language (open-input-string "(no language)") (lambda () 'none))
