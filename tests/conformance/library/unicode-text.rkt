;; Case, normal forms and encodings beyond ASCII.
#lang racket/base
(list (string-upcase "Straße") (string-downcase "ΧΑΟΣ") (string-foldcase "Straße"))
(string-titlecase "the dog's x-ray ǆungla")
(list (char-upcase #\ß) (char-titlecase #\ǆ) (char-foldcase #\ς) (string-ci=? "STRASSE" "straße"))
(map char-general-category (string->list "aÉ٣€ \u0301"))
(map string-length (list (string-normalize-nfd "é") (string-normalize-nfkc "ﬁ")))
(string-grapheme-count "e\u0301🇫🇷")
(list (bytes->string/utf-8 #"a\342\202b" #\?) (bytes-utf-8-length #"\377") (bytes-utf-8-index #"\316\273a" 1))
(string->bytes/latin-1 "éλ" 63)
(map string->symbol '("" "1e3" "a b" "a|b" "#%x" "#x"))
(with-handlers ([exn:fail:contract? exn-message]) (substring "λμν" 2 1))
(for/list ([range (make-known-char-range-list)] [_ 12]) range)
