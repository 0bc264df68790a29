#lang racket/kernel
;; The procedures that depend on a locale. Every locale is UTF-8, ordered by code point.

(provide current-locale locale-string-encoding
         (rename-out [string->bytes/utf-8 string->bytes/locale]
                     [bytes->string/utf-8 bytes->string/locale]
                     [string-upcase string-locale-upcase]
                     [string-downcase string-locale-downcase]
                     [string=? string-locale=?]
                     [string<? string-locale<?]
                     [string>? string-locale>?]
                     [string-ci=? string-locale-ci=?]
                     [string-ci<? string-locale-ci<?]
                     [string-ci>? string-locale-ci>?]))

(define current-locale (make-parameter ""))

(define (locale-string-encoding) "UTF-8")
