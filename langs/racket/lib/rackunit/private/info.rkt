#lang racket/base
;; What is known about the check in progress, and how a failure is shown.
(require racket/pretty racket/string)
(provide (struct-out check-info) (struct-out string-info)
         (struct-out nested-info) (struct-out dynamic-info)
         (struct-out exn:test) (struct-out exn:test:check)
         make-check-info make-exn:test make-exn:test:check
         make-check-name make-check-params make-check-location make-check-expression
         make-check-message make-check-actual make-check-expected
         check-name? check-params? check-location? check-expression?
         check-message? check-actual? check-expected?
         current-check-info with-check-info with-check-info* with-default-check-info*
         attempt display-failure)

(struct check-info (name value) #:transparent #:extra-constructor-name make-check-info)
(struct string-info (value) #:transparent)
(struct nested-info (values) #:transparent)
(struct dynamic-info (proc) #:transparent)
(struct exn:test exn:fail () #:extra-constructor-name make-exn:test)
(struct exn:test:check exn:test (stack) #:extra-constructor-name make-exn:test:check)

;; Values that are shown as `print` shows them, and as a place, where others are written.
(struct printed-info (value) #:transparent)
(struct location-info (place) #:transparent)

(define-syntax-rule (define-info-kind name make is? wrap)
  (begin
    (define (make value) (check-info 'name (wrap value)))
    (define (is? info) (eq? (check-info-name info) 'name))))

(define-info-kind name make-check-name check-name? values)
(define-info-kind params make-check-params check-params? printed-info)
(define-info-kind location make-check-location check-location? location-info)
(define-info-kind expression make-check-expression check-expression? values)
(define-info-kind message make-check-message check-message? values)
(define-info-kind actual make-check-actual check-actual? printed-info)
(define-info-kind expected make-check-expected check-expected? printed-info)

;; Outermost first.
(define current-check-info (make-parameter '()))

(define (with-check-info* infos thunk)
  (parameterize ([current-check-info (append (current-check-info) infos)])
    (thunk)))

(define (with-default-check-info* infos thunk)
  (define known (map check-info-name (current-check-info)))
  (with-check-info* (filter (lambda (info) (not (memq (check-info-name info) known))) infos)
                    thunk))

(define-syntax-rule (with-check-info ([name value] ...) body ...)
  (with-check-info* (list (check-info name value) ...) (lambda () body ...)))

;; Calls `thunk`. If it raises, calls `on-raise` with the value and the infos in force there.
(define (attempt thunk on-raise)
  (define infos '())
  (with-handlers ([(lambda (raised) (not (exn:break? raised)))
                   (lambda (raised) (on-raise raised infos))])
    (call-with-exception-handler
     (lambda (raised)
       (set! infos (current-check-info))
       raised)
     thunk)))

(define rule "--------------------")

(define (display-failure raised infos name #:verbose? [verbose? #f])
  (define failure? (exn:test:check? raised))
  (define message
    (if (exn? raised)
        (exn-message raised)
        (format "A value other than an exception was raised: ~v" raised)))
  (define stack (if failure? (exn:test:check-stack raised) infos))
  (define lines
    `(,rule
      ,@(if name (list name) '())
      ,(if failure? "FAILURE" "ERROR")
      ,@(info-lines (if verbose? stack (essential stack)) 0)
      ,@(if (string=? message "") '() (list "" message))
      ,rule))
  (eprintf "~a\n" (string-join lines "\n")))

;; The parameters would only repeat an actual and an expected value.
(define (essential infos)
  (define compares? (and (ormap check-actual? infos) (ormap check-expected? infos)))
  (filter (lambda (info) (not (or (check-expression? info) (and compares? (check-params? info)))))
          infos))

(define (info-lines infos least-width)
  (define (label info) (format "~a:" (check-info-name info)))
  (define width
    (apply max least-width 12 (map (lambda (info) (+ (string-length (label info)) 2)) infos)))
  (for/list ([info (in-list infos)])
    (info-line (label info) (check-info-value info) width)))

(define (info-line label value width)
  (define (below text) (string-append label "\n  " text))
  (cond
    [(dynamic-info? value) (info-line label ((dynamic-info-proc value)) width)]
    [(nested-info? value)
     (below (string-join (info-lines (nested-info-values value) width) "\n  "))]
    [else
     (define text (value->string value))
     (if (and (printed-info? value)
              (or (string-contains? text "\n")
                  (> (+ width (string-length text)) (pretty-print-columns))))
         (below text)
         (string-append label (make-string (- width (string-length label)) #\space) text))]))

(define (value->string value)
  (cond
    [(string-info? value) (string-info-value value)]
    [(printed-info? value) (pretty-format (printed-info-value value) (- (pretty-print-columns) 2))]
    [(location-info? value) (apply place->string (location-info-place value))]
    [else (format "~s" value)]))

(define (place->string source line column . _)
  (define file (string-trim (format "~a" (or source "unknown"))
                            (path->string (current-directory))
                            #:right? #f))
  (format "~a:~a:~a" file (or line "?") (or column "?")))
