#lang racket/base
;; Writes values as the OCaml toplevel does, guided by descriptions of their types.

(require ml/private/core ml/private/native)
(provide answer run-phrase show-exception)

(define (run-phrase file body)
  (try body (λ (exception) (raise-unplaced (format "Exception: ~a." (show-exception exception file))))))

(define (answer heading value types)
  (printf "~a = ~a\n" heading (show value (caar types) (cdr types) #f)))

;; Seen from a `file`, the exceptions of the others have their modules' names.
(define (show-exception exception [file #f]) (show exception '(exn) '() file))

;; A value may be huge or cyclic.
(define deepest 100)
(define most-parts 300)

(define (show value type definitions file)
  (define parts 0)
  (let show ([value value] [type type] [definitions definitions] [argument? #f] [depth 0])
    ;; The last type serves for all the values that remain.
    (define (each values types [argument? #f] [definitions definitions])
      (cond [(null? values) '()]
            [(>= parts most-parts) '("...")]
            [else (let ([first (show (car values) (car types) definitions argument? (+ depth 1))])
                    (cons first (each (cdr values) (if (null? (cdr types)) types (cdr types)) argument? definitions)))]))
    (define (grouped text) (if argument? (format "(~a)" text) text))
    (define (signed text) (if (eq? (string-ref text 0) #\-) (grouped text) text))
    (define (constructed name types definitions)
      (define shown (each (cdr (vector->list value)) types (= (length types) 1) definitions))
      (cond [(null? shown) name]
            [(null? (cdr types)) (grouped (format "~a ~a" name (car shown)))]
            [else (grouped (format "~a ~a" name (joined "(" shown ", " ")")))]))
    (define (member-types member) (map (λ (it) (substitute it (cdr type))) (cdr member)))
    (set! parts (+ parts 1))
    (case (if (> depth deepest) 'deep (car type))
      [(deep) "..."]
      [(unit) "()"]
      [(bool) (if value "true" "false")]
      [(int) (signed (number->string value))]
      [(float) (signed (show-float value))]
      [(char) (format "'~a'" (escape (bytes value) #\'))]
      [(string) (show-string value)]
      [(function) "<fun>"]
      [(poly) "<poly>"]
      [(tuple) (joined "(" (each (vector->list value) (cdr type)) ", " ")")]
      [(list) (joined "[" (each value (cdr type)) "; " "]")]
      [(array) (joined "[|" (each (vector->list value) (cdr type)) "; " "|]")]
      [(exn) (let* ([tag (vector-ref value 0)] [types (exception-tag-types tag)])
               (constructed (exception-name tag file) (car types) (cdr types)))]
      [else
       (define definition (assq (car type) definitions))
       (cond [(not definition) "<abstr>"]
             [(cadr definition)
              (define fields (each (vector->list value) (map (λ (it) (car (member-types it))) (cddr definition))))
              (joined "{" (for/list ([member (cddr definition)] [text fields]) (format "~a = ~a" (car member) text)) "; " "}")]
             [(vector? value)
              (define member (list-ref (cddr definition) (char->integer (vector-ref value 0))))
              (constructed (car member) (member-types member) definitions)]
             [else (car (list-ref (cddr definition) value))])])))

(define (exception-name tag file)
  (define home (exception-tag-file tag))
  (if (and file home (not (equal? home file))) (format "~a.~a" home (exception-tag-name tag)) (exception-tag-name tag)))

;; Text in UTF-8 stays readable.
(define (show-string text)
  (define escaped (if (bytes-utf-8-length text) #rx#"[\0-\177]+" #rx#".+"))
  (format "\"~a\"" (regexp-replace* escaped text (λ (part) (escape part #\")))))

(define (substitute type arguments)
  (if (pair? type)
      (cons (car type) (map (λ (part) (substitute part arguments)) (cdr type)))
      (list-ref arguments type)))

(define (joined opener texts separator closer)
  (define between (for*/list ([text (in-list texts)] [piece (list separator text)]) piece))
  (string-append opener (apply string-append (if (null? between) '() (cdr between))) closer))

(define (show-float x)
  (cond [(eqv? x +inf.0) "infinity"]
        [(eqv? x -inf.0) "neg_infinity"]
        [(not (= x x)) "nan"]
        [else (bytes->string/latin-1 (for/last ([digits '(12 15 18)] #:final (eqv? (parse-float (spell-float x digits)) x))
                                       (spell-float x digits)))]))
