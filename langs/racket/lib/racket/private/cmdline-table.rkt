#lang racket/base
;; Turns a `command-line` form into the arguments of `parse-command-line`.
(require racket/list)
(provide expand-command-line)

(define (expand-command-line stx parse)
  (define (refuse message part) (raise-syntax-error #f message stx part))

  (define (flag-line line)
    (define-values (names rest)
      (syntax-case line ()
        [(_ item ...) (splitf-at (syntax->list #'(item ...)) identifier?)]
        [_ (refuse "expected a flag specification" line)]))
    (define (one-or-many part) (or (syntax->list part) (list part)))
    (define flags (one-or-many (car (syntax->list line))))
    (for ([flag (in-list flags)])
      (unless (and (string? (syntax-e flag))
                   (regexp-match? #rx"^([-+][^-+0-9]|(--|[+][+]).+)$" (syntax-e flag)))
        (refuse "expected a flag such as \"-v\" or \"--verbose\"" flag)))
    (syntax-case rest ()
      [(help body more ...)
       #`(list '#,flags
               (lambda (flag #,@names) body more ...)
               (list (list #,@(one-or-many #'help)) #,@(map name-text names)))]
      [_ (refuse "expected a help string and then a body" line)]))

  (define (finish clause)
    (syntax-case clause ()
      [(#:args formals body more ...)
       #`((lambda (results . formals) body more ...) '#,(formal-names #'formals))]
      [(#:handlers finish names handler ...) #'(finish names handler ...)]
      [() #'((lambda (results) (void)) '())]
      [_ (refuse "expected arguments and a body, or handlers" (car clause))]))

  (let next ([items (cdr (or (syntax->list stx) (refuse "bad syntax" #f)))]
             [program #'(find-system-path 'run-file)]
             [argv #'(current-command-line-arguments)]
             [groups '()])
    (define keyword (and (pair? items) (syntax-e (car items))))
    (define (value)
      (if (pair? (cdr items)) (cadr items) (refuse "expected an expression after it" (car items))))
    (define (group entry)
      (define-values (entries rest)
        (splitf-at (cdr items) (lambda (item) (not (keyword? (syntax-e item))))))
      (define kind (string->symbol (keyword->string keyword)))
      (next rest program argv (cons #`(list '#,kind #,@(map entry entries)) groups)))
    (case keyword
      [(#:program) (let ([program (value)]) (next (cddr items) program argv groups))]
      [(#:argv) (let ([argv (value)]) (next (cddr items) program argv groups))]
      [(#:once-each #:once-any #:multi #:final) (group flag-line)]
      [(#:usage-help #:help-labels #:ps) (group values)]
      [(#:args #:handlers #f)
       #`(#,parse #,program #,argv (list #,@(reverse groups)) #,@(finish items))]
      [else (refuse "expected a keyword such as #:once-each or #:args" (car items))])))

(define (name-text name)
  (symbol->string (syntax-e name)))

(define (formal-names formals)
  (syntax-case formals ()
    [() '()]
    [([name default] . more) (cons (name-text #'name) (formal-names #'more))]
    [(name . more) (cons (name-text #'name) (formal-names #'more))]
    [rest (list (name-text #'rest))]))
