#lang racket/base
;; Parses command-line arguments against a table of flags.
(require racket/private/cmdline-table racket/list racket/string)
(provide command-line parse-command-line)

(define-syntax (command-line stx)
  (expand-command-line stx #'parse-command-line))

;; One line of the table. The flags of an exclusive set share `rivals`, the list of them all.
(struct option (kind flags handler help argument-names rivals))

(define (parse-command-line program argv table finish argument-names
                            [show-help (lambda (text) (display text) (exit 0))]
                            [on-unknown #f])
  (define (refuse . message)
    (raise-user-error (format "~a: ~a" program (apply format message))))
  (define options (append-map group-options table))
  (define used '())
  (define results '())

  (define (finish-with arguments)
    (unless (procedure-arity-includes? finish (+ (length arguments) 1))
      (refuse "expects ~a on the command line, given ~a~a"
              (expected-arguments finish argument-names)
              (count-of-arguments (length arguments))
              (if (null? arguments) "" (format ": ~a " (string-join arguments)))))
    (apply finish (reverse results) arguments))

  (define (note-use! option)
    (define rivals (option-rivals option))
    (when (and rivals (memq rivals used))
      (if (null? (cdr rivals))
          (refuse "the ~a option can only be specified once" (car rivals))
          (refuse "only one instance of one option from ~a is allowed" rivals)))
    (set! used (cons rivals used)))

  ;; Calls the handler of a flag, and returns the arguments that it left.
  (define (handle! option flag arguments)
    (define-values (least most) (argument-counts (option-handler option)))
    (define given (length arguments))
    (note-use! option)
    (when (< given least)
      (refuse "the ~s option needs ~a, but ~a~a provided"
              flag (count-of-arguments least) (if (zero? given) "" "only ") given))
    (define-values (taken rest) (split-at arguments (min given (or most given))))
    (define result (apply (option-handler option) flag taken))
    (unless (void? result)
      (set! results (cons result results)))
    rest)

  ;; `flags` holds what remains of a combination such as `-abc`.
  (let next ([flags '()] [arguments (if (vector? argv) (vector->list argv) argv)] [more? #t])
    (cond
      [(pair? flags)
       (define flag (car flags))
       (define option (findf (lambda (option) (member flag (option-flags option))) options))
       (cond [(equal? flag "--") (next (cdr flags) arguments #f)]
             [option (next (cdr flags)
                           (handle! option flag arguments)
                           (and more? (not (eq? (option-kind option) 'final))))]
             [else
              (cond [(member flag '("-h" "--help"))
                     (show-help (help-text program table finish argument-names))]
                    [on-unknown (on-unknown flag)]
                    [else (refuse "unknown switch: ~a" flag)])
              (next (cdr flags) arguments more?)])]
      [(and more? (pair? arguments) (flag? (car arguments)))
       (next (separate-flags (car arguments)) (cdr arguments) #t)]
      [else (finish-with arguments)])))

(define (flag? argument)
  (and (regexp-match? #rx"^[-+]." argument)
       (not (regexp-match? #rx"^[-+][0-9]*([.][0-9]*)?$" argument))))

(define (separate-flags argument)
  (define sign (string-ref argument 0))
  (if (char=? sign (string-ref argument 1))
      (list argument)
      (for/list ([letter (in-string argument 1)])
        (string sign letter))))

(define (group-options group)
  (define kind (car group))
  (define lines (if (memq kind '(once-each once-any multi final)) (cdr group) '()))
  (define all-flags (append-map car lines))
  (for/list ([line (in-list lines)])
    (define-values (flags handler help) (apply values line))
    (option kind flags handler (flatten (car help)) (cdr help)
            (case kind [(once-each) flags] [(once-any) all-flags] [else #f]))))

;; How many arguments a handler takes after its first. The most is `#f` if there is no limit.
(define (argument-counts handler)
  (define mask (arithmetic-shift (procedure-arity-mask handler) -1))
  (values (- (integer-length (bitwise-and mask (- mask))) 1)
          (and (positive? mask) (- (integer-length mask) 1))))

(define (count-of-arguments count)
  (format "~a argument~a" count (if (= count 1) "" "s")))

(define (expected-arguments finish names)
  (cond [(null? names) "no arguments"]
        [(eqv? (procedure-arity finish) 2) (format "1 <~a>" (car names))]
        [else (string-join (argument-words finish names))]))

(define (argument-words handler names)
  (define-values (least most) (argument-counts handler))
  (append (for/list ([name (in-list names)] [index (in-naturals)])
            (format (if (< index least) "<~a>" "[<~a>]") name))
          (if most '() '("..."))))

(define (help-text program table finish names)
  (define (texts kind prefix)
    (for*/list ([group (in-list table)] #:when (eq? (car group) kind) [text (in-list (cdr group))])
      (string-append prefix text)))
  (define options (append-map group-options table))
  (define legend
    (append (if (andmap option-rivals options)
                '()
                '(" *   Asterisks indicate options allowed multiple times."))
            (if (ormap exclusive? table)
                '(" /|\\ Brackets indicate mutually exclusive options.")
                '())))
  (define lines
    `(,(string-join (cons (format "usage: ~a [ <option> ... ]" program)
                          (argument-words finish names)))
      ,@(texts 'usage-help "  ")
      ""
      "<option> is one of"
      ""
      ,@(append-map group-lines table)
      "  --help, -h"
      "     Show this help"
      "  --"
      "     Do not treat any remaining argument as a switch (at this level)"
      ""
      ,@(if (null? legend) '() (append legend '("")))
      " Multiple single-letter switches can be combined after"
      " one `-`. For example, `-h-` is the same as `-h --`."
      ,@(texts 'ps " ")))
  (string-join lines "\n" #:after-last "\n"))

(define (exclusive? group)
  (and (eq? (car group) 'once-any) (> (length group) 2)))

(define (group-lines group)
  (define lines (append-map option-lines (group-options group)))
  (define (marked mark line) (string-append mark (substring line 1)))
  (cond [(eq? (car group) 'help-labels) (map (lambda (text) (string-append " " text)) (cdr group))]
        [(exclusive? group)
         `(,(marked "/" (first lines))
           ,@(map (lambda (line) (marked "|" line)) (drop-right (rest lines) 1))
           ,(marked "\\" (last lines)))]
        [else lines]))

(define (option-lines option)
  (define words (argument-words (option-handler option) (option-argument-names option)))
  (define spellings (map (lambda (flag) (string-join (cons flag words))) (option-flags option)))
  (cons (string-append (if (option-rivals option) "  " "* ") (string-join spellings ", "))
        (map (lambda (text) (string-append "     " text)) (option-help option))))
