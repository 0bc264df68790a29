#lang racket/base
;; Reads `<:name<text>>`, and runs the expander of such a quotation.

(require syntax/readerr)
(provide make-quotation-readtable quotation-transformer)

(define (make-quotation-readtable)
  (define outer (current-readtable))
  (define (read-angle char port [source #f] [line #f] [column #f] [position #f])
    (define opener (regexp-try-match #px"^:([^][\\s(){}\"<>]+)<" port))
    (if opener
        (read-quotation (string->symbol (bytes->string/utf-8 (cadr opener))) port source line column position)
        (read-syntax/recursive source port char outer)))
  (make-readtable outer #\< 'non-terminating-macro read-angle))

(define (read-quotation name port source line column position)
  (define (located datum line column position)
    (define-values (_line _column end) (port-next-location port))
    (datum->syntax #f datum (vector source line column position (and position end (- end position)))))
  (define head (located name line column position))
  (define-values (text-line text-column text-position) (port-next-location port))
  (define text (open-output-bytes))
  (let more ([depth 1])
    (define piece (regexp-try-match #px"^(?:\\\\([<>])|(<<|<:[^][\\s(){}\"<>]+<)|(>>)|[^<>\\\\]+|.)" port))
    (unless piece (raise-read-eof-error "Unterminated quotation" source line column position 1))
    (define next (cond [(caddr piece) (+ depth 1)] [(cadddr piece) (- depth 1)] [else depth]))
    (unless (zero? next)
      (write-bytes (or (cadr piece) (car piece)) text)
      (more next)))
  (located (list head (located (regexp-replace* #rx"\r\n" (get-output-string text) "\n") text-line text-column text-position)) line column position))

(define ((quotation-transformer expander) usage)
  (define parts (syntax->list usage))
  (unless (and parts (= (length parts) 2) (string? (syntax-e (cadr parts))))
    (raise-syntax-error #f "expected a quotation, as in <:name<text>>" usage))
  (define result (expander (cadr parts)))
  (cond [(syntax? result) result]
        [(string? result) (datum->syntax (cadr parts) (read-result result usage) usage)]
        [else (raise-syntax-error #f (format "the expander gave ~e, which is neither text nor syntax" result) usage)]))

;; The one datum in a text, which may hold further quotations.
(define (read-result text usage)
  (define port (open-input-string text))
  (define data
    (with-handlers ([exn:fail:read? (λ (_) '())])
      (parameterize ([current-readtable (make-quotation-readtable)])
        (for/list ([datum (in-port read port)]) datum))))
  (unless (= (length data) 1)
    (raise-syntax-error #f (format "the expander gave ~s, which is not one datum" text) usage))
  (car data))
