#lang racket/kernel
;; Evaluates forms one at a time, as they are read from a file or a person.
(require racket/private/control racket/private/ports racket/private/traverse)
(provide load current-read-interaction current-prompt-read read-eval-print-loop)

(define (interact form)
  (eval (namespace-syntax-introduce (datum->syntax #f (cons '#%top-interaction form) form))))

(define (load file)
  (define path (path->complete-path file))
  (define-values (directory name directory?) (split-path path))
  (call-with-input-file* path
    (lambda (port)
      (port-count-lines! port)
      (parameterize ([current-load-relative-directory directory])
        (let next ([results (list (void))])
          (define form (read-interaction path port))
          (if (eof-object? form)
              (apply values results)
              (next (call-with-values (lambda () (interact form)) list))))))))

(define (read-interaction source port)
  (parameterize ([read-accept-reader #t])
    (read-syntax source port)))

(define current-read-interaction (make-parameter read-interaction))

(define current-prompt-read
  (make-parameter
   (lambda ()
     (display "> ")
     (flush-output)
     ((current-read-interaction) (object-name (current-input-port)) (current-input-port)))))

(define (read-eval-print-loop)
  (define (step)
    (define form ((current-prompt-read)))
    (and (not (eof-object? form))
         (call-with-values (lambda () (interact (datum->syntax #f form)))
                           (lambda results (for-each (current-print) results)))))
  (define (report raised)
    (define message (if (exn? raised) (exn-message raised) (format "uncaught exception: ~e" raised)))
    ((error-display-handler) message raised))
  (when (with-handlers ([values report]) (step))
    (read-eval-print-loop)))
