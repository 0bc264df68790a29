#lang racket/base
;; At-expressions: `@command[datum ...]{text}` reads as `(command datum ... "text")`.
;;
;; The whole notation is one readtable macro, so it extends any reader that has a readtable.

(require syntax/readerr)

(provide (rename-out [at-read read] [at-read-syntax read-syntax])
         read-inside read-syntax-inside make-at-readtable make-at-reader use-at-readtable)

;; One variant of the notation. The readtables refer back to it, and so are set later.
(struct style (char [datums #:mutable] [commands #:mutable] finish))

;; What is being read: the style, the source's name and the port.
(struct scan (style source in))

(define (make-style char outer finish)
  (define new (style char #f #f finish))
  (define (at-form char in source line column position)
    (define s (scan new source in))
    (define parts (read-form s (list line column position) #f))
    (cond
      [(null? parts) (make-special-comment #f)]
      [(null? (cdr parts)) (car parts)]
      [else (fail s (list line column position)
                  "a @|...| form in Racket mode must have exactly one escaped expression")]))
  (define (barred char in source line column position)
    (define name (regexp-try-match #rx"^([^|]*)[|]" in))
    (unless name (fail (scan new source in) (list line column position) "unbalanced `|`"))
    (string->symbol (bytes->string/utf-8 (cadr name) #\?)))
  (set-style-datums! new (make-readtable outer char 'non-terminating-macro at-form))
  (set-style-commands! new (make-readtable (style-datums new) #\| 'terminating-macro barred))
  new)

(define (make-at-readtable #:readtable [outer (current-readtable)] #:command-char [char #\@]
                           #:datum-readtable [datums #t] #:command-readtable [commands #f]
                           #:syntax-post-processor [finish values])
  (style-datums (make-style char outer finish)))

(define (use-at-readtable #:command-char [char #\@])
  (port-count-lines! (current-input-port))
  (current-readtable (make-at-readtable #:command-char char)))

(define (make-at-reader #:syntax? [syntax? #t] #:inside? [inside? #f]
                        #:readtable [outer (current-readtable)] #:command-char [char #\@]
                        #:datum-readtable [datums #t] #:command-readtable [commands #f]
                        #:syntax-post-processor [finish values])
  (define style (make-style char outer finish))
  (define (read-from source in)
    (port-count-lines! in)
    (define s (scan style source in))
    (define start (here s))
    (parameterize ([current-readtable (style-datums style)])
      (if inside? (located s start (read-text s start #f "")) (read-syntax source in))))
  (if syntax?
      (lambda ([source (object-name (current-input-port))] [in (current-input-port)])
        (read-from source in))
      (lambda ([in (current-input-port)])
        (define result (read-from (object-name in) in))
        (if (eof-object? result) result (syntax->datum result)))))

(define (at-read [in (current-input-port)])
  ((make-at-reader #:syntax? #f) in))

(define (at-read-syntax [source (object-name (current-input-port))] [in (current-input-port)])
  ((make-at-reader) source in))

(define (read-inside [in (current-input-port)] #:command-char [char #\@])
  ((make-at-reader #:syntax? #f #:inside? #t #:command-char char) in))

(define (read-syntax-inside [source (object-name (current-input-port))] [in (current-input-port)]
                            #:command-char [char #\@])
  ((make-at-reader #:inside? #t #:command-char char) source in))

;; Places

(define (here s)
  (call-with-values (lambda () (port-next-location (scan-in s))) list))

(define (located s start datum)
  (define-values (from to) (values (caddr start) (caddr (here s))))
  (datum->syntax #f datum (append (cons (scan-source s) start) (list (and from to (- to from))))))

(define (fail s start message)
  (define raise (if (eof-object? (peek-char (scan-in s))) raise-read-eof-error raise-read-error))
  (apply raise message (scan-source s) (append start '(#f))))

;; Takes `text` if it is next.
(define (eat? s text)
  (and (equal? (peek-string (string-length text) 0 (scan-in s)) text)
       (read-string (string-length text) (scan-in s))))

(define (skip s pattern) (regexp-try-match pattern (scan-in s)))

;; Forms

(define prefixes
  '(("'" . quote) ("`" . quasiquote) (",@" . unquote-splicing) ("," . unquote) ("#'" . syntax)
    ("#`" . quasisyntax) ("#,@" . unsyntax-splicing) ("#," . unsyntax)))

;; Reads what follows the command character, and gives the expressions that it stands for.
;; In text, a string alone is given bare, to join the text around it.
(define (read-form s start in-text?)
  (define in (scan-in s))
  (define next (peek-char in))
  (cond
    [(eof-object? next) (fail s start "missing command")]
    [(char-whitespace? next)
     (fail s start (format "unexpected whitespace after ~a" (style-char (scan-style s))))]
    [(eat? s ";")
     (unless (read-body s) (skip s #px"^[^\n]*\n?[ \t]*"))
     '()]
    [(for/first ([prefix (in-list prefixes)] #:when (eat? s (car prefix))) (cdr prefix))
     => (lambda (name) (list (located s start (cons name (read-form s start #f)))))]
    [(and (not (opener s)) (eat? s "|"))
     (define escaped (read-until s start "|" (style-commands (scan-style s))))
     (if (and in-text? (null? escaped)) '(#f) escaped)]
    [else
     (define command
       (and (not (eq? next #\[))
            (not (opener s))
            (or (read-one s (style-commands (scan-style s)))
                (fail s start "expecting a command expression, got a comment"))))
     (define datums (and (eat? s "[") (read-until s start "]" (style-datums (scan-style s)))))
     (define text (read-body s))
     (define finish (style-finish (scan-style s)))
     (list (cond
             [(or datums text)
              (finish (located s start `(,@(if command (list command) '())
                                         ,@(or datums '()) ,@(or text '()))))]
             [(and in-text? (string? (syntax-e command))) (syntax-e command)]
             [else (finish command)]))]))

;; Reads a datum whose first token follows `readtable`.
(define (read-one s readtable)
  (define datum
    (parameterize ([current-readtable (style-datums (scan-style s))])
      (if (memq (peek-char (scan-in s)) '(#\( #\[ #\{))
          (read-syntax/recursive (scan-source s) (scan-in s))
          (parameterize ([current-readtable readtable])
            (read-syntax/recursive (scan-source s) (scan-in s))))))
  (and (syntax? datum) datum))

(define (read-until s start close readtable)
  (let loop ([found '()])
    (skip s #px"^\\s+")
    (cond
      [(eat? s close) (reverse found)]
      [(eof-object? (peek-char (scan-in s))) (fail s start (format "expected a '~a'" close))]
      [(read-one s readtable) => (lambda (datum) (loop (cons datum found)))]
      [else (loop found)])))

;; Text

;; What precedes the brace that opens a text here: nothing, or a bar and any punctuation.
(define (opener s)
  (case (peek-char (scan-in s))
    [(#\{) ""]
    [(#\|) (define found (regexp-match-peek #px"^([|][^a-zA-Z0-9\\s@{|\\\\]*)[{]" (scan-in s)))
           (and found (bytes->string/utf-8 (cadr found) #\?))]
    [else #f]))

(define (mirror text)
  (define (flip char)
    (cond [(memq char '(#\( #\) #\( #\[ #\] #\[ #\< #\> #\<)) => cadr] [else char]))
  (list->string (reverse (map flip (string->list text)))))

(define (read-body s)
  (define-values (start mark) (values (here s) (opener s)))
  (and mark
       (eat? s (string-append mark "{"))
       (read-text s start (string-append "}" (mirror mark)) mark)))

;; A line of text: the column of its first item if that is known, its items last first, and
;; the newline that ends it.
(struct line (column items end))

;; Reads up to `close`, or to the end of the port if that is #f. An opening brace and the
;; command character count only after `mark`.
(define (read-text s start close mark)
  (define in (scan-in s))
  (define open (string-append mark "{"))
  (define command (string-append mark (string (style-char (scan-style s)))))
  (define-values (lines column items chars run-start) (values '() (cadr (here s)) '() '() (here s)))
  (define (add-text! text) (set! chars (append (reverse (string->list text)) chars)))
  (define (end-run!)
    (unless (null? chars)
      (set! items (cons (located s run-start (list->string (reverse chars))) items))
      (set! chars '())))
  (define (add-part! part)
    (cond
      [(string? part) (add-text! part)]
      [else (end-run!) (set! items (cons part items))]))
  (define (end-line! end)
    (end-run!)
    (set! lines (cons (line column items end) lines))
    (set! items '()))
  (let loop ([depth 0])
    (when (null? chars) (set! run-start (here s)))
    (define next (peek-char in))
    (cond
      [(eof-object? next)
       (when close (fail s start (format "missing closing `~a`" close)))]
      [(and close (eq? next #\}) (eat? s close))
       (unless (zero? depth)
         (add-text! close)
         (loop (- depth 1)))]
      [(and close (eq? next (string-ref open 0)) (eat? s open))
       (add-text! open)
       (loop (+ depth 1))]
      [(and (eq? next (string-ref command 0)) (let ([at (here s)]) (and (eat? s command) at)))
       => (lambda (at)
            (for-each add-part! (read-form s at #t))
            (loop depth))]
      [(and (memq next '(#\space #\tab #\return #\newline)) (skip s #px"^[ \t]*\r?\n"))
       (end-line! (located s run-start "\n"))
       (define indent (bytes-length (car (skip s #px"^[ \t]*"))))
       (set! column (or (cadr (here s)) indent))
       (loop depth)]
      [else (set! chars (cons (read-char in) chars))
            (loop depth)]))
  (end-line! #f)
  (join-lines (reverse lines) close))

;; Drops a blank first and last line from a braced text, and keeps only the indentation that
;; goes beyond the leftmost line's.
(define (join-lines lines braced?)
  (define (blank? line) (null? (line-items line)))
  (define margin
    (for/fold ([margin +inf.0]) ([line (in-list lines)] #:unless (blank? line))
      (if (and (line-column line) (< (line-column line) margin)) (line-column line) margin)))
  (define trim? (and braced? (not (andmap blank? lines))))
  (let loop ([lines lines] [first? #t])
    (cond
      [(null? lines) '()]
      [(and trim? first? (blank? (car lines))) (loop (cdr lines) #f)]
      [else
       (define-values (line rest) (values (car lines) (cdr lines)))
       (define indent (if (or first? (blank? line)) 0 (- (line-column line) margin)))
       (define last? (or (null? rest) (and trim? (null? (cdr rest)) (blank? (car rest)))))
       (append (if (positive? indent) (list (datum->syntax #f (make-string indent #\space))) '())
               (filter values (reverse (line-items line)))
               (if last? '() (cons (line-end line) (loop rest #f))))])))
