#lang racket/base
;; Whole-port reading, string ports, and ports made of other ports.

(require '#%internal)

(provide port->string port->bytes port->lines port->bytes-lines port->list display-lines
         call-with-output-string call-with-output-bytes with-output-to-string with-output-to-bytes
         call-with-input-string call-with-input-bytes with-input-from-string with-input-from-bytes
         copy-port open-output-nowhere input-port-append make-limited-input-port
         peeking-input-port dup-input-port dup-output-port combine-output
         relocate-input-port)

(define (take-all who in close? take)
  (unless (input-port? in) (raise-argument-error who "input-port?" in))
  (begin0 (take in) (when close? (close-input-port in))))

(define (port->string [in (current-input-port)] #:close? [close? #f])
  (take-all 'port->string in close? %port->string))

(define (port->bytes [in (current-input-port)] #:close? [close? #f])
  (take-all 'port->bytes in close? %port->bytes))

(define (port->list [read-one read] [in (current-input-port)])
  (let loop ([items '()])
    (define item (read-one in))
    (if (eof-object? item) (reverse items) (loop (cons item items)))))

(define ((lines read-one mode) in)
  (port->list (lambda (in) (read-one in mode)) in))

(define (port->lines [in (current-input-port)] #:line-mode [mode 'any] #:close? [close? #f])
  (take-all 'port->lines in close? (lines read-line mode)))

(define (port->bytes-lines [in (current-input-port)] #:line-mode [mode 'any] #:close? [close? #f])
  (take-all 'port->bytes-lines in close? (lines read-bytes-line mode)))

(define (display-lines items [out (current-output-port)] #:separator [separator #"\n"])
  (unless (list? items) (raise-argument-error 'display-lines "list?" items))
  (for-each (lambda (item) (display item out) (display separator out)) items))

(define (call-with-output-string use)
  (define out (open-output-string))
  (use out)
  (get-output-string out))

(define (call-with-output-bytes use)
  (define out (open-output-bytes))
  (use out)
  (get-output-bytes out))

(define ((writing thunk) out) (parameterize ([current-output-port out]) (thunk)))
(define ((reading thunk) in) (parameterize ([current-input-port in]) (thunk)))

(define (with-output-to-string thunk) (call-with-output-string (writing thunk)))
(define (with-output-to-bytes thunk) (call-with-output-bytes (writing thunk)))
(define (call-with-input-string string use) (use (open-input-string string)))
(define (call-with-input-bytes bytes use) (use (open-input-bytes bytes)))
(define (with-input-from-string string thunk) (call-with-input-string string (reading thunk)))
(define (with-input-from-bytes bytes thunk) (call-with-input-bytes bytes (reading thunk)))

(define (copy-port in out . more)
  (define buffer (make-bytes 16384))
  (let loop ()
    (define count (read-bytes-avail! buffer in))
    (unless (eof-object? count)
      (for-each (lambda (out) (write-bytes buffer out 0 count)) (cons out more))
      (loop))))

(define (open-output-nowhere [name 'nowhere] [specials? #t])
  (%make-output-port name void))

(define (input-port-append close-at-eof? #:name [name #f] . ports)
  (define (read-in buffer)
    (define count (if (null? ports) eof (read-bytes-avail! buffer (car ports))))
    (cond
      [(and (eof-object? count) (pair? ports))
       (when close-at-eof? (close-input-port (car ports)))
       (set! ports (cdr ports))
       (read-in buffer)]
      [else count]))
  (make-input-port (or name (map object-name ports)) read-in #f
                   (lambda () (when close-at-eof? (for-each close-input-port ports)))))

(define ((closer in close?)) (when close? (close-input-port in)))

(define (make-limited-input-port in limit [close? #t])
  (define (read-in buffer)
    (define count
      (if (zero? limit) eof (read-bytes-avail! buffer in 0 (min limit (bytes-length buffer)))))
    (unless (eof-object? count) (set! limit (- limit count)))
    count)
  (make-input-port (object-name in) read-in #f (closer in close?)))

(define (peeking-input-port in [name (object-name in)] [skip 0] #:init-position [position 1])
  (define (read-in buffer)
    (define count (peek-bytes-avail! buffer skip #f in))
    (unless (eof-object? count) (set! skip (+ skip count)))
    count)
  (make-input-port name read-in #f void))

(define (dup-input-port in [close? #f])
  (make-input-port (object-name in) in #f (closer in close?)))

(define (relocate-input-port in line column position [close? #t] #:name [name (object-name in)])
  (define port (make-input-port name in #f (closer in close?)))
  (port-count-lines! port)
  (set-port-next-location! port line column position)
  port)

(define (dup-output-port out [close? #f])
  (make-output-port (object-name out) #f out (lambda () (when close? (close-output-port out)))))

(define (combine-output first second)
  (define (send event out)
    (case event
      [(close) (close-output-port out)]
      [(flush) (flush-output out)]
      [else (write-bytes event out)]))
  (%make-output-port 'tee (lambda (event) (send event first) (send event second) (void))))
