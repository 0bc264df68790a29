#lang racket/kernel
;; The procedures on files and ports that take keywords or call back.

(require racket/private/control)

(provide open-input-file open-output-file
         call-with-input-file call-with-output-file
         call-with-input-file* call-with-output-file*
         with-input-from-file with-output-to-file
         make-input-port make-output-port
         (rename-out [read-byte read-byte-or-special] [read-char read-char-or-special]
                     [peek-byte peek-byte-or-special] [peek-char peek-char-or-special]
                     [read-bytes-avail! read-bytes-avail!*] [peek-bytes-avail! peek-bytes-avail!*]
                     [write-bytes write-bytes-avail] [write-bytes write-bytes-avail*]
                     [file-position file-position*]))

;; Text mode and binary mode are the same on Unix.
(define (open-input-file path #:mode [mode 'binary] #:for-module? [for-module? #f])
  (%open-input-file path))

(define (open-output-file path #:mode [mode 'binary] #:exists [exists 'error])
  (%open-output-file path exists))

(define (call-with-input-file path use #:mode [mode 'binary])
  (define in (%open-input-file path))
  (begin0 (use in) (close-input-port in)))

(define (call-with-output-file path use #:mode [mode 'binary] #:exists [exists 'error])
  (define out (%open-output-file path exists))
  (begin0 (use out) (close-output-port out)))

(define (call-with-input-file* path use #:mode [mode 'binary])
  (define in (%open-input-file path))
  (dynamic-wind void (lambda () (use in)) (lambda () (close-input-port in))))

(define (call-with-output-file* path use #:mode [mode 'binary] #:exists [exists 'error])
  (define out (%open-output-file path exists))
  (dynamic-wind void (lambda () (use out)) (lambda () (close-output-port out))))

(define (with-input-from-file path thunk #:mode [mode 'binary])
  (call-with-input-file* path (lambda (in) (parameterize ([current-input-port in]) (thunk)))))

(define (with-output-to-file path thunk #:mode [mode 'binary] #:exists [exists 'error])
  (call-with-output-file* path #:exists exists
    (lambda (out) (parameterize ([current-output-port out]) (thunk)))))

;; The port has a buffer of its own, which does the peeking and counts the lines.
(define (make-input-port name read-in peek close . options)
  (define buffer (make-bytes 4096))
  (define (read-from source)
    (define result
      (if (input-port? source) (read-bytes-avail! buffer source) (source buffer)))
    (cond
      [(eof-object? result) (%port-supply! port buffer 0)]
      [(eqv? result 0) (read-from read-in)]
      [(exact-positive-integer? result) (%port-supply! port buffer result)]
      [(input-port? result) (read-from result)]
      [else (raise-result-error 'make-input-port "(or/c exact-nonnegative-integer? eof-object?)"
                                result)]))
  (define port
    (%make-input-port name (case-lambda [() (read-from read-in)] [(event) (close) (void)])))
  port)

(define (make-output-port name ready write-out close . options)
  (define (send bytes start)
    (define end (bytes-length bytes))
    (define next (+ start (or (write-out bytes start end #f #f) 0)))
    (when (< next end) (send bytes next)))
  (%make-output-port
   name
   (lambda (event)
     (cond
       [(eq? event 'close) (close)]
       [(not (output-port? write-out)) (send (if (bytes? event) event #"") 0)]
       [(bytes? event) (write-bytes event write-out)]
       [else (flush-output write-out)])
     (void))))
