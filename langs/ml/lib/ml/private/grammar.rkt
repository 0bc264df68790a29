#lang racket/base
;; The extensible grammars of `EXTEND`: a lexer, and recursive descent over factored rules.
;;
;; A parser gives `no-match` if it fails before taking a token, and raises if it fails after.

(require ml/private/core ml/private/native ml/private/strings)
(provide Stream.Error Stream.of_string Stdpp.Exc_located Stdpp.raise_with_loc Plexer.gmake Grammar.gcreate
         Grammar.Entry.create Grammar.Entry.parse entry-beside extend-entry! ml-entry)

(define Stream.Error (exception "Stream.Error" '(((string)))))
(define Stdpp.Exc_located (exception "Stdpp.Exc_located" '(((tuple (int) (int)) (exn)))))

(define (Stdpp.raise_with_loc location exception)
  (raise (if (eq? (vector-ref exception 0) Stdpp.Exc_located) exception (vector Stdpp.Exc_located location exception))))
(define (parse-error location message) (Stdpp.raise_with_loc location (vector Stream.Error message)))

;; A grammar is the set of its literals.
(define (Plexer.gmake _) (void))
(define (Grammar.gcreate _) (make-hash))
(define (Stream.of_string text) text)

(struct entry (literals name [levels #:mutable] reader))
;; `suffixes` are the rules that start with the entry itself, less that symbol.
(struct level (label right? prefixes suffixes))
;; Rules with their common prefixes factored. A branch is a symbol and a tree.
(struct tree (branches action))
(struct token (kind text start end))

(define (symbol->bytes name) (string->bytes/utf-8 (symbol->string name)))

(define no-match eof)
(define (matched? value) (not (eof-object? value)))

(define (Grammar.Entry.create literals name) (entry literals name '() #f))
(define (entry-beside other name) (Grammar.Entry.create (entry-literals other) (symbol->bytes name)))

(define (ml-entry parse)
  (entry (make-hash) #"ml" '()
         (λ (text)
           (define result (parse (bytes->string/utf-8 text #\?)))
           (if (list? result) (apply parse-error result) result))))

(define (extend-entry! self levels)
  (define (prepare symbol)
    (case (and symbol (car symbol))
      [(literal) (hash-set! (entry-literals self) (cadr symbol) #t) symbol]
      [(rules) (list 'rules (factor (map prepare-rule (cadr symbol))))]
      [(option) (list 'option (prepare (cadr symbol)))]
      [(repeat) (list 'repeat (prepare (cadr symbol)) (prepare (caddr symbol)) (cadddr symbol))]
      [else symbol]))
  (define (prepare-rule rule) (cons (car rule) (map prepare (cdr rule))))
  (define (suffix? rule) (and (pair? (cdr rule)) (equal? (cadr rule) (list 'entry self #f))))
  (define (build label right? rules)
    (define prepared (map prepare-rule rules))
    (level label right?
           (factor (filter (λ (rule) (not (suffix? rule))) prepared))
           (factor (map after-first (filter suffix? prepared)))))
  (unless (null? (entry-levels self))
    (Stdlib.failwith (bytes-append #"EXTEND: the entry " (entry-name self) #" has its rules already")))
  (set-entry-levels! self (map (λ (it) (apply build it)) levels)))

;; A rule is an action and then symbols.
(define (after-first rule) (cons (car rule) (cddr rule)))

(define (factor rules)
  (define longer (filter (λ (rule) (pair? (cdr rule))) rules))
  (define firsts
    (for/fold ([seen '()] #:result (reverse seen)) ([rule longer])
      (if (member (cadr rule) seen) seen (cons (cadr rule) seen))))
  (define (rank symbol) (case (car symbol) [(literal token) 0] [else 1]))
  (tree (for/list ([symbol (sort firsts < #:key rank)])
          (cons symbol (factor (for/list ([rule longer] #:when (equal? (cadr rule) symbol)) (after-first rule)))))
        (for/first ([rule rules] #:when (null? (cdr rule))) (car rule))))

(define (scan text literals from)
  (define (end-of pattern)
    (define found (regexp-match-positions pattern text from))
    (and found (cdar found)))
  (define (take kind end) (token kind (subbytes text from end) from end))
  (define (unterminated what) (parse-error (vector from (+ from 1)) (bytes-append what #" not terminated")))
  (define (longest-literal)
    (for/fold ([end (+ from 1)]) ([literal (in-hash-keys literals)])
      (define last (+ from (bytes-length literal)))
      (if (and (< end last (+ (bytes-length text) 1)) (equal? (subbytes text from last) literal)) last end)))
  (cond [(= from (bytes-length text)) (take 'EOI from)]
        [(blank? (bytes-ref text from)) (scan text literals (+ from 1))]
        [(end-of #rx#"^[(][*]")
         (let skip ([at (+ from 2)] [depth 1])
           (define next (and (> depth 0) (regexp-match-positions #rx#"[(][*]|[*][)]|\"(?:[^\"\\]|[\\].)*\"" text at)))
           (cond [(= depth 0) (scan text literals at)]
                 [next (skip (cdar next) (+ depth (case (integer->char (bytes-ref text (caar next))) [(#\() 1] [(#\*) -1] [else 0])))]
                 [else (unterminated #"comment")]))]
        [(end-of #rx#"^(?:[A-Za-z][A-Za-z0-9_']*|_[A-Za-z0-9_']+)")
         => (λ (end) (take (cond [(hash-ref literals (subbytes text from end) #f) 'literal]
                                 [(<= 65 (bytes-ref text from) 90) 'UIDENT]
                                 [else 'LIDENT])
                           end))]
        [(end-of #rx#"^[0-9][0-9_]*(?:[.][0-9_]*(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)") => (λ (end) (take 'FLOAT end))]
        [(end-of #rx#"^(?:0[xX][0-9a-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+|[0-9][0-9_]*)") => (λ (end) (take 'INT end))]
        [(end-of #rx#"^\"(?:[^\"\\]|[\\].)*\"")
         => (λ (end)
              (define decoded (unescape (subbytes text (+ from 1) (- end 1))))
              (token 'STRING (or decoded (parse-error (vector from end) #"illegal escape")) from end))]
        [(eq? (bytes-ref text from) 34) (unterminated #"string")]
        [else (take 'literal (longest-literal))]))

(define (describe symbol)
  (case (car symbol)
    [(literal) (bytes-append #"'" (cadr symbol) #"'")]
    [(token) (symbol->bytes (cadr symbol))]
    [(entry) (bytes-append #"[" (entry-name (cadr symbol)) #"]")]
    [(rules) (describe-tree (cadr symbol))]
    [else (describe (cadr symbol))]))

(define (describe-tree rules) (String.concat #" or " (map (λ (it) (describe (car it))) (tree-branches rules))))

(define (Grammar.Entry.parse start text)
  (if (entry-reader start) ((entry-reader start) text) (parse start text)))

(define (parse start text)
  ;; The end of the last token taken, and the next one once it has been looked at.
  (define taken 0)
  (define ahead #f)
  (define (peek)
    (unless ahead (set! ahead (scan text (entry-literals start) taken)))
    ahead)
  (define (take-if wanted?)
    (define next (peek))
    (cond [wanted? (set! taken (token-end next)) (set! ahead #f) (token-text next)]
          [else no-match]))
  (define (fail . message) (parse-error (vector (token-start (peek)) (token-end (peek))) (apply bytes-append message)))
  (define (expected what after self) (fail what #" expected after " (describe after) #" (in [" (entry-name self) #"])"))

  ;; `levels` is a tail of the entry's. When it is empty, the last level's prefixes still apply.
  (define (parse-entry self levels)
    (define from (token-start (peek)))
    (define (first-match levels rules values)
      (if (null? levels)
          no-match
          (let* ([operands (if (level-right? (car levels)) levels (cdr levels))]
                 [value (parse-tree self (rules (car levels)) operands from taken values #f)])
            (if (matched? value) value (first-match (cdr levels) rules values)))))
    (define (extended levels left)
      (define tighter (if (null? levels) no-match (extended (cdr levels) left)))
      (cond [(or (matched? tighter) (null? levels)) tighter]
            [else (parse-tree self (level-suffixes (car levels)) (if (level-right? (car levels)) levels (cdr levels))
                              from taken (list left) #f)]))
    (define all (entry-levels self))
    (let extend ([left (first-match (if (and (null? levels) (pair? all)) (list-tail all (- (length all) 1)) levels) level-prefixes '())])
      (define before taken)
      (define longer (if (matched? left) (extended levels left) no-match))
      (cond [(not (matched? longer)) left]
            [(= before taken) longer]
            [else (extend longer)])))

  ;; The rule's text starts at `from`, and it is committed once tokens beyond `mark` are taken.
  (define (parse-tree self rules operands from mark values previous)
    (let next ([branches (tree-branches rules)])
      (cond [(pair? branches)
             (define symbol (caar branches))
             (define rest (cdar branches))
             (define value
               (if (and (null? (tree-branches rest)) (equal? symbol (list 'entry self #f)))
                   (parse-entry self operands)
                   (parse-symbol self symbol)))
             (define result (if (matched? value) (parse-tree self rest operands from mark (cons value values) symbol) value))
             (if (matched? result) result (next (cdr branches)))]
            [(tree-action rules) (apply (tree-action rules) (vector from (max from taken)) (reverse values))]
            [(= mark taken) no-match]
            [else (expected (describe-tree rules) previous self)])))

  (define (parse-symbol self symbol)
    (define operand (cadr symbol))
    (case (car symbol)
      [(literal) (take-if (and (not (eq? (token-kind (peek)) 'STRING)) (equal? (token-text (peek)) operand)))]
      [(token) (take-if (eq? (token-kind (peek)) operand))]
      [(rules) (parse-tree self operand (entry-levels self) (token-start (peek)) taken '() #f)]
      [(option) (let ([value (parse-symbol self operand)]) (if (matched? value) (some value) none))]
      [(repeat) (parse-list self operand (caddr symbol) (cadddr symbol))]
      [else (parse-entry operand (levels-from operand (caddr symbol)))]))

  (define (parse-list self element separator may-be-empty?)
    (let more ([items '()])
      (define before taken)
      (define item (parse-symbol self element))
      (cond [(and (matched? item) separator)
             (if (and (matched? (parse-symbol self separator)) (< before taken)) (more (cons item items)) (reverse (cons item items)))]
            [(and (matched? item) (< before taken)) (more (cons item items))]
            [(null? items) (if may-be-empty? '() no-match)]
            [separator (expected (describe element) separator self)]
            [else (reverse items)])))

  (define result (parse-entry start (entry-levels start)))
  (if (matched? result) result (fail #"illegal begin of " (entry-name start))))

(define (levels-from self label)
  (cond [(not label) (entry-levels self)]
        [(memf (λ (it) (equal? (level-label it) label)) (entry-levels self))]
        [else (Stdlib.failwith (bytes-append #"No level labelled \"" label #"\" in entry \"" (entry-name self) #"\""))]))
