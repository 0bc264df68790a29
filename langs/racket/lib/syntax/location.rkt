#lang racket/base
;; The source location of a form, as a run-time value.

(require syntax/srcloc)

(provide quote-srcloc quote-srcloc-string quote-srcloc-prefix quote-source-file quote-line-number
         quote-column-number quote-character-position quote-character-span)

(define-syntax-rule (define-quoters [name convert] ...)
  (begin
    (define-syntax (name stx)
      (syntax-case stx ()
        [(_) #`(name #,stx)]
        [(_ form) #`(convert (quote-syntax #,(datum->syntax #f 'here #'form)))]))
    ...))

(define-quoters
  [quote-srcloc build-source-location]
  [quote-srcloc-string source-location->string]
  [quote-srcloc-prefix source-location->prefix]
  [quote-source-file source-location-source]
  [quote-line-number source-location-line]
  [quote-column-number source-location-column]
  [quote-character-position source-location-position]
  [quote-character-span source-location-span])
