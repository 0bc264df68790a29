//! The spellings under which C, which has no scope sets, finds the variables that minic found.
//!
//! The program is printed twice. The first time follows C's own scoping, and notes each variable
//! that would hide another from one of its uses. The second time those have a number added.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use workbench::Symbol;

/// What `<stdio.h>` declares, what the C library calls by name, and what compilers build in.
const RESERVED: &str = "BUFSIZ EOF FILE FILENAME_MAX FOPEN_MAX L_ctermid L_tmpnam NULL P_tmpdir \
    SEEK_CUR SEEK_END SEEK_SET TMP_MAX abort abs acos alloca asin asm atan atan2 bcmp bcopy bool \
    bzero calloc cbrt ceil clearerr copysign cos cosh ctermid dprintf environ exit exp exp2 fabs \
    false fclose fdopen feof ferror fflush ffs fgetc fgetpos fgets fileno flockfile floor fma fmax \
    fmemopen fmin fmod fopen fpos_t fprintf fputc fputs fread free freopen fscanf fseek fseeko \
    fsetpos ftell ftello fwrite getc getchar getdelim getline gets getw hypot index isalnum \
    isalpha isascii isblank iscntrl isdigit isgraph isinf islower isnan isprint ispunct isspace \
    isupper isxdigit labs ldexp linux log log10 log2 malloc memchr memcmp memcpy memmove memset \
    off_t pclose perror popen pow printf putc putchar puts putw realloc remainder remove rename \
    renameat rewind rindex rint round scanf setbuf setbuffer setlinebuf setvbuf signbit sin sinh \
    size_t snprintf sprintf sqrt sscanf ssize_t stderr stdin stdout stpcpy strcasecmp strcat \
    strchr strcmp strcpy strcspn strdup strlen strncat strncmp strncpy strpbrk strrchr strspn \
    strstr tan tanh tempnam tmpfile tmpnam toascii tolower toupper true trunc typeof ungetc unix \
    va_list vfprintf vprintf vsnprintf vsprintf";

/// Those of them that even a local variable cannot be called.
const NEVER_LOCAL: &str = "asm bool false getchar linux printf putchar true typeof unix";

#[derive(Default)]
pub struct Names {
    /// The number and block depth of what each name stands for, innermost last.
    visible: FxHashMap<Symbol, Vec<(usize, usize)>>,
    /// The names that each open block declares.
    blocks: Vec<Vec<Symbol>>,
    /// What needs a new spelling, by number.
    clashing: BTreeMap<usize, Symbol>,
    spellings: FxHashMap<usize, String>,
}

impl Names {
    pub fn open(&mut self) {
        self.blocks.push(Vec::new());
    }

    pub fn close(&mut self) {
        let depth = self.blocks.len();
        for name in self.blocks.pop().unwrap_or_default() {
            self.visible.entry(name).or_default().pop_if(|(_, declared)| *declared == depth);
        }
    }

    /// Declares a variable or a function in the innermost block, and gives its spelling.
    pub fn declare(&mut self, name: Symbol, number: usize) -> String {
        let (depth, others) = (self.blocks.len(), self.visible.entry(name).or_default());
        if is_reserved(name.as_str(), depth == 1) || others.last().is_some_and(|it| it.1 == depth) {
            self.clashing.insert(number, name);
        } else {
            others.push((number, depth));
            self.blocks[depth - 1].push(name);
        }
        self.spelling(name, number)
    }

    /// Refers to a variable or a function, and gives its spelling.
    pub fn mention(&mut self, name: Symbol, number: usize) -> String {
        if !self.clashing.contains_key(&number) {
            let others = self.visible.entry(name).or_default();
            while let Some((hider, _)) = others.pop_if(|(other, _)| *other != number) {
                self.clashing.insert(hider, name);
            }
        }
        self.spelling(name, number)
    }

    fn spelling(&self, name: Symbol, number: usize) -> String {
        self.spellings.get(&number).cloned().unwrap_or_else(|| name.to_string())
    }

    /// The names for the second printing.
    pub fn settled(self) -> Names {
        let taken: FxHashSet<_> = self.visible.keys().map(|name| name.as_str()).collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        let respell = |(number, name): (usize, Symbol)| {
            let stem = name.as_str().trim_start_matches('_');
            let stem = if stem.starts_with(char::is_alphabetic) { stem } else { "v" };
            let count = counts.entry(stem).or_default();
            loop {
                *count += 1;
                let spelling = format!("{stem}_{count}");
                if !taken.contains(spelling.as_str()) {
                    return (number, spelling);
                }
            }
        };
        Names { spellings: self.clashing.into_iter().map(respell).collect(), ..Names::default() }
    }
}

fn is_reserved(name: &str, is_global: bool) -> bool {
    let is_in = |list: &str| list.split(' ').any(|word| word == name);
    let may_be_macro = name.starts_with(char::is_uppercase) || name.starts_with("std");
    let is_private = name
        .strip_prefix('_')
        .is_some_and(|rest| is_global || rest.starts_with(|c: char| c == '_' || c.is_uppercase()));
    is_private || is_in(if is_global || may_be_macro { RESERVED } else { NEVER_LOCAL })
}
