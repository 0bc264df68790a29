#lang racket/base
;; JSON as Racket data: objects are `hasheq` tables with symbols for keys, and arrays are lists.

(provide json-null jsexpr? read-json write-json
         string->jsexpr bytes->jsexpr jsexpr->string jsexpr->bytes)

(define json-null (make-parameter 'null))

(define (json-number? value)
  (or (exact-integer? value) (and (flonum? value) (< -inf.0 value +inf.0))))

(define (jsexpr? value #:null [null (json-null)])
  (let valid? ([value value])
    (or (eq? value null) (boolean? value) (string? value) (json-number? value)
        (and (list? value) (andmap valid? value))
        (and (hash? value)
             (for/and ([(key item) (in-hash value)]) (and (symbol? key) (valid? item)))))))

;; Writing

(define (write-json value [out (current-output-port)]
                    #:null [null (json-null)] #:encode [encode 'control])
  (emit 'write-json value out null encode))

(define (jsexpr->string value #:null [null (json-null)] #:encode [encode 'control])
  (define out (open-output-string))
  (emit 'jsexpr->string value out null encode)
  (get-output-string out))

(define (jsexpr->bytes value #:null [null (json-null)] #:encode [encode 'control])
  (define out (open-output-bytes))
  (emit 'jsexpr->bytes value out null encode)
  (get-output-bytes out))

(define (emit who value out null encode)
  (define (emit-between open items emit-item close)
    (write-char open out)
    (unless (null? items)
      (emit-item (car items))
      (for ([item (in-list (cdr items))])
        (write-char #\, out)
        (emit-item item)))
    (write-char close out))
  (define (emit-entry entry)
    (emit-string (symbol->string (car entry)) out encode)
    (write-char #\: out)
    (emit-value (cdr entry)))
  (define (entries table)
    (for ([key (in-hash-keys table)] #:unless (symbol? key))
      (raise-type-error who "legal JSON key value" key))
    (sort (hash->list table) symbol<? #:key car))
  (define (emit-value value)
    (cond
      [(json-number? value) (write value out)]
      [(eq? value null) (display "null" out)]
      [(boolean? value) (display (if value "true" "false") out)]
      [(string? value) (emit-string value out encode)]
      [(list? value) (emit-between #\[ value emit-value #\])]
      [(hash? value) (emit-between #\{ (entries value) emit-entry #\})]
      [else (raise-type-error who "legal JSON value" value)]))
  (emit-value value))

(define (emit-string string out encode)
  (define (emit-unit code)
    (display "\\u" out)
    (write-string (number->string (+ #x10000 code) 16) out 1))
  (write-char #\" out)
  (for ([char (in-string string)])
    (define code (char->integer char))
    (cond
      [(and (<= 32 code) (if (eq? encode 'all) (< code 127) (not (= code 127))))
       (when (or (eq? char #\") (eq? char #\\)) (write-char #\\ out))
       (write-char char out)]
      [(assv code '((8 . "\\b") (9 . "\\t") (10 . "\\n") (12 . "\\f") (13 . "\\r")))
       => (lambda (escape) (display (cdr escape) out))]
      [(< code #x10000) (emit-unit code)]
      [else (emit-unit (+ #xD800 (quotient (- code #x10000) #x400)))
            (emit-unit (+ #xDC00 (remainder code #x400)))]))
  (write-char #\" out))

;; Reading

(define (read-json [in (current-input-port)] #:null [null (json-null)])
  (parse 'read-json in null))

(define (string->jsexpr string #:null [null (json-null)])
  (unless (string? string) (raise-type-error 'string->jsexpr "string" string))
  (parse 'string->jsexpr (open-input-string string) null))

(define (bytes->jsexpr bytes #:null [null (json-null)])
  (unless (bytes? bytes) (raise-type-error 'bytes->jsexpr "bytes" bytes))
  (parse 'bytes->jsexpr (open-input-bytes bytes) null))

(define (parse who in null)
  (define (fail message [make exn:fail:read])
    (define-values (line column position) (port-next-location in))
    (define place (srcloc (object-name in) line column position #f))
    (raise (make (format "~a: ~a: ~a" (srcloc->string place) who message)
                 (current-continuation-marks)
                 (list place))))
  (define (bad-input [taken #""])
    (define rest (peek-bytes (error-print-width) 0 in))
    (if (eof-object? rest)
        (fail "unexpected end-of-file" exn:fail:read:eof)
        (fail (format "bad input starting ~e" (bytes-append taken rest)))))
  (define (next)
    (define char (peek-char in))
    (cond
      [(and (char? char) (char-whitespace? char)) (read-char in) (next)]
      [else char]))
  (define (eat? char) (and (eq? (peek-char in) char) (read-char in)))
  (define (digit? char) (and (char? char) (char<=? #\0 char #\9)))

  (define (value)
    (case (next)
      [(#\") (read-char in) (string-rest)]
      [(#\[) (items #\] "array" value)]
      [(#\{) (make-immutable-hasheq (items #\} "object" entry))]
      [(#\t) (word #"true" #t)]
      [(#\f) (word #"false" #f)]
      [(#\n) (word #"null" null)]
      [else (number)]))
  (define (word spelling meaning)
    (for ([byte (in-bytes spelling)] [taken (in-naturals)])
      (if (eqv? (peek-byte in) byte) (read-byte in) (bad-input (subbytes spelling 0 taken))))
    (define after (peek-char in))
    (when (and (char? after) (or (char-alphabetic? after) (digit? after) (eq? after #\_)))
      (bad-input spelling))
    meaning)
  (define (items close kind item)
    (read-char in)
    (let loop ([found (if (eq? (next) close) '() (list (item)))])
      (next)
      (cond
        [(eat? close) (reverse found)]
        [(eat? #\,) (loop (cons (item) found))]
        [else (fail (format "error while parsing a json ~a" kind))])))
  (define (entry)
    (define key (value))
    (unless (string? key) (fail "non-string value used for json object key"))
    (next)
    (unless (eat? #\:) (fail "error while parsing a json object pair"))
    (cons (string->symbol key) (value)))

  ;; Each of these adds characters to those found so far, last first.
  (define (digits found)
    (unless (digit? (peek-char in)) (bad-input (string->bytes/utf-8 (text found))))
    (let loop ([found found])
      (if (digit? (peek-char in)) (loop (cons (read-char in) found)) found)))
  (define (optional chars found then)
    (if (memq (peek-char in) chars) (then (cons (read-char in) found)) found))
  (define (number)
    (define whole (digits (optional '(#\-) '() values)))
    (define (exponent found) (digits (optional '(#\+ #\-) found values)))
    (string->number (text (optional '(#\e #\E) (optional '(#\.) whole digits) exponent))))
  (define (text found) (list->string (reverse found)))

  (define (string-rest)
    (let loop ([found '()])
      (define char (read-char in))
      (cond
        [(eq? char #\") (text found)]
        [(eq? char #\\) (loop (cons (escape (read-char in)) found))]
        [(eof-object? char) (fail "unterminated string")]
        [else (loop (cons char found))])))
  (define (escape char)
    (case char
      [(#\" #\\ #\/) char]
      [(#\b) #\backspace]
      [(#\t) #\tab]
      [(#\n) #\newline]
      [(#\f) #\page]
      [(#\r) #\return]
      [(#\u) (integer->char (code-point))]
      [else (fail (format "bad string escape: \"~a\"" char))]))
  (define (unit)
    (define found (regexp-try-match #px#"^[[:xdigit:]]{4}" in))
    (unless found (fail "bad string \\u escape"))
    (string->number (bytes->string/latin-1 (car found)) 16))
  (define (code-point)
    (define high (unit))
    (define low (and (<= #xD800 high #xDBFF) (eat? #\\) (eat? #\u) (unit)))
    (cond
      [(not (<= #xD800 high #xDFFF)) high]
      [(and low (<= #xDC00 low #xDFFF)) (+ #x10000 (* (- high #xD800) #x400) (- low #xDC00))]
      [else (fail "bad string \\u escape, missing second half of a UTF-16 pair")]))

  (if (eof-object? (next)) eof (value)))
