(module reader syntax/module-reader
  racket/base
  #:wrapper2 (lambda (in read-module)
               (define text (regexp-replace* #rx"<-" (port->string in) "define"))
               (read-module (open-input-string text)))
  #:wrapper1 (lambda (read-body) (parameterize ([read-square-bracket-with-tag #t]) (cons '(define #%brackets vector) (read-body))))
  (require racket/port))
