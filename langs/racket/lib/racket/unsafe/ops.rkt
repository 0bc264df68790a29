#lang racket/base
;; The names of Racket's unchecked operations. Here each is the checked one.

(require '#%fixnum '#%flonum)

(provide
 (prefix-out
  unsafe-
  (combine-out
   fx+ fx- fx* fxquotient fxremainder fxmodulo fxabs fx+/wraparound fx-/wraparound fx*/wraparound
   fxlshift/wraparound fxlshift fxrshift fxand fxior fxxor fxnot fxpopcount fx= fx< fx<= fx> fx>=
   fxmin fxmax fx->fl fl->fx fxvector-length fxvector-ref fxvector-set!
   fl+ fl- fl* fl/ fl= fl< fl<= fl> fl>= flmin flmax flabs flround flfloor flceiling fltruncate
   flsin flcos fltan flasin flacos flatan fllog flexp flsqrt flexpt flsingle flrandom
   flvector-length flvector-ref flvector-set!
   car cdr mcar mcdr set-mcar! set-mcdr! list-ref list-tail unbox set-box! vector-length
   vector-ref vector-set! string-length string-ref string-set! bytes-length bytes-ref bytes-set!
   bytes-copy! char=? char<? char<=? char>? char>=? char->integer
   (rename-out [cons cons-list] [unbox unbox*] [set-box! set-box*!] [vector-length vector*-length]
               [vector-ref vector*-ref] [vector-set! vector*-set!]))))
