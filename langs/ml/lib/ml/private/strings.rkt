#lang racket/base
;; The modules String, Char and Buffer, conversions, and input and output.

(require ml/private/core ml/private/sequences ml/private/text)
(provide (all-defined-out))

(define (widen text) (bytes->string/latin-1 text))
(define (narrow text) (string->bytes/latin-1 text))

(define Stdlib.^ bytes-append)
(define (String.make n char) (make-bytes (checked-size #"Bytes.create" n) char))
(define (String.init n f)
  (define text (String.make n 0))
  (for ([i (in-range n)]) (bytes-set! text i (f i)))
  text)
(define (String.sub text start count)
  (check-range #"String.sub / Bytes.sub" (bytes-length text) start count)
  (subbytes text start (+ start count)))
(define (String.concat separator texts)
  (if (null? texts) #"" (apply bytes-append (cdr (List.concat_map (λ (text) (list separator text)) texts)))))
(define (String.iter f text) (for ([char (in-bytes text)]) (f char)))
(define (String.map f text) (String.init (bytes-length text) (λ (i) (f (bytes-ref text i)))))
(define (position text start char)
  (and (< start (bytes-length text))
       (if (eq? (bytes-ref text start) char) start (position text (+ start 1) char))))
(define (String.contains text char) (and (position text 0 char) #t))
(define (String.index text char) (String.index_from text 0 char))
(define (String.index_opt text char) (cond [(position text 0 char) => some] [else none]))
(define (String.index_from text start char)
  (check-range #"String.index_from / Bytes.index_from" (bytes-length text) start 0)
  (or (position text start char) (not-found)))
(define (String.split_on_char char text)
  (let from ([start 0])
    (define end (position text start char))
    (if end (cons (subbytes text start end) (from (+ end 1))) (list (subbytes text start)))))
(define (blank? char) (memq char '(32 9 10 12 13)))
(define (String.trim text)
  (let trim ([start 0] [end (bytes-length text)])
    (cond [(= start end) #""]
          [(blank? (bytes-ref text start)) (trim (+ start 1) end)]
          [(blank? (bytes-ref text (- end 1))) (trim start (- end 1))]
          [else (subbytes text start end)])))
(define (String.escaped text) (narrow (escape (widen text) #\")))
(define (String.uppercase_ascii text) (String.map (λ (char) (if (<= 97 char 122) (- char 32) char)) text))
(define (String.lowercase_ascii text) (String.map (λ (char) (if (<= 65 char 90) (+ char 32) char)) text))
(define (Char.chr code) (if (byte? code) code (Stdlib.invalid_arg #"Char.chr")))

(define (Buffer.create _) (open-output-bytes))
(define (Buffer.add_char buffer char) (write-byte char buffer))
(define (Buffer.add_string buffer text) (void (write-bytes text buffer)))
(define (Buffer.contents buffer) (get-output-bytes buffer))
(define (Buffer.length buffer) (file-position buffer))
(define (Buffer.clear buffer) (void (get-output-bytes buffer #t)))

(define (Stdlib.string_of_int n) (narrow (number->string n)))
(define (Stdlib.string_of_bool truth) (if truth #"true" #"false"))
(define (with-point digits) (if (regexp-match? #rx"^[-0-9]*$" digits) (string-append digits ".") digits))
(define (Stdlib.string_of_float x) (narrow (with-point (format-float #\g 12 x))))
(define (Stdlib.int_of_string text) (or (parse-int (widen text)) (Stdlib.failwith #"int_of_string")))
(define (Stdlib.int_of_string_opt text) (cond [(parse-int (widen text)) => some] [else none]))
(define (Stdlib.float_of_string text) (or (parse-float (widen text)) (Stdlib.failwith #"float_of_string")))

(define (Stdlib.print_string text) (void (write-bytes text)))
(define (Stdlib.print_endline text) (write-bytes text) (newline))
(define (Stdlib.print_int n) (display n))
(define (Stdlib.print_float x) (Stdlib.print_string (Stdlib.string_of_float x)))
(define (Stdlib.print_char char) (write-byte char))
(define (Stdlib.print_newline _) (newline))
(define (print-error text) (void (write-bytes text (current-error-port))))
(define (Stdlib.prerr_endline text) (print-error (bytes-append text #"\n")))
(define (Stdlib.read_line _)
  (flush-output)
  (define line (read-bytes-line))
  (if (bytes? line) line (raise (vector Stdlib.End_of_file))))

;; One conversion of a format.
(define (convert letter flags width precision value)
  (define (flag? char) (for/or ([flag (in-string flags)]) (eq? flag char)))
  (define (padding char . texts) (make-bytes (max 0 (- width (apply + (map bytes-length texts)))) char))
  (define (justify text)
    (cond [(eq? width 0) text]
          [(flag? #\-) (bytes-append text (padding 32 text))]
          [else (bytes-append (padding 32 text) text)]))
  (define (number negative? digits zeros?)
    (define sign (cond [negative? #"-"] [(flag? #\+) #"+"] [(flag? #\space) #" "] [else #""]))
    (justify (bytes-append sign (if (and zeros? (flag? #\0) (not (flag? #\-))) (padding 48 sign digits) #"") digits)))
  (define (integer negative? digits)
    (define zeros (make-string (max 0 (- (or precision 0) (string-length digits))) #\0))
    (number negative? (narrow (string-append zeros digits)) (not precision)))
  (case letter
    [(#\s) (justify value)]
    [(#\d #\i) (integer (< value 0) (number->string (abs value)))]
    [(#\x) (integer #f (number->string (unsigned value) 16))]
    [(#\X) (integer #f (string-upcase (number->string (unsigned value) 16)))]
    [(#\o) (integer #f (number->string (unsigned value) 8))]
    [(#\S) (justify (bytes-append #"\"" (String.escaped value) #"\""))]
    [(#\c) (bytes value)]
    [(#\b #\B) (justify (Stdlib.string_of_bool value))]
    [else (number (or (< value 0) (eqv? value -0.0))
                  (narrow (format-float letter (or precision 6) (abs value)))
                  (< (abs value) +inf.0))]))
