#lang racket/kernel
;; Reading forms in order to evaluate them, and asking a text what language it is in.

(require racket/private/control racket/private/ports)

(provide load load-relative read-eval-print-loop current-prompt-read read-language)

(define (load path)
  (define-values (directory name directory?) (split-path (path->complete-path path)))
  (call-with-input-file* path
    (lambda (in)
      (port-count-lines! in)
      (parameterize ([current-load-relative-directory directory])
        (let loop ([results (list (void))])
          (define form (parameterize ([read-accept-reader #t]) (read-syntax (object-name in) in)))
          (if (eof-object? form)
              (apply values results)
              (loop (interact form))))))))

(define (load-relative path)
  (load (path->complete-path path (or (current-load-relative-directory) (current-directory)))))

;; The values of a form at the top level, as a list.
(define (interact form)
  (call-with-values (lambda () (eval (datum->syntax #f (cons '#%top-interaction form) form))) list))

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
         (let show ([results (interact (datum->syntax #f form))])
           (or (null? results) (begin ((current-print) (car results)) (show (cdr results)))))))
  (define (report error) ((error-display-handler) (exn-message error) error) #t)
  (when (with-handlers ([exn:fail? report]) (step))
    (read-eval-print-loop)))

(define (read-language [in (current-input-port)] [fail #f])
  (define-values (line column position) (port-next-location in))
  (define found
    (regexp-match-peek
     #px"^(?:\\s|;[^\n]*\n|#![ /][^\n]*\n|#[|].*?[|]#)*#(?:lang |!)([\\w+/-]+)" in))
  (cond
    [found
     (read-bytes (bytes-length (car found)) in)
     (define name (bytes->string/latin-1 (cadr found)))
     (define get-info (%language-export name 'get-info))
     (and get-info (get-info in (string->symbol name) line column position))]
    [fail (fail)]
    [else (raise (exn:fail:read "read-language: expected `#lang ` or `#!` and a language name"
                                (current-continuation-marks)
                                (list (srcloc (object-name in) line column position 0))))]))
