#lang racket/base
;; One instance of a scanner: its buffers, its mode and its queue of tokens.
(require brag/private/tokens)
(provide make-machine set-machine-run! operations)

;; The queue is `front`, and then `back` reversed. `run` runs the body of a rule, and
;; `scan` takes a lexeme in a mode from a cursor, which `make-cursor` makes for a port.
(struct machine (scan make-cursor run buffers mode front back lexeme location) #:mutable)
(struct buffer (cursor file))
(struct queued (class value location lexeme))

(define (make-machine scan make-cursor)
  (machine scan make-cursor #f '() 'INITIAL '() '() "" #f))

(define (push-buffer! m port source file)
  (define cursor ((machine-make-cursor m) port source))
  (set-machine-buffers! m (cons (buffer cursor file) (machine-buffers m))))

(define (close-buffer! m)
  (when (pair? (machine-buffers m))
    (define file (buffer-file (car (machine-buffers m))))
    (when file (close-input-port file))
    (set-machine-buffers! m (cdr (machine-buffers m)))))

(define (dequeue! m)
  (cond
    [(pair? (machine-front m))
     (define next (car (machine-front m)))
     (set-machine-front! m (cdr (machine-front m)))
     next]
    [(pair? (machine-back m))
     (set-machine-front! m (reverse (machine-back m)))
     (set-machine-back! m '())
     (dequeue! m)]
    [(pair? (machine-buffers m))
     (match-once! m)
     (dequeue! m)]
    [else (queued 'EOF (void) #f "")]))

(define (match-once! m)
  (define buffers (machine-buffers m))
  (define mode (machine-mode m))
  (define-values (rule lexeme location)
    ((machine-scan m) (buffer-cursor (car buffers)) mode))
  (when rule
    (set-machine-lexeme! m lexeme)
    (set-machine-location! m location)
    ((machine-run m) rule))
  ;; Only the end of a buffer has an empty lexeme. It stays open if its rule did something.
  (when (and (eq? (string-length lexeme) 0)
             (null? (machine-back m))
             (eq? mode (machine-mode m))
             (eq? buffers (machine-buffers m)))
    (close-buffer! m)))

;; The operations of an instance, in the order that the reader names them.
(define (operations m modes next-char)
  (define (scan-file path)
    (define file (open-input-file path))
    (push-buffer! m file path file))
  (define (scan-string text) (push-buffer! m (open-input-string text) 'string #f))
  (define (scan-port in) (push-buffer! m in (object-name in) #f))
  (define (close-buffer) (close-buffer! m))
  (define (close)
    (for-each (λ (_) (close-buffer! m)) (machine-buffers m))
    (set-machine-front! m '())
    (set-machine-back! m '())
    (set-machine-mode! m 'INITIAL))
  (define (get-token)
    (define next (dequeue! m))
    (values (queued-class next) (queued-value next) (queued-location next)))
  (define (put-token class [value (void)] [location (machine-location m)])
    (set-machine-back! m (cons (queued class value location (machine-lexeme m)) (machine-back m))))
  (define (get-string) (machine-lexeme m))
  (define (get-atom) (string->symbol (machine-lexeme m)))
  (define (get-length) (string-length (machine-lexeme m)))
  (define (get-location) (machine-location m))
  (define (set-mode mode)
    (unless (memq mode modes)
      (raise-arguments-error 'set-mode "unknown mode" "given" mode))
    (set-machine-mode! m mode))
  (define (current-mode) (machine-mode m))
  (define (input)
    (if (null? (machine-buffers m)) eof (next-char (buffer-cursor (car (machine-buffers m))))))
  (define ((token-source))
    (define next (dequeue! m))
    (define value (if (void? (queued-value next)) (queued-lexeme next) (queued-value next)))
    (if (eq? (queued-class next) 'EOF) eof (token (queued-class next) value (queued-location next))))
  (values scan-file scan-string scan-port close-buffer close get-token put-token get-string
          get-atom get-length get-location set-mode current-mode input token-source))
