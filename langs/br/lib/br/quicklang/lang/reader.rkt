(module reader syntax/module-reader
  br/quicklang
  #:wrapper1 (reading-with #\@)
  (require br/private/notation))
