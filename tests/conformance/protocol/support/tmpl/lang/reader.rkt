#lang s-exp syntax/module-reader
#:language 'tmpl/expander
#:read read-inside
#:read-syntax read-syntax-inside
#:whole-body-readers? #t
#:info (lambda (key default next) (if (eq? key 'color) 'blue (next key default)))
(require (only-in scribble/reader read-inside read-syntax-inside))
