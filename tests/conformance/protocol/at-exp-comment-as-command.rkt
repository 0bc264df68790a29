#lang at-exp racket/base
@list{@#;d e}
