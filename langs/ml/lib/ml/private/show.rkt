#lang racket/base
;; Writes values as the OCaml toplevel does, guided by descriptions of their types.

(require ml/private/core ml/private/native)
(provide answer run-phrase show-exception)

(define (run-phrase body)
  (try body (λ (exception) (raise-unplaced (format "Exception: ~a." (show-exception exception))))))

(define (answer heading value types)
  (printf "~a = ~a\n" heading (show value (caar types) (cdr types) #f 0)))

(define (show-exception exception) (show exception '(exn) '() #f 0))

;; A value may be cyclic.
(define deepest 100)

(define (show value type definitions argument? depth)
  (define (each values types [argument? #f] [definitions definitions])
    (map (λ (value type) (show value type definitions argument? (+ depth 1))) values types))
  (define (elements values) (each values (map (λ (_) (cadr type)) values)))
  (define (grouped text) (if argument? (format "(~a)" text) text))
  (define (signed text) (if (eq? (string-ref text 0) #\-) (grouped text) text))
  (define (constructed name types definitions)
    (define shown (each (cdr (vector->list value)) types (= (length types) 1) definitions))
    (cond [(null? shown) name]
          [(null? (cdr shown)) (grouped (format "~a ~a" name (car shown)))]
          [else (grouped (format "~a ~a" name (joined "(" shown ", " ")")))]))
  (define (member-types member) (map (λ (it) (substitute it (cdr type))) (cdr member)))
  (case (if (> depth deepest) 'deep (car type))
    [(deep) "..."]
    [(unit) "()"]
    [(bool) (if value "true" "false")]
    [(int) (signed (number->string value))]
    [(float) (signed (show-float value))]
    [(char) (format "'~a'" (escape (bytes value) #\'))]
    [(string) (format "\"~a\"" (escape value #\"))]
    [(function) "<fun>"]
    [(poly) "<poly>"]
    [(tuple) (joined "(" (each (vector->list value) (cdr type)) ", " ")")]
    [(list) (joined "[" (elements value) "; " "]")]
    [(array) (joined "[|" (elements (vector->list value)) "; " "|]")]
    [(exn) (let* ([tag (vector-ref value 0)] [types (exception-tag-types tag)])
             (constructed (exception-tag-name tag) (car types) (cdr types)))]
    [else
     (define definition (assq (car type) definitions))
     (cond [(not definition) "<abstr>"]
           [(cadr definition)
            (define fields (each (vector->list value) (map (λ (it) (car (member-types it))) (cddr definition))))
            (joined "{" (map (λ (member text) (format "~a = ~a" (car member) text)) (cddr definition) fields) "; " "}")]
           [(vector? value)
            (define member (list-ref (cddr definition) (char->integer (vector-ref value 0))))
            (constructed (car member) (member-types member) definitions)]
           [else (car (list-ref (cddr definition) value))])]))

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
