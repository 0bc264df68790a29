#lang racket/base
;; Joining byte strings.

(require racket/private/check)

(provide bytes-append* bytes-join)

(define (bytes-append* first . rest)
  (apply bytes-append (apply list* first rest)))

(define (bytes-join parts separator)
  (unless (and (list? parts) (andmap bytes? parts))
    (raise-argument-error 'bytes-join "(listof bytes?)" parts))
  (check 'bytes-join bytes? separator)
  (if (null? parts)
      #""
      (bytes-append* (cdr (foldr (lambda (part rest) (list* separator part rest)) '() parts)))))
