#lang racket/base
;; The older names for templates with `~?` and `~@`.

(provide (rename-out [syntax template] [syntax/loc template/loc]
                     [quasisyntax quasitemplate] [quasisyntax/loc quasitemplate/loc]
                     [~? ??] [~@ ?@]))
